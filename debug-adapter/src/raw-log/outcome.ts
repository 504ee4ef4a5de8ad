/** Tells how an unwind ended, from its log alone. */
import type { Outcome } from '../trace/model';
import type { RawRoute } from './events';
import { Verdict } from './format';
import type { ProcessEnd } from './records';

/** Whether a thread that exits for this cause runs no destructor. */
export const abandonsFrames = (cause: string | undefined): boolean =>
  cause !== 'pthread-exit' && cause !== 'cancellation';

function outcomeOfFault({ ending, label }: RawRoute, { exitCode, signal, orderly }: ProcessEnd): Outcome {
  // When a handler returns to `abort`, that ends the process unseen.
  if (ending === 'fatal' || (signal === 'SIGABRT' && label?.type === signal)) return 'ended';
  // Wine ends a thread that has overflowed without a word, and the process goes on.
  if (ending !== 'catch' && orderly && label?.type === 'EXCEPTION_STACK_OVERFLOW') return 'unknown';
  // A handler that leaves by a jump is not seen to, but the process then ends in some other way.
  if (ending === 'catch' || orderly || (signal !== undefined && signal !== label?.type)) return 'caught';
  return (exitCode ?? signal) === undefined ? 'unknown' : 'ended';
}

export function outcomeOf(raw: RawRoute, end: ProcessEnd): Outcome {
  const { kind, ending, visits } = raw;
  if (kind === 'snapshot' || ending === 'dropped' || ending === 'unexpected') return 'unknown';
  // Windows looks for a handler whether or not the program has set one.
  if (kind === 'fault')
    return raw.faultHandler === undefined && raw.label?.code === undefined ? 'ended' : outcomeOfFault(raw, end);
  if (kind === 'thread-exit') return ending === 'terminate' || ending === 'swallowed' ? 'terminated' : 'ended';
  if (kind === 'panic' || ending === 'panic') return 'ended';
  if (ending === 'no-trap') return 'uncaught';
  if (ending === 'end-of-log') return (end.exitCode ?? end.signal) === undefined ? 'unknown' : 'ended';
  // The runtime itself "catches" an exception before it terminates: with no handler found, or none landed in.
  const saw = (wanted: number): boolean => visits.some(({ verdict }) => verdict === wanted);
  if (saw(Verdict.handlerEntered) && !saw(Verdict.searchFound)) return 'uncaught';
  return ending === 'catch' && saw(Verdict.handlerPad) ? 'caught' : 'terminated';
}
