// What a function can reach, whatever the values: leaves, throws and pushes.
import { followThrows, type Throw } from './exceptions';
import { catcherOfLeave, isTracerPush, type CallOperation, type Graph, type Node, type Site } from './graph';
import type { Callee, Names } from './names';
import { ANYTHING, exactly, meet, NEGATIVE, ZERO, type Constant, type Scalar } from './scalars';
import type { Argument, Summary, Trait } from './summary';

/** A place that can leave. */
export interface LeaveSite {
  readonly node: Node;
  /** The node's, with the builds in which its callee leaves. */
  readonly site: Site;
  /** Absent for a push and for `new (ELeave)`. */
  readonly callee?: Callee;
  /** It is `User::Leave` or one of its kin, rather than something that may fail. */
  readonly isExplicit: boolean;
  /** Its callee is at fault for leaving, and this function is not. */
  readonly isFromQt: boolean;
}

export interface Reach {
  /** The leaves that this function does not trap. */
  readonly leaves: readonly LeaveSite[];
  readonly stoppedLeaves: readonly LeaveSite[];
  readonly throws: readonly Throw[];
  /** The places that can throw but cannot leave. */
  readonly throwOnlySites: ReadonlySet<Site>;
  /** The calls that have some trait, with those that they have. */
  readonly traits: readonly { readonly node: Node; readonly traits: readonly Trait[] }[];
  /** The pushes that can run before a `CTrapCleanup` is made, and those outside every TRAP. */
  readonly pushesWithoutStack: readonly Site[];
  readonly pushesWithoutTrap: readonly Site[];
  readonly installsCleanupStack: boolean;
  readonly returns: boolean;
  /** The arguments with which no escaping leave or throw can be reached. */
  readonly quietWith: readonly Argument[];
}

/** Of the constants that a parameter is compared with. Each takes a pass over the graph. */
const MAX_CANDIDATES = 4;

type SummaryOf = (call: CallOperation) => Summary;

export function computeReach(graph: Graph, names: Names, summaryOf: SummaryOf): Reach {
  const summaries = graph.nodes.map(({ operation }) => (operation.kind === 'call' ? summaryOf(operation) : undefined));
  const summaryAt = ({ index }: Node): Summary | undefined => summaries[index];
  const nodes = reachable(graph, summaryAt, () => false);
  const pushes = (node: Node, need: 'needsTrap' | 'needsCleanupStack'): boolean =>
    node.operation.kind === 'push' || summaryAt(node)?.[need] === true;
  const leaving = nodes.filter((node) => canLeave(node, summaryAt(node)));
  const installsCleanupStack = nodes.some((node) => summaryAt(node)?.installsCleanupStack);
  const beforeInstalling = installsCleanupStack
    ? reachable(graph, summaryAt, (node) => summaryAt(node)?.installsCleanupStack === true)
    : nodes;

  const throws = followThrows(nodes, names, summaryAt);
  const failing = [
    ...leaving.filter((node) => !catcherOfLeave(node)),
    ...throws.flatMap(({ node, stop }) => (stop ? [] : node)),
  ];
  return {
    quietWith: quietingArguments(graph, summaryAt, failing),
    leaves: leaving.filter((node) => !catcherOfLeave(node)).map((node) => leaveSite(node, summaryAt(node))),
    stoppedLeaves: leaving.filter(catcherOfLeave).map((node) => leaveSite(node, summaryAt(node))),
    throws,
    throwOnlySites: new Set(
      nodes
        .filter(
          (node) =>
            node.operation.kind === 'throw' || (summaryAt(node)?.throws.length && !canLeave(node, summaryAt(node))),
        )
        .map(({ site }) => site),
    ),
    traits: nodes
      .filter((node) => summaryAt(node)?.traits.length)
      .map((node) => ({ node, traits: summaryAt(node)?.traits ?? [] })),
    pushesWithoutStack: beforeInstalling.filter((node) => pushes(node, 'needsCleanupStack')).map(({ site }) => site),
    pushesWithoutTrap: nodes
      .filter((node) => pushes(node, 'needsTrap') && !catcherOfLeave(node))
      .map(({ site }) => site),
    installsCleanupStack,
    returns: nodes.some(({ operation }) => operation.kind === 'return' || operation.kind === 'forget'),
  };
}

