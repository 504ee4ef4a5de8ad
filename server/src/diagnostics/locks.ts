// The mutexes that a function locks by hand, and that a throw would leave locked.
import type { Throw } from '../flow/graph/exceptions';
import { isInCallback, nodesOfKind, type Node, type Site } from '../flow/graph/graph';
import { nodesAfter } from '../flow/graph/reachable';
import { looksLike } from '../platform/guesses';
import { contains } from '../syntax/model';
import type { RuleContext } from './context';

export interface HeldLock {
  readonly name: string;
  readonly lock: Node;
  readonly unlocks: readonly Node[];
  readonly throws: readonly Site[];
}

/** Gives only the locks that this function goes on to release. Releasing any other is its caller's job. */
export function locksHeldAtThrows(context: RuleContext): HeldLock[] {
  const { graph, reach } = context.analysis;
  if (reach.likelyThrows.length === 0) return [];
  // What POSIX is asked to run at a thread's exit also runs at an unwind.
  if (nodesOfKind(graph, 'call').some(({ operation }) => operation.callee.name === 'pthread_cleanup_push')) return [];
  return graph.nodes.flatMap((lock) => {
    const name = mutexAt(lock, looksLike.locking);
    return (name !== undefined && heldFrom(context, lock, name)) || [];
  });
}

function heldFrom(
  { analysis: { graph, reach }, classCode, names }: RuleContext,
  lock: Node,
  name: string,
): HeldLock | undefined {
  const isUnlock = (node: Node): boolean => mutexAt(node, looksLike.unlocking) === name;
  // A lambda that unlocks it is a guard's.
  if (graph.nodes.some((node) => isUnlock(node) && isInCallback(node)) && !isInCallback(lock)) return undefined;
  const releases = (node: Node): boolean =>
    isUnlock(node) || classCode.calledAt(node).some(({ analysis }) => analysis.graph.nodes.some(isUnlock));
  const held = nodesAfter(lock, releases);
  const unlocks = [...held].filter(isUnlock);
  const end = Math.max(...unlocks.map(({ index }) => index));
  const isWhileHeld = (node: Node): boolean =>
    held.has(node) &&
    lock.index < node.index &&
    node.index < end &&
    !unlocks.includes(node) &&
    mutexAt(node, looksLike.locking) === undefined;
  const skipsUnlock = ({ stop }: Throw): boolean =>
    stop ? stop.catch !== undefined && isLeftLocked(stop.catch.landing, lock, releases) : !names.isNoexcept;
  // Code under a test of the call's result may run only if locking failed, so its throws are left out.
  const hasResult = lock.operation.kind === 'call' && lock.operation.result !== undefined;
  const test = hasResult ? [...held].find(({ operation }) => operation.kind === 'assume') : undefined;
  const throws = reach.likelyThrows
    .filter((thrown) => isWhileHeld(thrown.node) && skipsUnlock(thrown))
    .map(({ node }) => node.site)
    .filter(({ guards }) => !test || !guards.some((guard) => contains(guard, test.site.span)));
  return { name, lock, unlocks, throws };
}

/** Whether the function returns from a handler, or locks again, with no unlock on any way there. */
function isLeftLocked(landing: Node, lock: Node, releases: (node: Node) => boolean): boolean {
  const later = [...nodesAfter(landing, (node) => node === lock)];
  return !later.some(releases) && later.some((node) => node === lock || node.operation.kind === 'return');
}

/** The mutex that a call locks or unlocks. */
function mutexAt({ operation }: Node, isVerb: (name: string) => boolean): string | undefined {
  if (operation.kind !== 'call' || !isVerb(operation.callee.name)) return undefined;
  const { receiver, args, callee } = operation;
  const place = (callee.isOwnMethod && args.length > 0 ? args[0] : (receiver ?? args[0]))?.place;
  return place?.kind === 'temporary' || looksLike.lockGuard(place?.type?.name) ? undefined : place?.name;
}
