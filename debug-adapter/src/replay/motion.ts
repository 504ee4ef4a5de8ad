/** Where each of the debugger's commands leads from a position. */
import type { Route, Trace, Unwind } from '../trace/model';
import { isOwnCode, siteDepth } from './own-code';
import type { Position } from './state';

export type Direction = 1 | -1;

export interface Stop {
  position: Position;
  reason: 'step' | 'exception' | 'start' | 'end' | 'pause';
}

/** How many unwinds a run looks at between two chances to pause it. */
const runSlice = 4096;

export const firstPosition: Position = { unwind: 1, step: 0 };

function endOf(trace: Trace, unwind: number): Position {
  return { unwind, step: trace.unwind(unwind).route.steps.length };
}

function edge(trace: Trace, direction: Direction): Stop {
  return direction > 0
    ? { position: endOf(trace, trace.unwindCount), reason: 'end' }
    : { position: firstPosition, reason: 'start' };
}

/** Moves by one step, whatever code it is in. */
export function stepInto(trace: Trace, from: Position, direction: Direction): Stop {
  const step = from.step + direction;
  if (step >= 0 && step <= endOf(trace, from.unwind).step) return { position: { ...from, step }, reason: 'step' };
  const unwind = from.unwind + direction;
  if (unwind < 1 || unwind > trace.unwindCount) return edge(trace, direction);
  return { position: direction > 0 ? { unwind, step: 0 } : endOf(trace, unwind), reason: 'step' };
}

function isWorthAStop(route: Route, stepsDone: number): boolean {
  const step = route.steps[stepsDone - 1];
  if (!step || stepsDone === route.steps.length) return true;
  // Without debug information no frame is known to be the user's, and then none is skipped.
  return isOwnCode(route.stack[step.depth] ?? {}) || !isOwnCode(route.stack[siteDepth(route)] ?? {});
}

/** Moves to the next step in the user's own code. The two directions stop at the same positions. */
export function stepOver(trace: Trace, from: Position, direction: Direction): Stop {
  let stop = stepInto(trace, from, direction);
  while (!isWorthAStop(trace.unwind(stop.position.unwind).route, stop.position.step)) {
    stop = stepInto(trace, stop.position, direction);
  }
  return stop;
}

/** Moves to the end of this unwind, and from there to the next throw. */
export function stepOut(trace: Trace, from: Position): Stop {
  const end = endOf(trace, from.unwind);
  return from.step < end.step ? { position: end, reason: 'step' } : stepInto(trace, from, 1);
}

/** Runs to the nearest throw that `stopsAt` accepts. On a long way it yields its place, so that it can be paused. */
export function* run(
  trace: Trace,
  from: Position,
  direction: Direction,
  stopsAt: (unwind: Unwind) => boolean,
): Generator<Position, Stop> {
  const first = direction < 0 && from.step > 0 ? from.unwind : from.unwind + direction;
  for (let unwind = first; unwind >= 1 && unwind <= trace.unwindCount; unwind += direction) {
    if (stopsAt(trace.unwind(unwind))) return { position: { unwind, step: 0 }, reason: 'exception' };
    if (unwind % runSlice === 0) yield { unwind, step: 0 };
  }
  return edge(trace, direction);
}

/** Runs from before the first unwind. If none is accepted, the start is a more useful place than the end. */
export function* runFromStart(trace: Trace, stopsAt: (unwind: Unwind) => boolean): Generator<Position, Stop> {
  const stop = yield* run(trace, { unwind: 0, step: 0 }, 1, stopsAt);
  return stop.reason === 'end' ? edge(trace, -1) : stop;
}
