// Many of a library's throws are precondition checks, and would be noise in every caller's findings.
import { ZERO } from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import type { Signature } from '../../syntax/model';
import type { Throw } from '../graph/exceptions';
import type { Graph, Node, Place } from '../graph/graph';
import { reachable, type SummaryAt } from '../graph/reachable';
import { isReassigned } from './safe-arguments';

export interface Preconditions {
  /**
   * The throws that need a null argument, a value outside its enumeration, a failed assertion or
   * a singleton's first use.
   */
  readonly preconditionThrows: ReadonlySet<Throw>;
  /** The indices of the parameters that lead to one of those throws if they are null. */
  readonly nonNullParameters: readonly number[];
}

const NONE: Preconditions = { preconditionThrows: new Set(), nonNullParameters: [] };

export function findPreconditions(
  graph: Graph,
  { name, parameters }: Signature,
  summaryAt: SummaryAt,
  throws: readonly Throw[],
): Preconditions {
  if (throws.length === 0) return NONE;
  if (looksLike.singletonGetter(name) && parameters.length === 0)
    return { ...NONE, preconditionThrows: new Set(throws) };
  const pointers = new Set(
    graph.parameters.filter((place) => place && isTestedPointer(place) && !isReassigned(graph, place)),
  );
  const reachedIfNull = (allowed?: Place): Set<Node> => {
    const breaksPrecondition = (node: Node): boolean => {
      const { operation } = node;
      const findsNull = operation.kind === 'assume' && operation.value.signs === ZERO;
      return (
        graph.invalidCases.has(node) || (findsNull && operation.place !== allowed && pointers.has(operation.place))
      );
    };
    return new Set(reachable(graph, summaryAt, breaksPrecondition));
  };

  // Most functions have no branch that could be a precondition check, and are spared another pass over their graph.
  const reached = pointers.size + graph.invalidCases.size > 0 ? reachedIfNull() : undefined;
  const avoided = reached ? throws.filter(({ node }) => !reached.has(node)) : [];
  const nonNull = new Set(throws.flatMap(({ node }) => passedOnUntested(node, summaryAt)));
  for (const pointer of avoided.length > 0 ? pointers : []) {
    const ifNull = reachedIfNull(pointer);
    if (avoided.some(({ node }) => ifNull.has(node))) nonNull.add(pointer);
  }
  return {
    preconditionThrows: new Set([
      ...avoided,
      ...throws.filter(({ isUnlikely, type }) => isUnlikely || looksLike.assertion(type)),
    ]),
    nonNullParameters: graph.parameters.flatMap((place, index) => (place && nonNull.has(place) ? index : [])),
  };
}

/** The untested variables that a call passes for parameters which must not be null. */
function passedOnUntested(node: Node, summaryAt: SummaryAt): (Place | undefined)[] {
  const args = node.operation.kind === 'call' ? node.operation.args : [];
  const nonNull = summaryAt(node)?.nonNullParameters.flatMap((index) => args[index] ?? []) ?? [];
  return nonNull.filter(({ form, place }) => form === 'value' && !place?.isExamined).map(({ place }) => place);
}

function isTestedPointer({ type, firstTest }: Place): boolean {
  return firstTest !== Infinity && (isPointer(type) || looksLike.smartPointer(type?.name));
}
