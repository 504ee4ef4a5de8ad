/** Tells from an aborting thread's stack whether it was in std::terminate, and what an exception had done by then. */
import { bareName } from '../../../../common/demangled-names';
import type { Frame, Route } from '../../trace/model';
import { isLibraryCode } from '../../trace/own-code';

const throwers: Partial<Record<string, 'throw' | 'rethrow'>> = {
  __cxa_throw: 'throw',
  __cxa_rethrow: 'rethrow',
  'std::rethrow_exception': 'rethrow',
};

/** The unwinder has ended the program from inside these, at a noexcept border. */
const unwinding = /^(__gxx_personality_v0|_Unwind_\w+|__cxa_call_terminate|__clang_call_terminate)$/;

const nameOf = (frame: Frame): string => bareName(frame.function ?? '').replace('__cxxabiv1::', '');

export type Termination = Pick<Route, 'kind' | 'outcome' | 'stack' | 'notes'>;

export function terminationIn(stack: readonly Frame[]): Termination | undefined {
  const names = stack.map(nameOf);
  const start = names.findIndex(
    (name) => name === 'std::terminate' || Object.hasOwn(throwers, name) || unwinding.test(name),
  );
  if (start < 0) return undefined;
  const caller = stack.findIndex(
    (frame, depth) => depth > start && !isLibraryCode(frame) && !unwinding.test(nameOf(frame)),
  );
  const inRuntime = names.slice(0, caller < 0 ? undefined : caller);
  const thrower = inRuntime.findLastIndex((name) => Object.hasOwn(throwers, name));
  const metBorder = inRuntime.some((name) => unwinding.test(name));
  if (thrower < 0) {
    const note = 'The frames of its throw had been unwound when the program ended, so this is only as far as it got.';
    return { kind: 'throw', outcome: 'terminated', stack: stack.slice(start), notes: [note] };
  }
  const kind = throwers[inRuntime[thrower] ?? ''] ?? 'throw';
  return {
    kind,
    outcome: metBorder ? 'terminated' : 'uncaught',
    stack: stack.slice(thrower + 1),
    notes: kind === 'rethrow' ? ['It was thrown again here. Its first throw is no longer on the stack.'] : [],
  };
}
