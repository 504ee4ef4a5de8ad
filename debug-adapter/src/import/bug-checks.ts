/** A bug check, with which Windows's kernel stops the whole system, as the frames of a stack show it. */
import type { Frame } from '../trace/model';
import { bugCheckCause } from './reading/causes';
import { handlerLabel, withNote, type LoggedEvent } from './reading/events';

const isKernel = ({ module = '' }: Frame): boolean => /^(nt|hal|ntoskrnl|ntkrnl\w+)(\.exe|\.dll)?$/i.test(module);
const isBugCheck = (frame: Frame): boolean => /^KeBugCheck(Ex|2)?$/.test(frame.function ?? '');

/** The processor enters the kernel through these at a fault. */
const isTrap = (frame: Frame): boolean =>
  /^Ki(\w+(Fault|Trap|Abort)(Shadow)?|Trap[\dA-F]{2}|RaiseSecurityCheckFailure)$/.test(frame.function ?? '');

/** Gives nothing for a stack that is not of a bug check or of a fault in the kernel. */
export function asBugCheck(logged: LoggedEvent): LoggedEvent | undefined {
  const { stack, related = [] } = logged;
  if (!isKernel(stack[0] ?? {})) return undefined;
  const depth = stack.findIndex(isTrap);
  const isDispatched = stack[depth - 1]?.function === 'KiExceptionDispatch';
  const isStopped = logged.cause === 'bug-check' || stack.some(isBugCheck);
  if (!isStopped && !isDispatched) return undefined;
  const fault: LoggedEvent = logged.kind === 'snapshot' ? { ...logged, kind: 'fault' } : logged;
  const event = isStopped && logged.cause !== 'bug-check' ? { ...logged, ...bugCheckCause() } : fault;
  // A page fault is mostly served, and a driver may fail in the course of that.
  if (depth < 0 || !(isDispatched || stack.slice(0, depth).every(isKernel))) return event;
  const noted = withNote(event, `A fault entered the kernel through ${stack[depth]?.function}.`);
  if (depth === stack.length - 1)
    return withNote(noted, 'These frames dealt with it. The log lacks those that faulted.');
  return {
    ...noted,
    stack: stack.slice(depth + 1),
    related: [...related, { label: handlerLabel, stack: stack.slice(0, depth + 1) }],
  };
}
