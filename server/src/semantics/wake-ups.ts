// The descriptors by which an object wakes its own thread.
import { FILLS_WAKE_UPS, MAKES_WAKE_UP } from '../platform/libraries/reliable';
import type { Expression } from '../syntax/model';
import { calleeName, type Part } from '../syntax/walk';

/** What a part of a function puts an eventfd, a timer or the ends of a pipe in. An initializer is a call of its member. */
export function wakeUpsMadeBy(part: Part): readonly Expression[] {
  if (part.kind === 'assign') return isCallOf(MAKES_WAKE_UP, part.value) ? [part.target] : [];
  if (part.kind !== 'call') return [];
  return isCallOf(FILLS_WAKE_UPS, part) ? part.args : isCallOf(MAKES_WAKE_UP, part.args[0]) ? [part.callee] : [];
}

function isCallOf(name: RegExp, expression: Expression | undefined): boolean {
  return expression?.kind === 'call' && name.test(calleeName(expression.callee) ?? '');
}
