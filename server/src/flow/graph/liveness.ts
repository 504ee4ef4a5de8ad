import type { Node, Operation, Place } from './graph';

/** Notes how long each place matters, so that paths that differ only in the past can be merged. */
export function markLastUses(nodes: readonly Node[]): void {
  // A place that is used inside a loop stays live to the loop's end, since control can come back to the use.
  const loopEnds = new Int32Array(nodes.length);
  for (const { index, next } of nodes) {
    for (const target of next) if (target.index >= 0 && target.index < index) loopEnds.fill(index, target.index, index);
  }
  for (const { index, operation } of nodes) {
    if (operation.kind === 'assume') operation.place.firstTest = Math.min(operation.place.firstTest, index);
    if (operation.kind === 'assign' && !operation.value.constant)
      operation.target.firstAssignment = Math.min(operation.target.firstAssignment, index);
    forEachUse(operation, (place) => {
      if (place)
        place.lastUse = Math.max(place.lastUse, index, place.kind === 'temporary' ? 0 : (loopEnds[index] ?? 0));
    });
  }
}

function forEachUse(operation: Operation, use: (place: Place | undefined) => void): void {
  switch (operation.kind) {
    case 'call':
      for (const { place } of operation.args) use(place);
      return use(operation.receiver?.place);
    case 'pop':
      use(operation.count?.place);
      return use(operation.expected?.place);
    case 'assign':
    case 'return':
      return use(operation.value?.place);
    case 'adjust':
      return use(operation.target.isPopCount ? operation.target : undefined);
    case 'assume':
      return use(operation.place);
    case 'delete':
    case 'dereference':
    case 'escape':
    case 'push':
      return use(operation.operand.place);
    case 'check':
      return use(operation.expected.place);
    default:
      return;
  }
}
