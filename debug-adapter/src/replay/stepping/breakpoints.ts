/**
 * Finds where filters and breakpoints are hit. That depends only on the trace, so both directions find the same hits.
 */
import { UserError } from '../../../../common/errors';
import type { Frame, Route, Trace, Unwind } from '../../trace/model';
import { destroyedBy, identityOf } from '../wording/cleanup-stack';
import type { ExceptionFilter } from '../triage/filters';
import { compare, type Hit } from './motion';
import { siteDepth, siteOf } from '../../trace/own-code';
import { byRoute } from '../facts/by-route';
import { matcher, matchesThread } from '../query/query';
import type { Query } from '../query/syntax';
import type { Position } from './state';
import { describePlace, handlerOf, describeOutcome, phaseOf, describeType } from '../wording/unwinds';

/** Gives the hits in an unwind, and in the cleanup stack changes that follow it. */
export type HitFinder = (unwind: number) => readonly Hit[];

export interface Conditions {
  query: Query;
  /** The hit condition. Hits are numbered from the start of the recording. */
  count?: (hit: number) => boolean;
  logMessage?: string;
}

const none: readonly never[] = [];

export function parseHitCondition(text: string): (hit: number) => boolean {
  const [, operator = '', digits] = /^\s*(==?|[<>]=?|%)?\s*(\d+)\s*$/.exec(text) ?? [];
  if (digits === undefined) throw new UserError(`"${text}" is not a hit count: write it as 5, >= 5, < 5 or % 5`);
  const bound = Number(digits);
  if (operator === '%') return (hit) => hit % bound === 0;
  const allowsEqual = operator === '' || operator.includes('=');
  return (hit) => (hit === bound ? allowsEqual : operator.includes(hit < bound ? '<' : '>'));
}

function interpolate(template: string, { id, route, message, thread }: Unwind): string {
  const handler = handlerOf(route);
  const fields = new Map(
    Object.entries({
      id,
      type: describeType(route),
      code: route.code,
      message,
      thread: thread.name ?? thread.id,
      process: thread.process.pid,
      site: describePlace(siteOf(route)),
      handler: handler && describePlace(handler),
      outcome: describeOutcome(route),
    }),
  );
  return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
    fields.has(name) ? `${fields.get(name) ?? ''}` : whole,
  );
}

/** Gives one step for each frame that matches: the throw for the frame that throws, and its last step for any other. */
export function stepsThrough(route: Route, isWanted: (frame: Frame) => boolean): number[] {
  const { stack, steps } = route;
  if (steps.length === 0) return stack.some(isWanted) ? [0] : [];
  const site = siteDepth(route);
  const found = new Set(stack.slice(0, site + 1).some(isWanted) ? [0] : []);
  const lastSteps = new Map(steps.flatMap((step, index) => (phaseOf(step) === 'items' ? [] : [[step.depth, index]])));
  for (const [depth, index] of lastSteps) {
    if (depth <= site && isWanted(stack[depth] ?? {})) continue;
    if ([stack[depth], steps[index]?.pad, steps[index]?.clause].some((frame) => frame && isWanted(frame)))
      found.add(index + 1);
  }
  return [...found].sort((a, b) => a - b);
}

export function filterHits(trace: Trace, filter: ExceptionFilter, query: Query): HitFinder {
  const [isOfKind, isMatch] = [filter.within(trace), matcher(trace, query)];
  return (unwind) =>
    unwind > 0 && isOfKind(unwind) && isMatch(unwind) ? [{ position: { unwind, step: 0 }, reason: 'exception' }] : none;
}

/** Gives the positions in an unwind at which a breakpoint would be hit if it had no conditions. */
export type LocationFinder = (unwind: number) => readonly Position[];

/** Gives nothing if no unwind passes through such a frame. */
export function locationsInFrames(trace: Trace, isWanted: (frame: Frame) => boolean): LocationFinder | undefined {
  const steps = new Map(trace.routes().map((route) => [route, stepsThrough(route, isWanted)]));
  if ([...steps.values()].every(({ length }) => length === 0)) return undefined;
  const stepsOf = byRoute(trace, (route) => steps.get(route) ?? none);
  return (unwind) => (unwind > 0 ? stepsOf(unwind).map((step) => ({ unwind, step })) : none);
}

/** Finds where a cleanup item is pushed, popped, or destroyed by a leave. */
export function locationsOfItem(trace: Trace, identity: string): LocationFinder {
  return (unwind) => {
    const current = unwind > 0 ? trace.unwind(unwind) : undefined;
    const positions: Position[] = (current ? destroyedBy(current) : []).flatMap((item, index) =>
      identityOf(item) === identity ? { unwind, step: index + 1 } : [],
    );
    for (let change = current?.changesBefore ?? 0; change < trace.changeCount; change++) {
      const { unwindsBefore, entry } = trace.change(change);
      if (unwindsBefore !== unwind) break;
      if (identityOf(entry) === identity) positions.push({ unwind, step: 0, change });
    }
    return positions;
  };
}

export function breakpointHits(
  trace: Trace,
  locations: LocationFinder,
  { query, count, logMessage }: Conditions,
  hit: Omit<Hit, 'position'>,
): HitFinder {
  const isMatch = matcher(trace, query);
  // A push or a pop has a thread, but nothing else that a condition could ask about.
  const meetsCondition = ({ unwind, change }: Position): boolean =>
    change === undefined ? isMatch(unwind) : matchesThread(query, trace.change(change).thread) !== false;
  const positionsAt = (unwind: number): Position[] => locations(unwind).filter(meetsCondition);

  const hitsBefore = [0];
  const countBefore = (unwind: number): number => {
    for (let known = hitsBefore.length - 1; known < unwind; known++)
      hitsBefore.push((hitsBefore[known] ?? 0) + positionsAt(known).length);
    return hitsBefore[unwind] ?? 0;
  };

  return (unwind) =>
    positionsAt(unwind)
      .filter((_, index) => count?.(countBefore(unwind) + index + 1) ?? true)
      .map((position) => {
        const message = logMessage === undefined ? undefined : interpolate(logMessage, trace.unwind(unwind));
        return { ...hit, position, message };
      });
}

export function mergeHits(finders: readonly HitFinder[]): HitFinder {
  return (unwind) => {
    let hits: readonly Hit[] = none;
    for (const findHits of finders) {
      const more = findHits(unwind);
      if (more.length > 0) hits = [...hits, ...more].sort((a, b) => compare(a.position, b.position));
    }
    return hits;
  };
}
