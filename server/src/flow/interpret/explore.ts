import type { Summary } from '../../domain/summary';
import { isHandle, isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { isPlainData } from '../../platform/known-types';
import type { Names } from '../../semantics/names';
import type { Throw } from '../graph/exceptions';
import type { CallOperation, Graph, Node, Place } from '../graph/graph';
import { execute } from './execute';
import { Junction } from './junction';
import type { Origin } from './observations';
import { PathLog } from './path-log';
import { State } from './state';
import type { Step } from './step';
import { reportThrowsInDoubt } from './throws';

/** The most operations that are carried out for one function, over all its paths. */
export const MAX_STEPS = 200_000;

export interface Exploration {
  readonly log: PathLog;
  /** The objects that came in through `this` and the parameters. */
  readonly origins: ReadonlyMap<Place, Origin>;
  /** False if `MAX_STEPS` cut it short. */
  readonly isComplete: boolean;
}

/** Follows every path through a function, and calls `watch` before each step. */
export function explore(
  graph: Graph,
  names: Names,
  summaryOf: (call: CallOperation) => Summary,
  allThrows: readonly Throw[],
  watch?: (step: Step) => void,
): Exploration {
  const throws = new Map<Node, Throw[]>();
  for (const thrown of allThrows) throws.set(thrown.node, [...(throws.get(thrown.node) ?? []), thrown]);
  const log = new PathLog();
  const junctions: (Junction | undefined)[] = [];
  const running: { readonly state: State; readonly node: Node }[] = [];
  // Junctions are released in source order, so that all the paths to one have met before any goes on.
  let cursor = 0;

  const resume = (state: State, node: Node): void => {
    // A `goto` to a label that does not exist leads nowhere.
    if (node.index < 0) return;
    if (node.arrivals < 2) return void running.push({ state, node });
    (junctions[node.index] ??= new Junction(node)).arrive(state);
    cursor = Math.min(cursor, node.index);
  };

  const [entry] = graph.nodes;
  const initial = new State();
  const origins = entry ? admitParameters(initial, graph, entry) : new Map<Place, Origin>();
  if (entry) resume(initial, entry);

  for (let steps = 0; steps < MAX_STEPS; steps++) {
    for (; running.length === 0 && cursor < graph.nodes.length; cursor++) {
      const node = graph.nodes[cursor];
      if (node) for (const state of junctions[cursor]?.release() ?? []) running.push({ state, node });
    }
    const path = running.pop();
    if (!path) {
      reportThrowsInDoubt(log, graph);
      return { log, origins, isComplete: true };
    }
    const { state, node } = path;
    const step = { state, node, site: node.site, graph, names, log, summaryOf, resume, throws: throws.get(node) };
    watch?.(step);
    for (const after of execute(step)) {
      // The path that is resumed last is followed first.
      for (let index = node.next.length - 1; index >= 0; index--)
        resume(index === 0 ? after : after.clone(), node.next[index] as Node);
    }
  }
  return { log, origins, isComplete: false };
}

function admitParameters(state: State, graph: Graph, { site }: Node): Map<Place, Origin> {
  const origins = new Map<Place, Origin>();
  for (const place of [graph.self, ...graph.parameters]) {
    const type = place?.type;
    if (
      !place ||
      !type ||
      !(
        isPointer(type) ||
        isHandle(type) ||
        (type.isReference && !looksLike.tClass(type.name) && !isPlainData(type.name))
      )
    )
      continue;
    const origin = { kind: 'parameter', site, type } as const;
    origins.set(place, origin);
    state.create(place, {
      origin,
      holder: { place, site },
      status: 'foreign',
      nullness: isPointer(type) && place !== graph.self ? 'unknown' : 'non-null',
    });
  }
  return origins;
}
