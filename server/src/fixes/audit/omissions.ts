// Does the cleanup do all that the function itself does, or would have to, to end the object?
import { isHandle, isPointer } from '../../domain/types';
import type { Node, NodeOf } from '../../flow/graph/graph';
import { isDescriptor } from '../../platform/known-types';
import { plainType, type Field } from '../../syntax/model';
import { doubt, harm, type Objection } from '../editing/proposal';
import { isCBase, type AuditedObject } from './audited-object';
import { leaveInBadState } from './dataflow';
import { effectsOf, fieldFreedAt } from './effects';
import { objectionToElements } from './elements';
import { operandsOf } from './operands';
import type { Usage } from './usage';

export function* objectionsToOmissions(audited: AuditedObject): Generator<Objection | undefined> {
  yield deletedAsOtherType(audited);
  yield unclosedHandle(audited);
  yield objectionToElements(audited);
  yield fieldFreedByHand(audited);
  yield fieldNeverFreed(audited);
  for (const node of audited.methodCalls) yield skippedStep(audited, node);
}

/**
 * Objects to deleting through a base with no virtual destructor, unless the function already ends the object itself.
 */
function deletedAsOtherType(audited: AuditedObject): Objection | undefined {
  const { names, item, lineage, steps, name } = audited;
  const { operation } = item.push;
  const pushedAs = operation.kind === 'push' ? operation.operand.type?.name : undefined;
  if (!steps.deletes || !pushedAs || pushedAs === lineage[0] || !names.classModel(lineage[0] ?? '')) return undefined;
  const isVirtual =
    names.hasVirtualDestructor(pushedAs) || names.lineage(pushedAs).names.some((each) => isCBase(names, each));
  return isVirtual || audited.isEndedAfter(audited.usage.start)
    ? undefined
    : harm(`${name} would be deleted as a \`${pushedAs}\`, whose destructor is not virtual`);
}

/** An R-class has no destructor, so `delete` alone does not close it. */
function unclosedHandle(audited: AuditedObject): Objection | undefined {
  const [className = ''] = audited.lineage;
  const isOnlyDeleted =
    audited.steps.methods.length === 0 && isHandle(plainType(className)) && !audited.names.hasDestructor(className);
  return isOnlyDeleted && audited.mayBeFilled ? harm(`\`delete\` does not close ${audited.name}`) : undefined;
}

function fieldFreedByHand(audited: AuditedObject): Objection | undefined {
  const { usage, usages, isCleanupKnown, name } = audited;
  const { freed } = effectsOf(isCleanupKnown ? usages.closure([usage]) : [usage]);
  const field = [...freed].find((each) => isLeftBehind(audited, each));
  const reason = `the function frees the \`${field ?? ''}\` of ${name} itself, and a leave skips that`;
  return field ? { reason, isCertain: isCleanupKnown } : undefined;
}

/**
 * If the object is handed on and its class has no destructor, its owner must free its fields,
 * which the cleanup does not.
 */
function fieldNeverFreed(audited: AuditedObject): Objection | undefined {
  const { usage, names, name } = audited;
  const [className = ''] = audited.lineage;
  if (names.hasDestructor(className) || !audited.steps.deletes || audited.isEndedAfter(usage.start)) return undefined;
  const givenNewObject = usage.nodes.flatMap((node) => {
    if (node.operation.kind !== 'assign') return [];
    const isNew = audited.pointsTo
      .heldBy(node.operation.value.place, node)
      .some(({ origin }) => origin.kind === 'heap');
    return isNew ? (usage.fieldAt(node.operation.target, node) ?? []) : [];
  });
  const isOwning = ({ type, name: { name: field } }: Field): boolean =>
    isHandle(type) || (isPointer(type) && ['destroys', 'closes'].includes(names.memberCare(className, field)));
  const owning = audited.fields.filter(isOwning).map((each) => each.name.name);
  const field = [...givenNewObject, ...owning].find((each) => isLeftBehind(audited, each));
  return field
    ? { reason: `nothing would free the \`${field}\` of ${name}`, isCertain: audited.isCleanupKnown }
    : undefined;
}

/** Whether a field may hold something at a leave, and the cleanup does not free that. */
function isLeftBehind(audited: AuditedObject, field: string): boolean {
  if (audited.cleanup.freed.has(field) || audited.cleanup.passedOn.has(field)) return false;
  const after = (usage: Usage, node: Node, isFilled: boolean): boolean => {
    const { operation } = node;
    if (fieldFreedAt(usage, node) === field) return false;
    if (operation.kind === 'assign' && usage.fieldAt(operation.target, node) === field)
      return !operation.value.constant;
    const isCall = operation.kind === 'call' && !operation.isConstructor;
    return isFilled || (isCall && operandsOf(operation).some(({ place }) => usage.fieldAt(place, node) === field));
  };
  return leaveInBadState(audited, { fresh: false, given: true, after, isValid: (isFilled) => !isFilled }) !== undefined;
}

/** Objects to a method call that may be part of ending the object, since a leave skips it. */
function skippedStep(audited: AuditedObject, node: NodeOf<'call'>): Objection | undefined {
  const { callee, result } = node.operation;
  const isDoneByCleanup = audited.steps.methods.includes(callee.name) || audited.cleanup.methods.has(callee.name);
  if (result || isDoneByCleanup || audited.item.covered.has(node)) return undefined;
  const hasBody = callee.definitions.length + callee.overrides.length > 0;
  const matters = hasBody ? cancelsOrUnregisters(audited, node) : mayBeTeardown(audited, node);
  return matters && audited.followsCoveredLeave(node) && audited.isEndedAfter(node)
    ? doubt(`the function calls \`${callee.name}\` before it ends ${audited.name}, and a leave skips that`)
    : undefined;
}

/**
 * Whether a method cancels a request or passes its object to another function, and the cleanup does not do the same.
 */
function cancelsOrUnregisters(audited: AuditedObject, node: Node): boolean {
  const { recipients, methods } = audited.effectsOfCall(node);
  const { cleanup } = audited;
  return (
    [...recipients].some((name) => !cleanup.recipients.has(name)) ||
    (methods.has('Cancel') && !cleanup.methods.has('Cancel'))
  );
}

/**
 * A method with no body in the project is taken for teardown if no covered leave follows it and
 * it is given only constants.
 */
function mayBeTeardown(audited: AuditedObject, node: NodeOf<'call'>): boolean {
  const { kind, type } = audited.object.origin;
  if (kind !== 'heap' || isDescriptor(type?.name ?? '')) return false;
  return node.operation.args.every(({ constant }) => constant) && !audited.coveredAfter(node);
}
