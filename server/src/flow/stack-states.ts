// The cleanup stack at each point of a function. Only an editor asks for it, so the paths are followed again for it.
import { numberOf } from '../domain/scalars';
import type { Analysis } from './analyse';
import type { Node } from './graph/graph';
import { withName } from './interpret/cleanup-stack';
import type { Pushed } from './interpret/observations';
import { isItem } from './interpret/state';

/** The innermost level of the stack as one path reaches a node. */
export interface StackState {
  /** The items that are known, top first. */
  readonly items: readonly Pushed[];
  /** There may be unknown items below the known ones. */
  readonly isPartial: boolean;
  /** At a pop, how many items it takes, if that is known. */
  readonly count?: number;
}

export type StackStates = ReadonlyMap<Node, readonly StackState[]>;

/** The distinct states of the stack at each node that some path reaches. */
export function stackStatesOf(analysis: Analysis): StackStates {
  const byNode = new Map<Node, Map<string, StackState>>();
  analysis.retrace((step) => {
    const { state, node } = step;
    const { level } = state;
    const known = level.slice(level.findLastIndex((entry) => !isItem(entry)) + 1).filter(isItem);
    const counted = node.operation.kind === 'pop' ? node.operation.count : undefined;
    const stackState = {
      items: known.map((item) => withName(step, item)).reverse(),
      isPartial: known.length < level.length,
      count: counted ? numberOf(state.scalarOf(counted)) : 1,
    };
    const key = [stackState.isPartial, stackState.count, ...known.map(({ site }) => site.span.start)].join();
    byNode.set(node, (byNode.get(node) ?? new Map<string, StackState>()).set(key, stackState));
  });
  return new Map([...byNode].map(([node, distinct]) => [node, [...distinct.values()]]));
}
