// The interpreter also follows paths that cannot really be taken. These checks tell an imbalance of the cleanup stack
// on such a path from one that is worth reporting.
import { looksLike } from '../platform/guesses';
import { contains, type Span } from '../syntax/model';
import type { Decision, LoopInfo, Site } from './graph/graph';
import { calleeNameAt } from './graph/sites';
import type { Pushed, PathCondition } from './interpret/observations';
import type { PathLog } from './interpret/path-log';

/** Whether one loop pushes items that another loop, or a count that we do not follow, pops later. */
export function pilesUpOnPurpose({ pilingPushes, popsOf }: PathLog): boolean {
  const isInside = (site: Site, loop: LoopInfo | undefined): boolean => {
    for (let around = site.loop; around; around = around.outer) if (around === loop) return true;
    return false;
  };
  return [...pilingPushes].some((push) => {
    const pops = [...(popsOf.get(push) ?? [])];
    if (pops.some(([pop]) => isInside(pop, push.loop))) return false;
    return pops.some(
      ([pop, count]) =>
        (pop.loop && !isInside(push, pop.loop)) ||
        count === 'variable' ||
        (count === 'constant' && push.loop?.isCounted),
    );
  });
}

/**
 * Whether the path owes its imbalance to a push and a pop under different conditions, which the author may know to
 * agree. `leftOver` lists the items that it never pops; with none, it has popped too much.
 */
export function mayBeInfeasible(
  { popsOf }: PathLog,
  { decisions }: PathCondition,
  leftOver: readonly Pushed[],
): boolean {
  const decidedAt = (guards: readonly Span[]): Decision[] =>
    decisions.filter((decision) => decision.kind !== 'build' && guards.some((guard) => contains(guard, decision.span)));
  const pushes = leftOver.length > 0 ? leftOver.map(({ site }) => site) : [...popsOf.keys()];

  return pushes.some((push) =>
    [...(popsOf.get(push)?.keys() ?? [])].some((pop) => {
      const atPush = decidedAt(push.guards.filter((guard) => !pop.guards.includes(guard)));
      const atPop = decidedAt(pop.guards.filter((guard) => !push.guards.includes(guard)));
      if (leftOver.length > 0 && atPop.length === 0) return false;
      // An LC function may push nothing when it returns null, and a field may be how the caller tells.
      if (
        looksLike.pushingItsResult(calleeNameAt(push)) &&
        atPop.some((decision) => decision.kind === 'branch' && decision.tests === 'field')
      )
        return true;
      return atPush.length > 0 && [...atPush, ...atPop].some(isOpaque);
    }),
  );
}

/**
 * Whether some paths pop an item twice and others never, under conditions that we cannot relate. The conditions then
 * most likely exclude each other, so that exactly one pop runs.
 */
export function popsOnExclusiveBranches({ returns }: PathLog, promised: number): boolean {
  const doubtful = returns.flatMap(({ exit }) => (exit.items && exit.decisions.some(isOpaque) ? exit : []));
  const end = Math.max(...returns.map(({ exit }) => exit.site.span.start));
  const depths = doubtful
    .filter(({ site }) => site.span.start === end)
    .map(({ items = [], excessPops }) => items.length - excessPops.length);
  return depths.includes(promised - 1) && depths.includes(promised + 1);
}

function isOpaque(decision: Decision): boolean {
  return (
    decision.kind === 'no-case' || (decision.kind === 'branch' && ['field', 'computation'].includes(decision.tests))
  );
}
