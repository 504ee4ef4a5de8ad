// Tracks who owns each resource, as variables are assigned and go out of scope.
import { ANYTHING, NON_ZERO, ZERO } from '../../domain/scalars';
import { isHandle, isPointer, needsClosing } from '../../domain/types';
import type { MemberCare } from '../../semantics/names';
import { ownerOf } from '../../syntax/model';
import { isLocal, type Node, type Operand, type Place, type Site } from '../graph/graph';
import {
  slotOfPlace,
  noteStore,
  reclaim,
  reclaimIfBorrowEnded,
  reclaimIfOwned,
  reclaimIfRetained,
  endBorrow,
} from './borrows';
import { keepsFileDescriptor } from './file-descriptors';
import type { Handover } from './observations';
import { addTo } from './path-log';
import { isAddressOfPointer, isItem, isOwn, type Resource } from './state';
import type { Step } from './step';

/** The resource that an operand refers to. If it was not being followed yet, it is from now on. */
export function follow({ state, site }: Step, operand: Operand): Resource | undefined {
  const { place } = operand;
  const known = state.resourceOf(operand);
  if (known || !place || isAddressOfPointer(operand) || place.kind === 'derived') return known;
  const signs = state.scalars.get(place)?.signs;
  if (signs === ZERO) return undefined;
  const nullness = signs === NON_ZERO ? 'non-null' : 'unknown';
  return state.create(place, { origin: { kind: 'foreign', site, type: place.type }, status: 'foreign', nullness });
}

/** What the class that holds a member or a field does with it in the end. */
export function careFor({ names }: Step, { kind, name, whole }: Place): MemberCare {
  if (kind === 'member') return names.memberCare(ownerOf(names.caller), name);
  const className = whole?.object.type?.name;
  return className && whole.field !== undefined ? names.memberCare(className, whole.field) : 'unknown';
}

/**
 * The path has shown that the function owned the resource all along,
 * so the leaves that were held back are now reported.
 */
export function confirmOwnership({ state, log, site }: Step, resource: Resource): void {
  if (resource.status !== 'doubtful' || !isOwn(resource)) return;
  addTo(log.confirmations, resource.origin.site, site);
  for (const at of resource.unconfirmed) log.report(state, { kind: 'exposed', at, subject: resource });
  state.update(resource, { status: 'ours', unconfirmed: [] });
}

/** Notes that code which we cannot see has had the chance to take the resource. */
export function markEscaped(step: Step, resource: Resource | undefined): void {
  const { state, log } = step;
  if (!resource) return;
  if (resource.nullness === 'unchecked') state.update(resource, { nullness: 'unknown' });
  if (resource.origin.kind === 'parameter') markParameterEscaped(step, resource);
  if (!isOwn(resource) || !['ours', 'doubtful', 'closed'].includes(resource.status)) return;
  log.handOver(resource, 'escaped', step.node);
  state.update(resource, { status: 'doubtful' });
}

/** From here on, the caller cannot know what has become of its object. */
export function markParameterEscaped({ state, log }: Step, resource: Resource): void {
  log.escapedParameters.add(resource.origin);
  state.update(resource, { isShared: true });
}

/** Notes that something else may have kept a pointer to the resource. */
export function share({ state, log }: Step, resource: Resource): void {
  if (resource.origin.kind === 'parameter') log.sharedParameters.add(resource.origin);
  else state.update(resource, { isShared: true });
}

export function escape(step: Step, operand: Operand): void {
  const { state, log } = step;
  if (operand.form === 'address' && operand.place) {
    state.scalars.delete(operand.place);
    if (isAddressOfPointer(operand)) log.watchedPlaces.add(operand.place);
  }
  const resource = state.resourceIn(operand.place);
  // Code that compares a pointer with its reallocation goes on to use it where the two are the same.
  if (resource?.status === 'destroyed' && resource.since && isReallocation(step, resource.since))
    state.update(resource, { status: 'foreign' });
  else markEscaped(step, resource);
}

function isReallocation({ summaryOf }: Step, { operation }: Site): boolean {
  const summary = operation?.kind === 'call' ? summaryOf(operation) : undefined;
  return [summary?.receiver, summary?.args[0]].some((use) => use?.onReturn === 'reallocates');
}

