// What a function can reach, whatever the values: leaves, throws and pushes.
import { catcherOfLeave, type Barrier, type CallOperation, type Graph, type Node, type Site } from './graph';
import type { Callee, Names } from './names';
import { NEGATIVE, ZERO } from './scalars';
import type { Summary } from './summary';

/** A place that can leave. */
export interface LeaveSite {
  readonly site: Site;
  /** Absent for a push and for `new (ELeave)`. */
  readonly callee?: Callee;
  /** It is `User::Leave` or one of its kin, rather than something that may fail. */
  readonly isExplicit: boolean;
}

export interface Reach {
  /** The leaves that this function does not trap. */
  readonly leaves: readonly LeaveSite[];
  /** The TRAPs that some leave can reach. */
  readonly busyTraps: ReadonlySet<number>;
  readonly escapingThrows: readonly string[];
  readonly throwsIntoTraps: readonly { readonly site: Site; readonly trap: Site; readonly type: string }[];
  /** The pushes that can run before a `CTrapCleanup` is made, and those outside every TRAP. */
  readonly pushesWithoutStack: readonly Site[];
  readonly pushesWithoutTrap: readonly Site[];
  readonly installsCleanupStack: boolean;
  readonly returns: boolean;
}

type SummaryOf = (call: CallOperation) => Summary;

export function computeReach(graph: Graph, names: Names, summaryOf: SummaryOf): Reach {
  const summaryAt = ({ operation }: Node): Summary | undefined =>
    operation.kind === 'call' ? summaryOf(operation) : undefined;
  const nodes = reachable(graph, summaryAt, () => false);
  const pushes = (node: Node, need: 'needsTrap' | 'needsCleanupStack'): boolean =>
    node.operation.kind === 'push' || summaryAt(node)?.[need] === true;
  const leaving = nodes.filter((node) => canLeave(node, summaryAt(node)));
  const throws = nodes.flatMap((node) => {
    const types = node.operation.kind === 'throw' ? [node.operation.type] : (summaryAt(node)?.throws ?? []);
    // A rethrow, whose type is empty, may be passing on a leave.
    return types
      .filter((type) => type !== '' && type !== 'XLeaveException')
      .map((type) => ({ site: node.site, type, catcher: catcherOfThrow(node.barrier, type, names) }));
  });
  const installsCleanupStack = nodes.some((node) => summaryAt(node)?.installsCleanupStack);
  const beforeInstalling = installsCleanupStack
    ? reachable(graph, summaryAt, (summary) => summary.installsCleanupStack)
    : nodes;

  return {
    leaves: leaving.filter((node) => !catcherOfLeave(node)).map((node) => leaveSite(node, summaryAt(node))),
    busyTraps: new Set(
      leaving.map(catcherOfLeave).flatMap((catcher) => (catcher?.kind === 'trap' ? catcher.site.span.start : [])),
    ),
    escapingThrows: [...new Set(throws.filter(({ catcher }) => !catcher).map(({ type }) => type))].sort(),
    throwsIntoTraps: throws.flatMap(({ site, type, catcher }) =>
      catcher?.kind === 'trap' ? { site, type, trap: catcher.site } : [],
    ),
    pushesWithoutStack: beforeInstalling.filter((node) => pushes(node, 'needsCleanupStack')).map(({ site }) => site),
    pushesWithoutTrap: nodes
      .filter((node) => pushes(node, 'needsTrap') && !catcherOfLeave(node))
      .map(({ site }) => site),
    installsCleanupStack,
    returns: nodes.some(({ operation }) => operation.kind === 'return' || operation.kind === 'forget'),
  };
}

/** In source order. */
function reachable(
  graph: Graph,
  summaryAt: (node: Node) => Summary | undefined,
  stopsAt: (summary: Summary) => boolean,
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
    if (!summary || (summary.returns && !stopsAt(summary))) pending.push(...node.next);
  }
  return graph.nodes.filter(({ index }) => isSeen[index]);
}

function canLeave({ operation }: Node, summary: Summary | undefined): boolean {
  if (operation.kind !== 'call' || !summary) return operation.kind === 'push' || operation.kind === 'reserve';
  const signs = operation.args[0]?.constant?.signs;
  if (signs !== undefined && summary.leaves === 'on-error') return (signs & NEGATIVE) !== 0;
  if (signs !== undefined && summary.leaves === 'on-null') return (signs & ZERO) !== 0;
  return summary.leaves !== 'never';
}

function leaveSite({ site, operation }: Node, summary: Summary | undefined): LeaveSite {
  return {
    site: summary?.leavesIn.length ? { ...site, builds: [...site.builds, ...summary.leavesIn] } : site,
    callee: operation.kind === 'call' ? operation.callee : undefined,
    isExplicit: summary?.leaves === 'always',
  };
}

/** A handler is passed over only if it is known not to match. */
function catcherOfThrow(innermost: Barrier | undefined, type: string, names: Names): Barrier | undefined {
  const { names: bases, isComplete } = names.lineage(type);
  for (let barrier = innermost; barrier; barrier = barrier.outer) {
    if (barrier.kind === 'trap') return barrier;
    const mayMatch = (caught: string): boolean =>
      bases.includes(caught) || (!isComplete && !/^(int|TInt|XLeaveException)$/.test(caught) && type !== 'int');
    if (barrier.handlers.some((handler) => !handler.type || mayMatch(handler.type.name))) return barrier;
  }
  return undefined;
}
