/** Where each of the debugger's commands leads from a position. */
import type { Trace } from '../../trace/model';
import { isOwnCode, siteDepth } from '../../trace/own-code';
import type { Position } from './state';

export type Direction = 1 | -1;

export interface Stop {
  position: Position;
  reason:
    | 'step'
    | 'exception'
    | 'start'
    | 'end'
    | 'pause'
    | 'goto'
    | 'breakpoint'
    | 'function breakpoint'
    | 'data breakpoint';
  /** The ids of the breakpoints that were hit. */
  breakpoints?: number[];
}

export interface Hit extends Stop {
  /** A hit with a message is logged, and the run goes on. */
  message?: string;
}

/** How many unwinds a run looks at between two chances to pause it. */
const runSlice = 4096;

export const firstPosition: Position = { unwind: 1, step: 0 };

export function endOf(trace: Trace, unwind: number): Position {
  return { unwind, step: trace.unwind(unwind).route.steps.length };
}

/** Gives the nearest position, in one direction, to the moment that follows the given counts of unwinds and changes. */
function eventNextTo(trace: Trace, unwinds: number, changes: number, direction: Direction): Position | undefined {
  const change = direction > 0 ? changes : changes - 1;
  const isNext = change >= 0 && change < trace.changeCount && trace.change(change).unwindsBefore === unwinds;
  if (isNext) return { unwind: unwinds, step: 0, change };
  if (direction > 0) return unwinds < trace.unwindCount ? { unwind: unwinds + 1, step: 0 } : undefined;
  return unwinds > 0 ? endOf(trace, unwinds) : undefined;
}

/** A run that finds nothing to stop at ends here. */
export function edge(trace: Trace, direction: Direction): Stop {
  const position =
    direction > 0 ? eventNextTo(trace, trace.unwindCount, trace.changeCount, -1) : eventNextTo(trace, 0, 0, 1);
  return { position: position ?? firstPosition, reason: direction > 0 ? 'end' : 'start' };
}

function neighbour(trace: Trace, from: Position, direction: Direction): Position | undefined {
  if (from.change !== undefined)
    return eventNextTo(trace, from.unwind, from.change + Math.max(direction, 0), direction);
  const { unwind } = from;
  const { steps } = trace.unwind(unwind).route;
  const destructorsOf = (step: number): number => steps[step - 1]?.destructors?.length ?? 0;
  const at = (step: number, destructor: number): Position =>
    destructor < destructorsOf(step) ? { unwind, step, destructor } : { unwind, step };
  const destructor = (from.destructor ?? destructorsOf(from.step)) + direction;
  if (destructor >= 0 && destructor <= destructorsOf(from.step)) return at(from.step, destructor);
  const step = from.step + direction;
  if (step >= 0 && step <= steps.length) return at(step, direction > 0 ? 0 : Infinity);
  return eventNextTo(trace, from.unwind + Math.min(direction, 0), trace.unwind(from.unwind).changesBefore, direction);
}

/** Moves by one step, destructor or change, whatever code it is in. */
export function stepInto(trace: Trace, from: Position, direction: Direction): Stop {
  const position = neighbour(trace, from, direction);
  return position ? { position, reason: 'step' } : edge(trace, direction);
}

function isWorthAStop(trace: Trace, position: Position): boolean {
  if (position.change !== undefined) return true;
  if (position.destructor !== undefined) return false;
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
  if (compare(from, end) < 0) return { position: end, reason: 'step' };
  if (from.unwind === trace.unwindCount) return edge(trace, 1);
  return { position: { unwind: from.unwind + 1, step: 0 }, reason: 'step' };
}

/** Negative if `a` comes first. */
export function compare(a: Position, b: Position): number {
  const destructor = (position: Position): number => position.destructor ?? Number.MAX_SAFE_INTEGER;
  return a.unwind - b.unwind || (a.change ?? -1) - (b.change ?? -1) || a.step - b.step || destructor(a) - destructor(b);
}

/** The filters and breakpoints that are set, as a run sees them. */
export interface Breakpoints {
  /**
   * Gives the hits in an unwind and in the changes that follow it, in order. Id 0 stands for the changes before any.
   */
  hitsAt(unwind: number): readonly Hit[];
  log(message: string): void;
}

/** Runs to the nearest hit. A long run yields its position from time to time, so that it can be paused. */
export function* run(
  trace: Trace,
  from: Position,
  direction: Direction,
  breakpoints: Breakpoints,
): Generator<Position, Stop> {
  for (let unwind = from.unwind; unwind >= 0 && unwind <= trace.unwindCount; unwind += direction) {
    const hits = breakpoints.hitsAt(unwind);
    let stop: Stop | undefined;
    for (const { message, ...hit } of direction > 0 ? hits : hits.toReversed()) {
      if (compare(hit.position, from) * direction <= 0) continue;
      if (stop && compare(hit.position, stop.position) !== 0) break;
      if (message !== undefined) breakpoints.log(message);
      else stop = { ...hit, breakpoints: [...(stop?.breakpoints ?? []), ...(hit.breakpoints ?? [])] };
    }
    if (stop) return stop;
    if (unwind % runSlice === 0 && unwind > 0 && unwind !== from.unwind)
      yield direction > 0 ? endOf(trace, unwind) : { unwind, step: 0 };
  }
  return edge(trace, direction);
}

/** Runs from before the first unwind. If nothing is hit, the start is a more useful place than the end. */
export function* runFromStart(trace: Trace, breakpoints: Breakpoints): Generator<Position, Stop> {
  const stop = yield* run(trace, { unwind: 0, step: 0 }, 1, breakpoints);
  return stop.reason === 'end' ? edge(trace, -1) : stop;
}