function quietingArguments(
  graph: Graph,
  summaryAt: (node: Node) => Summary | undefined,
  failing: readonly Node[],
): Argument[] {
  if (failing.length === 0) return [];
  return graph.parameters.flatMap((place, index) => {
    if (!place || place.type?.isReference) return [];
    // A flag is often only passed on, to the function that tests it.
    const quietWithAt = (node: Node): Constant[] => {
      const args = node.operation.kind === 'call' ? node.operation.args : [];
      const passedOn = (summaryAt(node)?.quietWith ?? []).filter(
        ({ index: at }) => args[at]?.place === place && args[at].form === 'value',
      );
      return passedOn.map(({ value }) => value);
    };
    if (place.firstTest === Infinity && failing.some((node) => quietWithAt(node).length === 0)) return [];
    if (
      graph.nodes.some(
        ({ operation }) => (operation.kind === 'assign' || operation.kind === 'adjust') && operation.target === place,
      )
    )
      return [];
    const assumed = ({ operation }: Node): Scalar | undefined =>
      operation.kind === 'assume' && operation.place === place ? operation.value : undefined;
    const compared = graph.nodes.filter(assumed).flatMap((node) => assumed(node)?.isNot ?? []);
    const candidates = [...new Set([0, ...compared])].slice(0, MAX_CANDIDATES);
    return candidates.flatMap((value) => {
      const reached = new Set(reachable(graph, summaryAt, (node) => !meet(assumed(node) ?? ANYTHING, exactly(value))));
      return failing.some((node) => reached.has(node) && !quietWithAt(node).includes(value)) ? [] : { index, value };
    });
  });
}

/** In source order. */
function reachable(
  graph: Graph,
  summaryAt: (node: Node) => Summary | undefined,
  stopsAt: (node: Node) => boolean,
): Node[] {
  const isSeen = new Uint8Array(graph.nodes.length);
  const pending = graph.nodes.slice(0, 1);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isSeen[node.index] !== 0) continue;
    isSeen[node.index] = 1;
    const summary = summaryAt(node);
    const catcher = catcherOfLeave(node);
    // Any call may leave for all we know, so the code that handles a trapped error counts as reachable.
    if (catcher?.kind === 'trap' && (summary || canLeave(node, summary))) pending.push(catcher.landing);
    if (summary?.returns !== false && !stopsAt(node)) for (const next of node.next) pending.push(next);
  }
  return graph.nodes.filter(({ index }) => isSeen[index]);
}

function canLeave(node: Node, summary: Summary | undefined): boolean {
  const { operation } = node;
  if (isTracerPush(node)) return false;
  if (operation.kind !== 'call' || !summary) return operation.kind === 'push' || operation.kind === 'reserve';
  const signs = operation.args[0]?.constant?.signs;
  if (signs !== undefined && summary.leaves === 'on-error') return (signs & NEGATIVE) !== 0;
  if (signs !== undefined && summary.leaves === 'on-null') return (signs & ZERO) !== 0;
  return summary.leaves !== 'never';
}

function leaveSite(node: Node, summary: Summary | undefined): LeaveSite {
  const { site, operation } = node;
  return {
    node,
    site: summary?.leavesIn.length ? { ...site, builds: [...site.builds, ...summary.leavesIn] } : site,
    callee: operation.kind === 'call' ? operation.callee : undefined,
    isExplicit: summary?.leaves === 'always',
    isFromQt: summary?.leavesFromQt === true,
  };
}
