import { ANYTHING, meet, ZERO, type Scalar } from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { MAP_FAILED } from '../../platform/libraries/posix';
import type { Place } from '../graph/graph';
import { assumeOfFileDescriptor } from './file-descriptors';
import type { State } from './state';

/** Narrows what a place can hold. False if it cannot hold that on this path. */
export function assume(state: State, place: Place, value: Scalar): boolean {
  // A condition that is tested in only one place is not remembered, since it may differ on the next round of a loop.
  if (place.kind === 'condition' && place.tests < 2) return true;
  const resource = state.resourceIn(place);
  if (!resource) {
    const narrowed = meet(state.scalars.get(place) ?? ANYTHING, value);
    if (narrowed) state.scalars.set(place, narrowed);
    return narrowed !== undefined;
  }
  // A test of a reference asks its object, as a stream is asked whether it has failed.
  if (place.type?.isReference && !isPointer(place.type)) return true;
  if (resource.origin.kind === 'file-descriptor') return assumeOfFileDescriptor(state, resource, value);
  const hasFailed = value.is === MAP_FAILED;
  if (value.signs !== ZERO && !hasFailed) {
    if ((value.signs & ZERO) === 0) state.update(resource, { nullness: 'non-null' });
    return true;
  }
  if (resource.nullness === 'non-null' && !hasFailed) return false;

  // The pointer stands for a failure on this path, so there never was an object to follow.
  for (const holder of state.holdersOf(resource)) {
    state.references.delete(holder);
    state.scalars.set(holder, value);
  }
  state.resources.delete(resource.id);
  state.stack = state.stack.map((entry) =>
    entry.kind === 'item' && entry.resource === resource.id ? { ...entry, resource: undefined, place } : entry,
  );
  return true;
}
