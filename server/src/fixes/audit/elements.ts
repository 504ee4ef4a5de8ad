// Does the cleanup of an array destroy its elements exactly if the array owns them?
import { isPointer } from '../../domain/types';
import { nodesOfKind, type Node, type NodeOf, type Operand } from '../../flow/graph/graph';
import { isArrayOfPointers } from '../../platform/naming';
import { doubt, harm, type Objection } from '../editing/trial';
import { effectsOf } from './effects';
import type { Life } from './life';

export function objectionToElements(life: Life): Objection | undefined {
  return life.steps.methods.includes('ResetAndDestroy') ? sharedElements(life) : unfreedElements(life);
}

/** Neither `Close` nor `delete` destroys what an array points to. */
function unfreedElements(life: Life): Objection | undefined {
  const { usage, name } = life;
  if (!holdsPointers(life) || life.cleanup.methods.has('ResetAndDestroy') || !life.mayBeFilled) return undefined;
  const ownsElements =
    effectsOf(life.usages.closure([usage])).methods.has('ResetAndDestroy') ||
    deletesElement(life) ||
    life.methodCalls.some((node) => addsNewObject(life, node) && life.coveredAfter(node));
  if (ownsElements) return harm(`${name} owns its elements, and they would be left behind`);
  return life.isEndedAfter(usage.start) ? undefined : doubt(`${name} may own its elements, which would be left behind`);
}

/** `ResetAndDestroy` is right only while no element has found another owner. */
function sharedElements(life: Life): Objection | undefined {
  const { usage, name } = life;
  if (deletesElement(life)) return doubt(`the function deletes elements of ${name} itself, and may not own them all`);
  const losesElement =
    life.methodCalls.some(({ operation }) => ['Remove', 'Delete', 'Reset'].includes(operation.callee.name)) ||
    usage.nodes.some(
      (node) => node.operation.kind === 'assign' && usage.isIt(node.operation.target.whole?.object.place, node),
    );
  return losesElement
    ? doubt(`some elements of ${name} are taken out of it, and may have another owner by the time of a leave`)
    : undefined;
}

function holdsPointers({ lineage, object }: Life): boolean {
  const isPlainArray = lineage.some((name) => name === 'RArray' || name.startsWith('CArrayFix'));
  return lineage.some(isArrayOfPointers) || (isPlainArray && isPointer(object.origin.type?.templateArguments[0]));
}

function deletesElement(life: Life): boolean {
  return nodesOfKind(life.usage.analysis.graph, 'delete').some((node) => isElement(life, node, node.operation.operand));
}

/** `array[i]`, or what `At` has given. */
function isElement({ usage }: Life, node: Node, { place }: Operand): boolean {
  const { whole, source } = place ?? {};
  return whole ? whole.field === undefined && usage.isIt(whole.object.place, node) : source?.name === 'At';
}

/** Whether it adds an object that the function has made, and does not end by itself. */
function addsNewObject(life: Life, node: NodeOf<'call'>): boolean {
  const added = node.operation.args.flatMap(({ place, form }) =>
    form === 'value' ? life.trace.heldBy(place, node) : [],
  );
  return added.some((object) => object.origin.kind === 'heap' && life.endings(object).length === 0);
}
