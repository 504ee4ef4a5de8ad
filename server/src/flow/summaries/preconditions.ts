// Much of what a library throws only guards it against wrong calls, and would be noise in every caller's findings.
import { ZERO } from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import type { Signature } from '../../syntax/model';
import type { Throw } from '../graph/exceptions';
import type { Graph, Node, Place } from '../graph/graph';
import { reachable, type SummaryAt } from '../graph/reachable';
import { isReassigned } from './safe-arguments';

export interface Preconditions {
  /** Those that take a null argument, a value outside its enumeration, a broken assertion or a singleton's first use. */
  readonly preconditionThrows: ReadonlySet<Throw>;
  /** The indices of the parameters whose being null leads to one of them. */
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

  // Most functions have no wrong turn, and are spared another pass over their graph.
  const reached = pointers.size + graph.invalidCases.size > 0 ? reachedIfNull() : undefined;
  const avoided = reached ? throws.filter(({ node }) => !reached.has(node)) : [];
  const refused = new Set(throws.flatMap(({ node }) => passedOnUntested(node, summaryAt)));
  for (const pointer of avoided.length > 0 ? pointers : []) {
    const ifNull = reachedIfNull(pointer);
    if (avoided.some(({ node }) => ifNull.has(node))) refused.add(pointer);
  }
  return {
    preconditionThrows: new Set([
      ...avoided,
      ...throws.filter(({ isUnlikely, type }) => isUnlikely || looksLike.assertion(type)),
    ]),
    nonNullParameters: graph.parameters.flatMap((place, index) => (place && refused.has(place) ? index : [])),
  };
}

/** What a call passes where its callee refuses null. */
function passedOnUntested(node: Node, summaryAt: SummaryAt): (Place | undefined)[] {
  const args = node.operation.kind === 'call' ? node.operation.args : [];
  const refused = summaryAt(node)?.nonNullParameters.flatMap((index) => args[index] ?? []) ?? [];
  return refused.filter(({ form, place }) => form === 'value' && !place?.isExamined).map(({ place }) => place);
}

function isTestedPointer({ type, firstTest }: Place): boolean {
  return firstTest !== Infinity && (isPointer(type) || looksLike.smartPointer(type?.name));
}
