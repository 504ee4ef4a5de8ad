/** Tells from an aborting thread's stack whether an exception ended it, and what that had done by then. */
import { bareName } from '../../../../common/demangled-names';
import type { Frame, Route } from '../../trace/model';
import { isLibraryCode } from '../../trace/own-code';

const throwers = new Map<string, 'throw' | 'rethrow'>([
  ['__cxa_throw', 'throw'],
  ['__cxa_rethrow', 'rethrow'],
  ['std::rethrow_exception', 'rethrow'],
]);

/** The unwinder has ended the program from inside these, at a noexcept border. */
const unwinding = /^(__gxx_personality_v0|_Unwind_\w+|__cxa_call_terminate|__clang_call_terminate)$/;

const nameOf = (frame: Frame): string => bareName(frame.function ?? '').replace('__cxxabiv1::', '');

const isProgram = (frame: Frame): boolean => !isLibraryCode(frame) && !unwinding.test(nameOf(frame));

export interface Termination extends Pick<Route, 'kind' | 'outcome' | 'stack' | 'notes'> {
  /** The program's own terminate handler was running, and may have caught exceptions of its own. */
  isInHandler: boolean;
}

/** A mere call of std::terminate gives nothing, even inside a handler: the exception there is not its cause. */
export function terminationIn(stack: readonly Frame[]): Termination | undefined {
  const names = stack.map(nameOf);
  const start = names.findIndex((name) => throwers.has(name) || unwinding.test(name));
  if (start < 0) return undefined;
  const caller = stack.findIndex((frame, depth) => depth > start && isProgram(frame));
  const inRuntime = names.slice(0, caller < 0 ? undefined : caller);
  const thrower = inRuntime.findLastIndex((name) => throwers.has(name));
  const kind = throwers.get(inRuntime[thrower] ?? '');
  const isInHandler = stack.slice(0, start).some(isProgram);
  if (kind === undefined) {
    const note = 'The frames of its throw had been unwound when the program ended, so this is only as far as it got.';
    return { kind: 'throw', outcome: 'terminated', stack: stack.slice(start), notes: [note], isInHandler };
  }
  return {
    kind,
    outcome: inRuntime.some((name) => unwinding.test(name)) ? 'terminated' : 'uncaught',
    stack: stack.slice(thrower + 1),
    notes: kind === 'rethrow' ? ['It was thrown again here. Its first throw is no longer on the stack.'] : [],
    isInHandler,
  };
}
