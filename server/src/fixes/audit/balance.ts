// Is the item popped exactly once on every way through the function, whatever the values?
//
// The analysis leaves out paths that it believes impossible, such as the null branch after a `NewL`. If it is wrong, a
// push and a pop that do not pair up there end in a panic. So this looks at the shape of the code alone.
import { remember } from '../../../../common/remember';
import type { Analysis } from '../../flow/analyse';
import { catcherOfLeave, type Barrier, type Node } from '../../flow/graph/graph';

export interface Pairing {
  readonly pushes: ReadonlySet<Node>;
  readonly pops: ReadonlySet<Node>;
  /** The function's name says that it returns with an item pushed. */
  readonly mayStayPushed: boolean;
}

export function pairsUp({ graph, summaryOf }: Analysis, { pushes, pops, mayStayPushed }: Pairing): boolean {
  // Each node is paired with the push whose item is on the stack when control gets there, if there is one.
  const seen = new Map<Node, Set<Node | undefined>>();
  const pending: [Node, Node | undefined][] = [];
  const reach = (node: Node, pushed: Node | undefined): void => {
    const states = remember(seen, node, () => new Set());
    if (!states.has(pushed)) pending.push([node, pushed]);
    states.add(pushed);
  };
  for (const entry of graph.nodes.slice(0, 1)) reach(entry, undefined);

  for (const [node, before] of pending) {
    const { operation } = node;
    if (before ? pushes.has(node) || (operation.kind === 'return' && !mayStayPushed) : pops.has(node)) return false;
    const pushed = pushes.has(node) ? node : pops.has(node) ? undefined : before;
    const trap = catcherOfLeave(node);
    if (trap?.kind === 'trap') reach(trap.landing, pushed && isInside(pushed, trap) ? undefined : pushed);
    if (operation.kind !== 'call' || summaryOf(operation).returns) for (const next of node.next) reach(next, pushed);
  }
  return true;
}

function isInside({ barrier }: Node, trap: Barrier): boolean {
  for (let around = barrier; around; around = around.outer) if (around === trap) return true;
  return false;
}
