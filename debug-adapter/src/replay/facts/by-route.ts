import type { Route, Trace } from '../../trace/model';

/** Calls `judge` once for each route, and gives a function that looks its answer up by the id of an unwind. */
export function byRoute<T>(trace: Trace, judge: (route: Route) => T): (id: number) => T {
  const verdicts = trace.routes().map(judge);
  const { routes } = trace.index();
  return (id) => verdicts[routes[id - 1] ?? 0] as T;
}
