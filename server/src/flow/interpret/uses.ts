// What a callee does with the objects that it is handed.
import { BORROWS, SHARES, UNKNOWN_USE, type Summary, type Use } from '../../domain/summary';
import { isHandle, isPointer } from '../../domain/types';
import { isDescriptor } from '../../platform/known-types';
import type { Type } from '../../syntax/model';
import type { CallOperation, Operand } from '../graph/graph';
import { slotOfArgument, noteStore, reclaim, retain } from './borrows';
import {
  careFor,
  close,
  confirmOwnership,
  destroy,
  give,
  markEscaped,
  markParameterEscaped,
  open,
  share,
} from './ownership';
import type { Resource, State } from './state';
import type { Step } from './step';

export interface Handed {
  readonly operand: Operand;
  readonly use: Use;
}

/** The call's receiver and those arguments that are being followed, each with what the callee does to it. */
export function handedResources(state: State, call: CallOperation, summary: Summary): Handed[] {
  const { receiver, args } = call;
  const handed: Handed[] = [];
  const own = summary.receiver ?? BORROWS;
  if (receiver) handed.push({ operand: receiver, use: call.isConstructor ? { ...own, onLeave: 'unknown' } : own });
  args.forEach((operand, index) => {
    const resource = state.resourceOf(operand);
    if (!resource) return;
    // A callee that is handed `*buffer` gets the descriptor's text, and cannot take the descriptor itself.
    const isText = operand.form === 'pointee' && isDescriptor(resource.origin.type?.name ?? '');
    // A body shows nothing of what becomes of a number, except that it is closed.
    const isNumber =
      resource.origin.kind === 'file-descriptor' && call.callee.definitions.length > 0 && !call.callee.stated;
    const known = isNumber && summary.args[index]?.onReturn !== 'destroys' ? undefined : summary.args[index];
    const isOnlyNoted =
      isIdentity(call.callee.parameters?.[index]?.type) && (known?.onReturn ?? 'unknown') === 'unknown';
    const stated = isOnlyNoted || (isText && known?.onReturn === 'takes') ? BORROWS : known;
    // A container copies what it is handed by reference.
    const isCopied = stated?.onReturn === 'collects' && (operand.form !== 'value' || resource.origin.kind === 'handle');
    const copying = isHandle(resource.origin.type) ? UNKNOWN_USE : undefined;
    handed.push({ operand, use: (isCopied ? copying : stated) ?? conventionalUse(call, operand, index, resource) });
  });
  return handed;
}

/** A `const void*` tells which object is meant, as for a log or a census. Nothing can be destroyed through it. */
function isIdentity(type: Type | undefined): boolean {
  return type?.isConst === true && type.pointers === 1 && (type.name === 'void' || type.name === 'TAny');
}

/** By convention a pointer may pass ownership, and a reference does not. */
function conventionalUse(
  { callee, isConstructor }: CallOperation,
  operand: Operand,
  index: number,
  resource: Resource,
): Use {
  const type = operand.type ?? resource.origin.type;
  if (
    operand.form === 'address' ||
    (operand.form === 'value' && !isHandle(type) && (isPointer(type) || !type?.isReference))
  )
    return UNKNOWN_USE;
  if (!isHandle(type)) return isDescriptor(type?.name ?? '') ? BORROWS : SHARES;

  const parameter = callee.parameters?.[index]?.type;
  const isReadOnly = parameter !== undefined && (parameter.isConst || !isHandle(parameter));
  // A constructor may be that of a guard which closes the handle, and any callee may open one that is closed.
  return !isReadOnly && (isConstructor || resource.status === 'closed') ? UNKNOWN_USE : SHARES;
}

