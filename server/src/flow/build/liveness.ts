import type { Node, Operation, Place } from '../graph';

/** Notes how long each place matters, so that paths that differ only in the past can be merged. */
export function markLastUses(nodes: readonly Node[]): void {
  // From a node inside a loop, control can come back to the loop's first node.
  const loopEnds = new Int32Array(nodes.length);
  for (const { index, next } of nodes) {
    for (const target of next) if (target.index >= 0 && target.index < index) loopEnds.fill(index, target.index, index);
  }
  for (const { index, operation } of nodes) {
    if (operation.kind === 'assume') operation.place.firstTest = Math.min(operation.place.firstTest, index);
    if (operation.kind === 'assign' && !operation.value.constant)
      operation.target.firstAssignment = Math.min(operation.target.firstAssignment, index);
    for (const place of placesUsedBy(operation)) {
      if (!place) continue;
      const lastUse = place.kind === 'temporary' ? index : Math.max(index, loopEnds[index] ?? 0);
      place.lastUse = Math.max(place.lastUse, lastUse);
    }
  }
}

function placesUsedBy(operation: Operation): (Place | undefined)[] {
  switch (operation.kind) {
    case 'call':
      return operation.args.map(({ place }) => place).concat(operation.receiver?.place);
    case 'pop':
      return [operation.count?.place, operation.expected?.place];
    case 'assign':
    case 'return':
      return [operation.value?.place];
    case 'adjust':
      return operation.target.isPopCount ? [operation.target] : [];
    case 'assume':
      return [operation.place];
    case 'delete':
    case 'dereference':
    case 'escape':
    case 'push':
      return [operation.operand.place];
    case 'check':
      return [operation.expected.place];
    default:
      return [];
  }
}
