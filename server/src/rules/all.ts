import { danglingMember } from './dangling-member';
import { doubleDestroy } from './double-destroy';
import { euserhlMisuse } from './euserhl-misuse';
import { foreignThrowInTrap } from './foreign-throw-in-trap';
import { ignoredTrapResult } from './ignored-trap-result';
import { leakedAllocation } from './leaked-allocation';
import { leaveInConstructor } from './leave-in-constructor';
import { leaveInDestructor } from './leave-in-destructor';
import { missingL } from './missing-l';
import { needlessL } from './needless-l';
import { needlessTrap } from './needless-trap';
import { noCleanupStack } from './no-cleanup-stack';
import { pushSkipsDestructor } from './push-skips-destructor';
import type { Rule } from './rule';
import { unbalancedCleanup } from './unbalanced-cleanup';
import { uncheckedNew } from './unchecked-new';
import { unnamedPop } from './unnamed-pop';
import { unpushedAllocation } from './unpushed-allocation';
import { unpushedHandle } from './unpushed-handle';
import { unusedSuppression } from './unused-suppression';
import { useAfterDestroy } from './use-after-destroy';
import { wrongPop } from './wrong-pop';

/** In the order of the manual. */
export const RULES: readonly Rule[] = [
  missingL,
  unpushedAllocation,
  unpushedHandle,
  leakedAllocation,
  unbalancedCleanup,
  wrongPop,
  doubleDestroy,
  danglingMember,
  useAfterDestroy,
  pushSkipsDestructor,
  leaveInConstructor,
  leaveInDestructor,
  uncheckedNew,
  noCleanupStack,
  foreignThrowInTrap,
  euserhlMisuse,
  unusedSuppression,
  needlessL,
  needlessTrap,
  unnamedPop,
  ignoredTrapResult,
];
