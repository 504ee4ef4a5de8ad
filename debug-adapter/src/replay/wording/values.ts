import type { Route, Trace, Unwind, UnwindKind } from '../../trace/model';
import type { MissingReason, Variable } from '../../trace/values';

const missingWords: Record<MissingReason, string> = {
  'optimized-out': '<optimized out>',
  'not-recorded': '<not recorded>',
  unreadable: '<unreadable>',
};

const moments: Record<UnwindKind, string> = {
  throw: 'at the throw',
  rethrow: 'at the rethrow',
  leave: 'at the leave',
  panic: 'at the panic',
  fault: 'at the fault',
  'thread-exit': 'at the exit',
  snapshot: 'at this point',
};

export function describeValue({ value, missing, maybeUnset }: Variable): string {
  if (value === undefined) return missingWords[missing ?? 'unreadable'];
  return maybeUnset ? `${value}  (may not be set yet)` : value;
}

/** When the values of an unwind were taken. A core dump is written only once the program has given up. */
export function momentOf({ kind, fromCrashLog }: Route): string {
  return fromCrashLog ? 'in the dump' : moments[kind];
}

/** The thrown object as one line. */
export function thrownValueOf(trace: Trace, { id, value }: Unwind): string | undefined {
  return value ?? trace.values(id)?.thrown?.value;
}

/** For an unwind that has no snapshot. */
export function whyNoValues(trace: Trace): string {
  if (trace.unwindsWithValues.size > 0)
    return 'The variables of this unwind were not recorded. The first and the last few of each route are kept, and --values-for asks for more.';
  return trace.routes().some(({ fromCrashLog }) => fromCrashLog)
    ? 'A crash log holds no variables. Open a core dump, or record the program with --values.'
    : 'This trace holds no variables. To get them, record with --values, or launch with "values": true.';
}
