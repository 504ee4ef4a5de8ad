/**
 * Visits the strongly connected components that can be reached from `root`, each after those that it depends on
 * (Tarjan's algorithm). It keeps a stack of its own, since call chains can be longer than JavaScript's allows.
 */
export function forEachComponent<T>(
  root: T,
  successors: (node: T) => readonly T[],
  visit: (component: T[]) => void,
): void {
  const order = new Map<T, number>();
  const open: T[] = [];
  const closed = new Set<T>();
  const frames: { node: T; next: Iterator<T>; position: number; lowest: number }[] = [];

  const enter = (node: T): void => {
    frames.push({ node, next: successors(node).values(), position: open.length, lowest: order.size });
    order.set(node, order.size);
    open.push(node);
  };

  enter(root);
  for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
    const step = frame.next.next();
    if (!step.done) {
      const seen = order.get(step.value);
      if (seen === undefined) enter(step.value);
      else if (!closed.has(step.value)) frame.lowest = Math.min(frame.lowest, seen);
      continue;
    }
    frames.pop();
    const parent = frames.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, frame.lowest);
    if (frame.lowest !== order.get(frame.node)) continue;
    const component = open.splice(frame.position);
    for (const node of component) closed.add(node);
    visit(component);
  }
}
