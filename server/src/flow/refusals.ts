// Much of what a library throws only guards it against wrong calls, and would be noise in every caller's findings.
import type { Signature } from '../syntax/model';
import type { Throw } from './exceptions';
import type { Graph, Node, Place } from './graph';
import { isAssertion, isPointer } from './naming';
import { assumedOf, isReassigned } from './quieting';
import { reachable, type SummaryAt } from './reachable';
import { ZERO } from './scalars';

export interface Refusals {
  /** The throws that take a null argument, a value outside its enumeration, a broken assertion or a singleton's first use. */
  readonly refusals: ReadonlySet<Throw>;
  /** The indices of the parameters whose being null leads to one of them. */
  readonly refusesNull: readonly number[];
}

const NONE: Refusals = { refusals: new Set(), refusesNull: [] };

/** Only its first call can fail, and that is made as the program starts. */
const SINGLETON = /^(get_?)?(instance|singleton)$/i;

export function findRefusals(
  graph: Graph,
  { name, parameters }: Signature,
  summaryAt: SummaryAt,
  throws: readonly Throw[],
): Refusals {
  if (throws.length === 0) return NONE;
  if (SINGLETON.test(name) && parameters.length === 0) return { ...NONE, refusals: new Set(throws) };
  const pointers = graph.parameters.filter(
    (place): place is Place => place !== undefined && isTestedPointer(place) && !isReassigned(graph, place),
  );
  const reachedWith = (valid: readonly Place[]): Set<Node> => {
    const isWrongTurn = (node: Node): boolean =>
      graph.strayTurns.has(node) || valid.some((place) => assumedOf(place, node)?.signs === ZERO);
    return new Set(reachable(graph, summaryAt, isWrongTurn));
  };

  const reached = reachedWith(pointers);
  const avoided = throws.filter(({ node }) => !reached.has(node));
  const refused = pointers.filter((pointer) => {
    const ifNull = avoided.length > 0 ? reachedWith(pointers.filter((other) => other !== pointer)) : reached;
    return avoided.some(({ node }) => ifNull.has(node));
  });
  return {
    refusals: new Set([...avoided, ...throws.filter(({ isUnlikely, type }) => isUnlikely || isAssertion(type))]),
    refusesNull: refused.map((pointer) => graph.parameters.indexOf(pointer)),
  };
}

function isTestedPointer({ type, firstTest }: Place): boolean {
  return firstTest !== Infinity && (isPointer(type) || /ptr$/i.test(type?.name ?? ''));
}
