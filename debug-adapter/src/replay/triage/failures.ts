/** Which unwinds ended a program, or may have. */
import type { Process, Route, Trace, Unwind } from '../../trace/model';
import { hasFailed } from '../wording/processes';
import { byRoute } from '../query/query';

/** A `fatal` unwind was recorded to be so. A `suspect` is inferred: it was among the last before its process failed. */
export type Blame = 'fatal' | 'suspect';

export const blameWords: Record<Blame, string> = {
  fatal: 'fatal',
  suspect: 'among the last before its process failed (inferred)',
};

const suspectsOfAProcess = 3;

export function isCrash({ kind }: Route): boolean {
  return kind === 'panic' || kind === 'fault';
}

export function isFatal({ route }: Pick<Unwind, 'route'>): boolean {
  return (
    route.outcome === 'uncaught' || route.outcome === 'terminated' || (isCrash(route) && route.outcome !== 'caught')
  );
}

/** A last `catch (...)` often aborts or panics, so those two leave the question open. */
function explainsItself(route: Route): boolean {
  return route.kind !== 'panic' && route.cause !== 'abort';
}

function findFailures(trace: Trace): Map<number, Blame> {
  const { threads, origins } = trace.index();
  const routeOf = byRoute(trace, (route) => ({ route, fatal: isFatal({ route }) }));
  const budgets = new Map<Process, { left: number }>();
  const budgetOfThread = trace.threads().map(({ process }) => {
    const budget = budgets.get(process) ?? { left: hasFailed(process) ? suspectsOfAProcess : 0 };
    budgets.set(process, budget);
    return budget;
  });
  const fatals: [number, Blame][] = [];
  const suspects: [number, Blame][] = [];
  for (let id = trace.unwindCount; id >= 1; id--) {
    const { route, fatal } = routeOf(id);
    const budget = budgetOfThread[threads[id - 1] ?? 0] ?? { left: 0 };
    if (fatal) {
      fatals.push([id, 'fatal']);
      if (explainsItself(route)) budget.left = 0;
    } else if (budget.left > 0 && route.kind !== 'snapshot' && route.kind !== 'thread-exit') {
      suspects.push([id, 'suspect']);
      // An exception that was passed on until the end is a better lead than whatever else happened meanwhile.
      const origin = origins[id - 1];
      if (origin) suspects.push([origin, 'suspect']);
      budget.left = origin ? 0 : budget.left - 1;
    }
  }
  return new Map([...fatals.reverse(), ...suspects]);
}

const known = new WeakMap<Trace, ReadonlyMap<number, Blame>>();

/** By id, the likeliest cause first: the fatal unwinds in order, then the suspects from the last one back. */
export function failuresOf(trace: Trace): ReadonlyMap<number, Blame> {
  const failures = known.get(trace) ?? findFailures(trace);
  known.set(trace, failures);
  return failures;
}
