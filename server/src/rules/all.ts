import { danglingMember } from './dangling-member';
import { doubleDestroy } from './double-destroy';
import { escapesNoexcept } from './escapes-noexcept';
import { escapesThread } from './escapes-thread';
import { euserhlMisuse } from './euserhl-misuse';
import { exitSkipsDestructors } from './exit-skips-destructors';
import { foreignThrowInTrap } from './foreign-throw-in-trap';
import { frameExceedsStack } from './frame-exceeds-stack';
import { ignoredTrapResult } from './ignored-trap-result';
import { leakOnThrow } from './leak-on-throw';
import { leakedAllocation } from './leaked-allocation';
import { leaveInConstructor } from './leave-in-constructor';
import { leaveInDestructor } from './leave-in-destructor';
import { missingL } from './missing-l';
import { needlessL } from './needless-l';
import { needlessTrap } from './needless-trap';
import { noCleanupStack } from './no-cleanup-stack';
import { pushSkipsDestructor } from './push-skips-destructor';
import { rawCreateThread } from './raw-create-thread';
import type { Rule } from './rule';
import { switchInCatch } from './switch-in-catch';
import { unbalancedCleanup } from './unbalanced-cleanup';
import { uncheckedNew } from './unchecked-new';
import { unnamedPop } from './unnamed-pop';
import { unpushedAllocation } from './unpushed-allocation';
import { unpushedHandle } from './unpushed-handle';
import { unreachableHandler } from './unreachable-handler';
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
  escapesNoexcept,
  escapesThread,
  leakOnThrow,
  unreachableHandler,
  exitSkipsDestructors,
  rawCreateThread,
  switchInCatch,
  frameExceedsStack,
  unusedSuppression,
  needlessL,
  needlessTrap,
  unnamedPop,
  ignoredTrapResult,
];
