// Follows the values along a function's paths, to find how it can end. Nodes are visited once each, in source order, so
// the work grows with the size of the function and never with the number of its paths.
import type { Summary } from '../../domain/summary';
import { parameter } from '../../domain/terms';
import type { Names } from '../../semantics/names';
import { ownerOf } from '../../syntax/model';
import type { CallOperation, Graph, Node, Place } from '../graph/graph';
import { execute } from './execute';
import { exposedIn } from './exposure';
import { firstUsesIn } from './first-use';
import { discardDead, forgetOldWrites, lastReadsIn, MAX_WRITES } from './forgetting';
import { rangeOfType } from './intrinsic';
import { enterLoop, loopEnds } from './loops';
import { mergePaths } from './merge';
import { OutcomeLog } from './outcome-log';
import { Path } from './path';
import type { Step, Walk } from './step';

/** Up to this many paths are kept apart at one node. A long function gets fewer, down to two. */
const MAX_PATHS = 8;
const PATHS_TIMES_NODES = 1200;

/** `watch` is called before each step. */
export function followValues(
  graph: Graph,
  names: Names,
  summaryOf: (call: CallOperation) => Summary,
  watch?: (step: Step) => void,
): OutcomeLog {
  const { nodes } = graph;
  const waiting: (Path[] | undefined)[] = [];
  const resume = (path: Path, { index }: Node): void => void (waiting[index] ??= []).push(path);
  const walk: Walk = {
    graph,
    names,
    log: new OutcomeLog(),
    // Symbian's sources often come without the headers of their classes.
    hasObject: !names.specialMembers.areFollowed || names.classModel(ownerOf(names.caller)) !== undefined,
    exposed: exposedIn(graph),
    firstUses: firstUsesIn(graph, names),
    summaryOf,
    resume,
  };
  const [ends, lastReads] = [loopEnds(nodes), lastReadsIn(nodes)];
  const limit = Math.max(2, Math.min(MAX_PATHS, Math.floor(PATHS_TIMES_NODES / nodes.length)));
  const given = graph.parameters.flatMap((place, index) => (place ? [[place, parameter(index)] as const] : []));
  const entry = new Path(new Map(given));
  for (const [{ type }, term] of given) entry.note({ term, range: rangeOfType(type) });
  waiting[0] = [entry];

  for (const node of nodes) {
    const { index, next } = node;
    let paths = waiting[index] ?? [];
    waiting[index] = undefined;
    const isDead = (place: Place): boolean => (lastReads.get(place) ?? 0) < index;
    if (paths.length > (node.arrivals > 1 || node.operation.kind === 'pass' ? 1 : limit)) {
      for (const path of paths) discardDead(path, isDead);
      paths = mergePaths(paths, limit, String(index));
    }
    const end = ends.get(node);
    const onward = next.filter((target) => target.index > index);
    for (const path of paths) {
      const step = { walk, node, path };
      if (path.memory.size > MAX_WRITES) discardDead(path, isDead);
      if (path.memory.size > MAX_WRITES) forgetOldWrites(step);
      if (end !== undefined) enterLoop(step, nodes.slice(index, end + 1));
      watch?.(step);
      for (const after of execute(step))
        onward.forEach((target, position) => resume(position === onward.length - 1 ? after : after.clone(), target));
    }
  }
  return walk.log;
}
