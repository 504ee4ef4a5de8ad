// Would the cleanup destroy something that the object has only borrowed?
import { ifLeaves } from '../../diagnostics/leaves';
import { ZERO } from '../../domain/scalars';
import type { Node, Operand } from '../../flow/graph/graph';
import { isOwn } from '../../flow/interpret/state';
import { looksLike } from '../../platform/guesses';
import { isDescriptor } from '../../platform/known-types';
import { doubt, type Objection } from '../editing/proposal';
import type { AuditedObject } from './audited-object';
import { fieldClearedAt, fieldFreedAt } from './effects';
import { isByPointer } from './operands';

/** Something that the object is given, and whether its cleanup is known to destroy that. */
interface Input {
  readonly node: Node;
  readonly operand: Operand;
  readonly isAdopted: boolean;
}

export function* objectionsToBorrowedContents(audited: AuditedObject): Generator<Objection | undefined> {
  const { usage } = audited;
  for (const input of [...new Set([usage.start, ...usage.nodes])].flatMap((node) => inputsAt(audited, node)))
    yield onlyBorrowed(audited, input);
  for (const node of usage.nodes) yield takenBack(audited, node);
}

function inputsAt(audited: AuditedObject, node: Node): Input[] {
  const { usage } = audited;
  const { operation } = node;
  if (operation.kind === 'assign') {
    const field = usage.fieldAt(operation.target, node);
    const { value: operand } = operation;
    if (field === undefined || operand.constant || (operation.target.type ?? operand.type)?.pointers === 0) return [];
    const isAdopted = audited.cleanup.freed.has(field);
    return isAdopted || !audited.isCleanupKnown || audited.cleanup.passedOn.has(field)
      ? [{ node, operand, isAdopted }]
      : [];
  }
  if (operation.kind !== 'call' || !(node === usage.start || usage.isIt(operation.receiver?.place, node))) return [];
  const { args } = usage.analysis.summaryOf(operation);
  return operation.args.flatMap((operand, index) => {
    const use = args[index]?.onReturn;
    if (operand.constant || !operand.place || usage.isIt(operand.place, node) || use === 'borrows') return [];
    const isAdopted =
      use === 'takes' ||
      (use === 'collects' && isByPointer(operand) && audited.steps.methods.includes('ResetAndDestroy'));
    return isAdopted || (use !== 'collects' && mayOwn(audited, operand)) ? { node, operand, isAdopted } : [];
  });
}

/** Whether the object's cleanup may destroy a thing of this type. */
function mayOwn({ isCleanupKnown, cleanup, fields, names }: AuditedObject, operand: Operand): boolean {
  const { type, form } = operand;
  if (type?.isConst || (form === 'pointee' && isDescriptor(type?.name ?? ''))) return false;
  if (!isCleanupKnown) return !looksLike.mClass(type?.name ?? '');
  const lineage = type && names.lineage(type.name).names;
  return fields.some(
    (field) =>
      (cleanup.freed.has(field.name.name) || cleanup.passedOn.has(field.name.name)) &&
      [field.type, ...field.type.templateArguments].some(({ name }) => lineage?.includes(name) ?? isByPointer(operand)),
  );
}

function onlyBorrowed(audited: AuditedObject, { node, operand, isAdopted }: Input): Objection | undefined {
  const objects = audited.pointsTo.heldBy(operand.place, node);
  const { place } = operand;
  const quoted = place?.name ? `\`${place.name}\`` : 'what it is given';
  const objection = (leave: Node): Objection =>
    doubt(
      `ending ${audited.name} ${isAdopted ? 'destroys' : 'may destroy'} ${quoted}, which may have another owner if ${ifLeaves(leave.site)}`,
    );

  const after = audited.nodesAfter(node);
  const leaves = [...audited.item.covered].filter(
    (leave) => after.has(leave) || (leave === node && takesFirst(audited, node, operand)),
  );
  const [first] = leaves;
  if (!first) return undefined;

  // A plain pop marks where the author thinks that the audited object takes ownership, so a leave before it is suspect.
  for (const item of objects.flatMap(({ items }) => [...items])) {
    const leave = leaves.find((each) => item.covered.has(each) && each !== item.push);
    const isHandedOver = [...item.pops].some(({ operation }) => operation.kind === 'pop' && !operation.destroys);
    if (leave && (isAdopted || isHandedOver)) return objection(leave);
  }
  const isOurs = place?.kind === 'temporary' || (objects.length > 0 && objects.every(isOwn));
  if (isOurs && !(isAdopted && objects.length === 0)) return undefined;
  const isGivenUp = [...after].some(({ operation }) => operation.kind === 'assign' && operation.target === place);
  const isCallers = place?.kind === 'parameter' && place !== audited.usage.analysis.graph.self;
  return isByPointer(operand) && (isAdopted || isCallers || isGivenUp) ? objection(first) : undefined;
}

/** Whether a call may have handed its argument to the object by the time that it leaves. */
function takesFirst(audited: AuditedObject, { operation }: Node, operand: Operand): boolean {
  const use = operation.kind === 'call' ? audited.useOf(operation, operand) : undefined;
  return use !== undefined && use.onLeave !== 'borrows';
}

/**
 * Objects if the function later takes something out of the object to keep it from the destructor,
 * since a leave skips that.
 */
function takenBack(audited: AuditedObject, node: Node): Objection | undefined {
  const action = node.operation.kind === 'assign' ? clearsField(audited, node) : emptiesByCall(audited, node);
  return action && audited.followsCoveredLeave(node)
    ? doubt(`before it is done with ${audited.name} the function ${action}, and a leave skips that`)
    : undefined;
}

function clearsField({ usage, cleanup, isCleanupKnown }: AuditedObject, node: Node): string | undefined {
  const field = fieldClearedAt(usage, node);
  if (!field || usage.nodes.some((other) => fieldFreedAt(usage, other) === field)) return undefined;
  return !isCleanupKnown || cleanup.freed.has(field) || cleanup.passedOn.has(field)
    ? `clears its \`${field}\``
    : undefined;
}

function emptiesByCall(audited: AuditedObject, node: Node): string | undefined {
  const { usage, cleanup } = audited;
  if (node.operation.kind !== 'call' || node.operation.isConstructor) return undefined;
  const { cleared, freed } = audited.effectsOfCall(node);
  const isReceiver = usage.isIt(node.operation.receiver?.place, node);
  const empties =
    [...cleared].some((field) => cleanup.freed.has(field) && !freed.has(field)) ||
    (isReceiver && audited.methodCalls.some((earlier) => replacedByNull(audited, earlier, node)));
  return empties ? `calls \`${node.site.label}\`, which may take something out of it` : undefined;
}

/** Whether a later call undoes an earlier one, as `SetPart(NULL)` undoes `SetPart(part)`. */
function replacedByNull(audited: AuditedObject, earlier: Node, later: Node): boolean {
  const [first, second] = [earlier.operation, later.operation];
  if (first.kind !== 'call' || second.kind !== 'call' || first.callee.name !== second.callee.name) return false;
  return second.args.some(({ constant }, index) => {
    const given = first.args[index];
    return constant?.signs === ZERO && given?.place !== undefined && isByPointer(given) && mayOwn(audited, given);
  });
}
