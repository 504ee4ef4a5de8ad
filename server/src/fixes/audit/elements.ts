// Does the cleanup of an array destroy its elements exactly if the array owns them?
import { isPointer } from '../../domain/types';
import { nodesOfKind, type Node, type NodeOf, type Operand } from '../../flow/graph/graph';
import { isArrayOfPointers } from '../../platform/known-types';
import { doubt, harm, type Objection } from '../editing/proposal';
import type { AuditedObject } from './audited-object';
import { effectsOf } from './effects';

export function objectionToElements(audited: AuditedObject): Objection | undefined {
  return audited.steps.methods.includes('ResetAndDestroy') ? sharedElements(audited) : unfreedElements(audited);
}

/** Neither `Close` nor `delete` destroys what an array points to. */
function unfreedElements(audited: AuditedObject): Objection | undefined {
  const { usage, name } = audited;
  if (!holdsPointers(audited) || audited.cleanup.methods.has('ResetAndDestroy') || !audited.mayBeFilled)
    return undefined;
  const ownsElements =
    effectsOf(audited.usages.closure([usage])).methods.has('ResetAndDestroy') ||
    deletesElement(audited) ||
    audited.methodCalls.some((node) => addsNewObject(audited, node) && audited.coveredAfter(node));
  if (ownsElements) return harm(`${name} owns its elements, and they would be left behind`);
  return audited.isEndedAfter(usage.start)
    ? undefined
    : doubt(`${name} may own its elements, which would be left behind`);
}

/** `ResetAndDestroy` is right only while no element has found another owner. */
function sharedElements(audited: AuditedObject): Objection | undefined {
  const { usage, name } = audited;
  if (deletesElement(audited))
    return doubt(`the function deletes elements of ${name} itself, and may not own them all`);
  const losesElement =
    audited.methodCalls.some(({ operation }) => ['Remove', 'Delete', 'Reset'].includes(operation.callee.name)) ||
    usage.nodes.some(
      (node) => node.operation.kind === 'assign' && usage.isIt(node.operation.target.whole?.object.place, node),
    );
  return losesElement
    ? doubt(`some elements of ${name} are taken out of it, and may have another owner by the time of a leave`)
    : undefined;
}

function holdsPointers({ lineage, object }: AuditedObject): boolean {
  const isPlainArray = lineage.some((name) => name === 'RArray' || name.startsWith('CArrayFix'));
  return lineage.some(isArrayOfPointers) || (isPlainArray && isPointer(object.origin.type?.templateArguments[0]));
}

function deletesElement(audited: AuditedObject): boolean {
  return nodesOfKind(audited.usage.analysis.graph, 'delete').some((node) =>
    isElement(audited, node, node.operation.operand),
  );
}

/** Whether the operand is an element of the array: `array[i]`, or the result of `At`. */
function isElement({ usage }: AuditedObject, node: Node, { place }: Operand): boolean {
  const { whole, source } = place ?? {};
  return whole ? whole.field === undefined && usage.isIt(whole.object.place, node) : source?.name === 'At';
}

/** Whether the call adds an object that the function has created and never ends itself. */
function addsNewObject(audited: AuditedObject, node: NodeOf<'call'>): boolean {
  const added = node.operation.args.flatMap(({ place, form }) =>
    form === 'value' ? audited.pointsTo.heldBy(place, node) : [],
  );
  return added.some((object) => object.origin.kind === 'heap' && audited.endings(object).length === 0);
}