export function give(
  step: Step,
  resource: Resource,
  status: 'given' | 'collected' | 'foreign',
  how: Handover['how'],
): void {
  if (resource.status === 'destroyed') return;
  if (status === 'given') confirmOwnership(step, resource);
  if (status === 'given') reclaimIfOwned(step, resource);
  reclaimIfBorrowEnded(step, resource);
  if (status !== 'given' && resource.origin.kind === 'parameter') {
    markEscaped(step, resource);
    return;
  }
  step.log.handOver(resource, how, step.node);
  step.state.update(resource, {
    status,
    since: step.site,
    unconfirmed: resource.borrow === 'active' ? (step.state.resources.get(resource.id)?.unconfirmed ?? []) : [],
    failedInsertAt: undefined,
  });
}

export function destroy(step: Step, resource: Resource): void {
  confirmOwnership(step, resource);
  step.state.update(resource, { status: 'destroyed', since: step.site, unconfirmed: [] });
}

export function close(step: Step, resource: Resource): void {
  confirmOwnership(step, resource);
  step.state.update(resource, { status: resource.origin.kind === 'foreign' ? 'foreign' : 'closed', unconfirmed: [] });
}

export function open(
  { state, site }: Step,
  resource: Resource,
  { place, span }: Operand,
  status: 'ours' | 'doubtful',
): void {
  if (resource.origin.kind === 'parameter' && status === 'ours') state.update(resource, { status });
  if (
    resource.origin.kind !== 'handle' ||
    resource.status === 'ours' ||
    resource.status === 'foreign' ||
    resource.status === 'given' ||
    resource.status === status ||
    place?.kind === 'temporary'
  )
    return;
  const origin =
    resource.status === 'doubtful' ? resource.origin : { ...resource.origin, site, isPresumed: status === 'doubtful' };
  const holder = resource.status === 'doubtful' || !place ? resource.holder : { place, site: { ...site, span } };
  state.update(resource, { status, origin, holder });
}

export function deleteOperand(step: Step, operand: Operand): void {
  const resource = follow(step, operand);
  if (!resource) return;
  checkAlive(step, operand);
  step.log.handOver(resource, 'deleted', step.node);
  reclaim(step, resource, operand);
  destroy(step, resource);
}

export function checkAlive({ state, log, site }: Step, operand: Operand): void {
  const resource = state.resourceOf(operand);
  if (resource?.status !== 'destroyed' || !resource.since) return;
  log.report(state, { kind: 'used-after-destroy', at: site, operand, destroyedAt: resource.since });
  state.update(resource, { status: 'foreign' });
}

export function dereference(step: Step, operand: Operand): void {
  const { state, log, site } = step;
  const resource = state.resourceOf(operand);
  if (resource?.nullness === 'unchecked') {
    log.report(state, { kind: 'unchecked', at: site, subject: resource });
    state.update(resource, { nullness: 'non-null' });
  }
  checkAlive(step, operand);
}

export function declare(step: Step, place: Place): void {
  const { state, site, names } = step;
  const { type } = place;
  clear(step, place);
  if (isPointer(type)) state.scalars.set(place, { signs: ZERO });
  if (type && needsClosing(type) && !names.hasDestructor(type.name)) {
    state.create(place, {
      origin: { kind: 'handle', site, type },
      holder: { place, site },
      status: 'closed',
      nullness: 'non-null',
    });
  }
}

export function assign(step: Step, target: Place, value: Operand): void {
  const { state, site } = step;
  if (isAddressOfPointer(value)) escape(step, value);
  const isAlias =
    isLocal(target) &&
    (isPointer(target.type) || target.type?.isReference === true || target.type?.name === 'TCleanupItem');
  const resource = isAlias ? follow(step, value) : state.resourceOf(value);
  const scalar = state.scalarOf(value);
  if (resource && state.resourceIn(target)?.id === resource.id) return;

  // `iCopy = *object` copies the object, and leaves it where it was.
  const isCopy = value.form === 'pointee' && !isAlias && !target.type?.isReference && !isHandle(value.type);
  const previous = detach(step, target);
  // A handle is pushed by its address, so the item guards whatever the variable holds.
  if (isHandle(target.type))
    state.stack = state.stack.map((entry) =>
      isItem(entry) && entry.place === target ? { ...entry, resource: resource?.id } : entry,
    );
  if (resource && !isCopy) {
    if (target.kind !== 'derived') state.references.set(target, resource.id);
    else state.scalars.set(target, scalar);
    if (value.place?.kind === 'temporary') state.references.delete(value.place);
    if (!resource.holder && target.kind !== 'temporary') state.update(resource, { holder: { place: target, site } });
    store(step, target, value, state.resources.get(resource.id) ?? resource);
  } else if (scalar !== ANYTHING) {
    state.scalars.set(target, scalar);
  }
  // Once a member is overwritten, it is unknown who owns the object that it held.
  if (previous?.status === 'given' && target.kind === 'member') state.update(previous, { status: 'foreign' });
  if (!isLocal(target) && scalar.signs === ZERO) endBorrow(step, slotOfPlace(target));
  if (previous) dropIfUnreachable(step, previous);
}