/** Applies what the callee has done to an object by the time that it returns successfully. */
export function applyUse(step: Step, call: CallOperation, { operand, use }: Handed): void {
  const { state, log } = step;
  const resource = state.resourceOf(operand);
  if (!resource) return;
  const timing = use.onLeave === 'takes' || use.onLeave === 'either' ? 'given-first' : 'given-last';
  const canLeave = step.summaryOf(call).leaves !== 'never';
  switch (use.onReturn) {
    case 'shares':
      return mayJoinOwner(step, call, operand) ? markEscaped(step, resource) : share(step, resource);
    case 'takes':
      if (resource.origin.kind !== 'foreign') give(step, resource, 'given', timing);
      return noteStore(step, resource, slotOfArgument(call, operand), true);
    case 'collects':
      if (use.outcomes && !call.result) checkAdoption(step, call, resource);
      return collect(step, call, resource);
    case 'destroys':
    case 'reallocates':
      log.handOver(resource, use.onReturn === 'reallocates' ? 'resized' : canLeave ? timing : 'destroyed', step.node);
      reclaim(step, resource, operand);
      // An object that is kept in a member often clears that member as it dies.
      if (use.onReturn === 'destroys' && state.holdersOf(resource).some(({ kind }) => kind === 'member'))
        state.update(resource, { status: 'foreign' });
      else destroy(step, resource);
      return;
    case 'retains':
      return retain(step, resource);
    case 'releases':
      log.released.add(resource.origin);
      log.handOver(resource, operand === call.receiver ? 'closed' : canLeave ? timing : 'given-first', step.node);
      confirmOwnership(step, resource);
      reclaim(step, resource, operand);
      return relinquish(step, state.resourceOf(operand) ?? resource);
    case 'opens':
      return open(step, resource, operand, 'ours');
    case 'closes':
      if (resource.status !== 'closed') log.handOver(resource, 'closed', step.node);
      return isHandle(operand.place?.type) ? close(step, resource) : relinquish(step, resource);
    case 'unknown':
      if (resource.origin.kind === 'heap' && ['ours', 'doubtful'].includes(resource.status))
        state.update(resource, { storedIn: slotOfArgument(call, operand) });
      return doubt(step, resource, operand);
    default:
      return;
  }
}

/** Outside Symbian, a constructor that hands `this` to what it is given is as likely to join a parent as to observe it. */
function mayJoinOwner({ names }: Step, { isConstructor, receiver, args }: CallOperation, operand: Operand): boolean {
  return isConstructor && operand === receiver && args.length > 0 && names.specialMembers.areFollowed;
}

export function doubt(step: Step, resource: Resource, operand: Operand): void {
  if (resource.status === 'closed') open(step, resource, operand, 'doubtful');
  else markEscaped(step, resource);
}

/** `Close` or `Release` through a pointer may be the end of a counted object. */
function relinquish(step: Step, resource: Resource): void {
  if (resource.origin.kind === 'parameter') markParameterEscaped(step, resource);
  else if (resource.status === 'ours') step.state.update(resource, { status: 'doubtful' });
}

/** A function that puts its argument in an owning array has adopted it, so nothing frees it if that fails unnoticed. */
function checkAdoption(step: Step, { receiver }: CallOperation, subject: Resource): void {
  const container = receiver?.place;
  const isArgument = subject.origin.kind === 'parameter' && subject.holder?.place !== step.graph.self;
  if (!isArgument || subject.status !== 'foreign' || subject.isShared || container?.kind !== 'member') return;
  if (!container.hasRoom && careFor(step, container) === 'destroys')
    step.log.report(step.state, { kind: 'failed-insert', at: step.site, subject });
}

function collect(step: Step, { receiver }: CallOperation, resource: Resource): void {
  const { state } = step;
  if (resource.origin.kind === 'foreign') return;
  if (resource.origin.kind === 'heap') step.log.kept.set(step.node, resource);
  const container = receiver?.place;
  const care = container?.kind === 'member' ? careFor(step, container) : undefined;
  const containerResource = state.resourceOf(receiver);
  const isDestroyedOnLeave = containerResource && state.itemOf(containerResource)?.cleanup === 'destroy-elements';
  if (care === 'destroys' || isDestroyedOnLeave) give(step, resource, 'given', 'given-last');
  else give(step, resource, care === 'unknown' ? 'collected' : 'foreign', 'given-last');
  const onlyRefers = care
    ? care === 'closes' || care === 'ignores'
    : container?.kind === 'local' && !isDestroyedOnLeave;
  noteStore(step, resource, undefined, !onlyRefers);
}
