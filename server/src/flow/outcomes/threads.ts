// A `std::thread` that is destroyed while it is joinable ends the program.
import { remember } from '../../../../common/remember';
import { TRUE } from '../../domain/ranges';
import { detachesItself } from '../construct/threads';
import type { Throw } from '../graph/exceptions';
import { isInCallback, nodesOfKind, placesAlive, type Graph, type Operand, type Place } from '../graph/graph';
import { made, type Step } from './step';
import { familyIn, valueIn, valueOf } from './values';

export const JOINABLE = 'joinable()';

export function noteUnjoined(step: Step, thrown: Throw): void {
  const { node, path, walk } = step;
  // If a constructor throws, its members are destroyed, and the destructor that would join them never runs.
  const members = walk.names.caller.role === 'constructor' && !thrown.stop ? walk.graph.members : [];
  for (const place of [...placesAlive(node), ...members]) {
    const isUnwound =
      place.kind === 'member' || (place.kind === 'local' && place.depth > (thrown.stop?.barrier.depth ?? 0));
    if (!isUnwound || place.type?.isReference || familyIn(step, place.type) !== 'thread') continue;
    if (detachesItself(place.type) || isJoinedByLambda(walk.graph, place)) continue;
    if (path.shows({ term: path.read(valueIn(step, place), JOINABLE), range: TRUE }))
      remember(walk.log.unjoined, place, () => new Set()).add(thrown);
  }
}

/** Such a lambda is a guard's, whether that was made before the thread was started or after. */
function isJoinedByLambda(graph: Graph, thread: Place): boolean {
  return nodesOfKind(graph, 'call').some(
    (node) =>
      node.operation.receiver?.place === thread &&
      /^(join|detach)$/.test(node.operation.callee.name) &&
      isInCallback(node),
  );
}

/** Whatever is given a thread, such as a guard, may join it or take it over. */
export function handOverThread(step: Step, operand: Operand): void {
  if (operand.place && familyIn(step, operand.place.type) === 'thread')
    step.path.write(valueOf(step, operand), JOINABLE, made(step, JOINABLE));
}
