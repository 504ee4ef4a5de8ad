/** A signal does not say that a thread ran out of stack, but its frames may suggest so. */
import { groupsOf } from '../../../common/groups';
import { shortName } from '../../../common/demangled-names';
import { withMeaning, type LoggedEvent } from './reading/events';
import { isEntryPoint } from './reading/names';

const examinedFrames = 200;
/** A parser may well go a few dozen levels deep. A stack that was cut off may have had any number more. */
const fewestCalls = { ofWholeStack: 50, ofCutStack: 15 };

export function withRecursion(event: LoggedEvent): LoggedEvent {
  const { type = '', cause, stack } = event;
  if (stack.length < fewestCalls.ofCutStack || cause === 'null-pointer') return event;
  if (!/^(SIGSEGV|EXC_BAD_ACCESS)$/.test(type)) return event;
  const named = stack.slice(0, examinedFrames).filter((frame) => frame.function !== undefined);
  const [calls] = groupsOf(named, (frame) => frame.function).sort((a, b) => b.length - a.length);
  if (!calls || calls.length < fewestCalls[stack.some(isEntryPoint) ? 'ofWholeStack' : 'ofCutStack']) return event;
  const name = shortName(calls[0].function ?? '');
  const note = `${name} is on the stack over and over, so the thread may have run out of stack in endless recursion.`;
  return withMeaning(event, note);
}
