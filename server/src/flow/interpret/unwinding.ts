// What outlasts an unwind, whether of a leave or of a throw.
import { isLocal, type Barrier, type Place } from '../graph/graph';
import type { Resource, State } from './state';

function outlives(place: Place, barrier: Barrier | undefined): boolean {
  return barrier !== undefined && (!isLocal(place) || (place.kind !== 'temporary' && place.depth <= barrier.depth));
}

/**
 * Whether something still holds the resource after an unwind to the barrier or, with no barrier, out of the function.
 */
export function survives(state: State, resource: Resource, barrier: Barrier | undefined): boolean {
  return state.itemOf(resource) !== undefined || state.holdersOf(resource).some((place) => outlives(place, barrier));
}

/**
 * A borrower will not free an object,
 * so a borrowed one stays owned only if the function's own variable outlives the unwind.
 */
export function staysOwned(state: State, resource: Resource, barrier: Barrier): boolean {
  const { borrow, holder } = resource;
  return borrow && holder ? outlives(holder.place, barrier) : survives(state, resource, barrier);
}

export function dropUnwound(state: State, barrier: Barrier): void {
  for (const place of state.references.keys()) if (!outlives(place, barrier)) state.references.delete(place);
  for (const resource of state.resources.values()) {
    if (resource.origin.kind !== 'parameter' && !survives(state, resource, barrier))
      state.resources.delete(resource.id);
  }
}
