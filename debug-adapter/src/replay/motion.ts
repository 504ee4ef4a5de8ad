/** Where each of the debugger's commands leads from a position. */
import type { Trace, Unwind } from '../trace/model';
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

/** What lies next to the place that has so many unwinds and so many changes before it. */
function beside(trace: Trace, unwinds: number, changes: number, direction: Direction): Position | undefined {
  const change = direction > 0 ? changes : changes - 1;
  const isNext = change >= 0 && change < trace.changeCount && trace.change(change).unwindsBefore === unwinds;
  if (isNext) return { unwind: unwinds, step: 0, change };
  if (direction > 0) return unwinds < trace.unwindCount ? { unwind: unwinds + 1, step: 0 } : undefined;
  return unwinds > 0 ? endOf(trace, unwinds) : undefined;
}

/** A run that finds nothing to stop at ends here. */
export function edge(trace: Trace, direction: Direction): Stop {
  const position = direction > 0 ? beside(trace, trace.unwindCount, trace.changeCount, -1) : beside(trace, 0, 0, 1);
  return { position: position ?? firstPosition, reason: direction > 0 ? 'end' : 'start' };
}

function neighbour(trace: Trace, from: Position, direction: Direction): Position | undefined {
  if (from.change !== undefined) return beside(trace, from.unwind, from.change + Math.max(direction, 0), direction);
  const step = from.step + direction;
  if (step >= 0 && step <= endOf(trace, from.unwind).step) return { ...from, step };
  return beside(trace, from.unwind + Math.min(direction, 0), trace.unwind(from.unwind).changesBefore, direction);
}

/** Moves by one step or change, whatever code it is in. */
export function stepInto(trace: Trace, from: Position, direction: Direction): Stop {
  const position = neighbour(trace, from, direction);
  return position ? { position, reason: 'step' } : edge(trace, direction);
}

function isWorthAStop(trace: Trace, position: Position): boolean {
  if (position.change !== undefined) return true;
  const { route } = trace.unwind(position.unwind);
  const step = route.steps[position.step - 1];
  if (!step || step.action === 'destroy' || position.step === route.steps.length) return true;
  // Without debug information no frame is known to be the user's, and then none is skipped.
  return isOwnCode(route.stack[step.depth] ?? {}) || !isOwnCode(route.stack[siteDepth(route)] ?? {});
}

/** Moves to the next step in the user's own code. The two directions stop at the same positions. */
export function stepOver(trace: Trace, from: Position, direction: Direction): Stop {
  let stop = stepInto(trace, from, direction);
  while (!isWorthAStop(trace, stop.position)) {
    stop = stepInto(trace, stop.position, direction);
  }
  return stop;
}

/** Moves to the end of this unwind, and from there to the next throw. */
export function stepOut(trace: Trace, from: Position): Stop {
  const end = from.change === undefined ? endOf(trace, from.unwind) : from;
  if (from.step < end.step) return { position: end, reason: 'step' };
  if (from.unwind === trace.unwindCount) return edge(trace, 1);
  return { position: { unwind: from.unwind + 1, step: 0 }, reason: 'step' };
}

/** Runs to the nearest throw that `stopsAt` accepts. On a long way it yields its place, so that it can be paused. */
export function* run(
  trace: Trace,
  from: Position,
  direction: Direction,
  stopsAt: (unwind: Unwind) => boolean,
): Generator<Position, Stop> {
  const first = direction < 0 && (from.step > 0 || from.change !== undefined) ? from.unwind : from.unwind + direction;
  for (let unwind = first; unwind >= 1 && unwind <= trace.unwindCount; unwind += direction) {
    if (stopsAt(trace.unwind(unwind))) return { position: { unwind, step: 0 }, reason: 'exception' };
    if (unwind % runSlice === 0) yield { unwind, step: 0 };
  }
  return edge(trace, direction);
}

/** Runs from before the first unwind. If none is accepted, the start is a more useful place than the end. */
export function* runFromStart(trace: Trace, stopsAt: (unwind: Unwind) => boolean): Generator<Position, Stop> {
  if (trace.focus !== undefined) return { position: { unwind: trace.focus, step: 0 }, reason: 'exception' };
  const stop = yield* run(trace, { unwind: 0, step: 0 }, 1, stopsAt);
  return stop.reason === 'end' ? edge(trace, -1) : stop;
}
