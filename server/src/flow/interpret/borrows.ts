// Something that stores an object may only be borrowing it. The function shows that later, by ending the object itself,
// or by taking it back and handing it on. The leaves in between are reported only then.
import { ZERO } from '../../domain/scalars';
import type { CallOperation, Operand, Place } from '../graph/graph';
import type { Resource } from './state';
import type { Step } from './step';

/** Notes where an object has been stored. `resource` is as it was before that. */
export function noteStore(
  { state, names }: Step,
  resource: Resource,
  storedIn: string | undefined,
  isOwner: boolean,
): void {
  const { origin, holder, status, borrow } = resource;
  if (origin.kind !== 'heap' || holder?.place.kind !== 'local') return;
  const wasOurs = status === 'ours' || status === 'doubtful' || borrow !== undefined;
  // Each holder of a counted object has a reference of its own.
  const isOurs = wasOurs && (!isOwner || names.isCounted(origin.type?.name ?? ''));
  state.update(resource, { storedIn: wasOurs ? storedIn : undefined, borrow: isOurs ? 'active' : undefined });
}

export function slotOfPlace({ id }: Place): string {
  return String(id);
}

/** Identifies where a call stores an argument. A setter stands for the field that it sets. */
export function slotOfArgument({ callee, receiver, args }: CallOperation, argument: Operand): string {
  return `${receiver?.place?.id ?? ''} ${callee.name} ${args.indexOf(argument)}`;
}

/** Ends the borrow of whatever was stored in a slot, which has now been set to null. */
export function endBorrow({ state }: Step, storedIn: string): void {
  for (const resource of state.resources.values()) {
    if (resource.storedIn === storedIn && resource.status !== 'destroyed')
      state.update(resource, { status: 'doubtful', borrow: 'ended', storedIn: undefined });
  }
}

export function endBorrowByCall(step: Step, call: CallOperation): void {
  for (const argument of call.args)
    if (argument.constant?.signs === ZERO) endBorrow(step, slotOfArgument(call, argument));
}

/** The function ends a stored object through a local variable, which shows that it was only borrowed. */
export function reclaim(step: Step, resource: Resource, { place }: Operand): void {
  if (resource.borrow && place?.kind === 'local') confirmBorrow(step, resource);
}

/** The function hands on an object that it has taken back, which shows that it was only borrowed. */
export function reclaimIfBorrowEnded(step: Step, resource: Resource): void {
  if (resource.borrow === 'ended') confirmBorrow(step, resource);
}

/** A second owner of a counted object takes a reference that the function has held all along. */
export function reclaimIfOwned(step: Step, resource: Resource): void {
  if (resource.borrow && resource.status === 'given') confirmBorrow(step, resource);
}

/**
 * The function hands its caller a counted object to which it added a reference,
 * so it has held that reference all along.
 */
export function reclaimIfRetained(step: Step, resource: Resource): void {
  if (step.log.retained.has(resource.origin)) reclaimIfOwned(step, resource);
}

/**
 * Notes that the function adds a reference.
 * Until now the owner may have held the only one, so earlier leaves lost nothing.
 */
export function retain({ state, log }: Step, resource: Resource): void {
  log.retained.add(resource.origin);
  if (resource.borrow && resource.status === 'given') state.update(resource, { unconfirmed: [] });
}

function confirmBorrow({ state, log }: Step, resource: Resource): void {
  for (const at of resource.unconfirmed) log.report(state, { kind: 'exposed', at, subject: resource });
  state.update(resource, {
    unconfirmed: [],
    borrow: undefined,
    ...(resource.borrow === 'ended' && { status: 'ours' }),
  });
}