function store(step: Step, target: Place, value: Operand, resource: Resource): void {
  if (isLocal(target)) {
    const isKeptAsNumber =
      target.type !== undefined && !isPointer(target.type) && !target.type.isReference && !isHandle(target.type);
    if (step.log.watchedPlaces.has(target)) give(step, resource, 'foreign', 'escaped');
    else if (isKeptAsNumber && target.type?.name !== 'TCleanupItem' && !keepsFileDescriptor(target, resource)) {
      markEscaped(step, resource);
      step.state.references.delete(target);
    }
  } else if (target.kind === 'member' && target.type?.isReference && !isPointer(target.type)) {
    share(step, resource);
  } else if (value.form === 'address' && resource.origin.kind === 'handle') {
    markEscaped(step, resource);
  } else {
    if (resource.origin.kind === 'heap') step.log.kept.set(step.node, resource);
    const isOwner =
      (['destroys', 'closes'].includes(careFor(step, target)) &&
        (target.kind === 'member' || isForGood(step, target, resource))) ||
      isAcquiredForObject(step, target, resource);
    if (target.kind === 'parameter') reclaimIfRetained(step, resource);
    if (isOwner) give(step, resource, 'given', 'given-first');
    else if (isOwn(resource) || resource.origin.kind === 'parameter') give(step, resource, 'foreign', 'given-first');
    if (resource.holder?.place.kind === 'local')
      noteStore(step, resource, slotOfPlace(target), careFor(step, target) !== 'ignores');
  }
}

/**
 * A constructor opens a descriptor or a library's handle for its object, whose destructor frees that by some function
 * that we may not know.
 */
function isAcquiredForObject({ names }: Step, { kind }: Place, { origin, status }: Resource): boolean {
  const { operation } = origin.site;
  const isFromLibrary = operation?.kind === 'call' && operation.callee.conventional?.result !== undefined;
  const isNew = status === 'ours' && (isFromLibrary || origin.kind === 'file-descriptor');
  return (
    isNew && kind === 'member' && names.caller.role === 'constructor' && names.hasDestructor(ownerOf(names.caller))
  );
}

/** A factory that puts its argument in a field of the new object, and leaves it there, has adopted that. */
function isForGood({ graph, node }: Step, field: Place, { origin }: Resource): boolean {
  const assignsAgain = (other: Node): boolean =>
    other !== node && other.operation.kind === 'assign' && other.operation.target === field;
  return origin.kind === 'parameter' && field.whole?.object.place?.kind === 'local' && !graph.nodes.some(assignsAgain);
}

/** Forgets what a place holds, and returns the resource that it held. */
export function detach({ state }: Step, place: Place): Resource | undefined {
  const resource = state.resourceIn(place);
  state.references.delete(place);
  state.scalars.delete(place);
  for (const dependent of place.dependents) state.scalars.delete(dependent);
  return resource;
}

export function clear(step: Step, place: Place): void {
  const resource = detach(step, place);
  if (resource) dropIfUnreachable(step, resource);
}

export function dropIfUnreachable(step: Step, { id }: Resource): void {
  const { state } = step;
  const resource = state.resources.get(id);
  if (
    !resource ||
    resource.origin.kind === 'parameter' ||
    state.itemOf(resource) ||
    state.holdersOf(resource).length > 0
  )
    return;
  if (resource.status === 'ours') lose(step, resource);
  state.resources.delete(id);
}

export function lose(step: Step, subject: Resource): void {
  const { state, log, site } = step;
  // A program may well keep a file open to its end, as it does to hold a lock.
  if (subject.origin.kind === 'file-descriptor') return;
  if (subject.failedInsertAt) {
    log.report(state, { kind: 'failed-insert', at: subject.failedInsertAt, subject });
  } else {
    log.handOver(subject, 'lost', step.node);
    log.report(state, {
      kind: 'lost',
      at: site,
      subject,

      after: subject.since,
    });
  }
}

/** Forgets all that was known about the resources. */
export function forgetResources(step: Step): void {
  const { state } = step;
  for (const resource of state.resources.values()) {
    if (resource.origin.kind === 'parameter') markParameterEscaped(step, resource);
    state.update(resource, {
      status: 'foreign',
      unconfirmed: [],
      borrow: undefined,
      storedIn: undefined,
      nullness: 'unknown',
    });
  }
  for (const place of state.scalars.keys()) if (place.kind !== 'condition') state.scalars.delete(place);
}
