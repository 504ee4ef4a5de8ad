// The constants that a caller can pass to keep a function from failing.
import { ANYTHING, exactly, meet, type Constant, type Scalar } from '../../domain/scalars';
import type { SafeArgument } from '../../domain/summary';
import type { Graph, Node, Place } from '../graph/graph';
import { reachable, type SummaryAt } from '../graph/reachable';

/** At most this many constants are tried for one parameter, since each takes a pass over the graph. */
const MAX_CANDIDATES = 8;
/** Stands for any named constant that a parameter is not compared with. */
const ANOTHER = '';

export function findSafeArguments(graph: Graph, summaryAt: SummaryAt, failing: readonly Node[]): SafeArgument[] {
  if (failing.length === 0) return [];
  return graph.parameters.flatMap((place, index) => {
    if (!place || place.type?.isReference) return [];
    // A flag is often only passed on, to the function that tests it.
    const safeArgumentsAt = (node: Node): SafeArgument[] => {
      const args = node.operation.kind === 'call' ? node.operation.args : [];
      return (summaryAt(node)?.safeArguments ?? []).filter(
        ({ index: at }) => args[at]?.place === place && args[at].form === 'value',
      );
    };
    if (place.firstTest === Infinity && failing.some((node) => safeArgumentsAt(node).length === 0)) return [];
    if (isReassigned(graph, place)) return [];

    const isSafeWith = (value: Constant): boolean => {
      const isRuledOut = (node: Node): boolean => !meet(assumedOf(place, node) ?? ANYTHING, exactly(value));
      const reached = new Set(reachable(graph, summaryAt, isRuledOut));
      return failing.every((node) => !reached.has(node) || safeArgumentsAt(node).some((safe) => admits(safe, value)));
    };
    const compared = new Set([
      ...graph.nodes.flatMap((node) => assumedOf(place, node)?.isNot ?? []),
      ...failing.flatMap(safeArgumentsAt).flatMap(({ value, except }) => except ?? value ?? []),
    ]);
    const values = [...new Set([0, ...compared])].slice(0, MAX_CANDIDATES).filter(isSafeWith);
    const others = compared.size > 0 && isSafeWith(ANOTHER) ? [{ index, except: [...compared] }] : [];
    return [...values.map((value) => ({ index, value })), ...others];
  });
}

export function admits({ value, except }: SafeArgument, given: Constant | undefined): boolean {
  return except ? typeof given === 'string' && !except.includes(given) : given === value;
}

function assumedOf(place: Place, { operation }: Node): Scalar | undefined {
  return operation.kind === 'assume' && operation.place === place ? operation.value : undefined;
}

export function isReassigned({ nodes }: Graph, place: Place): boolean {
  return nodes.some(
    ({ operation }) => (operation.kind === 'assign' || operation.kind === 'adjust') && operation.target === place,
  );
}
