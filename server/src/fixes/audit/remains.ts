// Does the cleanup do all that the function itself does, or would have to, to end the object?
import { isHandle, isPointer } from '../../domain/types';
import type { Node, NodeOf } from '../../flow/graph/graph';
import { isDescriptor } from '../../platform/naming';
import { plainType, type Field } from '../../syntax/model';
import { doubt, harm, type Objection } from '../editing/trial';
import { effectsOf, fieldFreedAt } from './effects';
import { objectionToElements } from './elements';
import { unfitLeave } from './follow';
import { isCBase, type Life } from './life';
import { operandsOf } from './trace';
import type { Usage } from './usage';

export function* objectionsToRemains(life: Life): Generator<Objection | undefined> {
  yield deletedAsOtherType(life);
  yield unclosedHandle(life);
  yield objectionToElements(life);
  yield fieldFreedByHand(life);
  yield fieldNeverFreed(life);
  for (const node of life.methodCalls) yield skippedStep(life, node);
}

/** Where the function deletes it so too, the cleanup at least does no worse. */
function deletedAsOtherType(life: Life): Objection | undefined {
  const { names, item, lineage, steps, name } = life;
  const { operation } = item.push;
  const pushedAs = operation.kind === 'push' ? operation.operand.type?.name : undefined;
  if (!steps.deletes || !pushedAs || pushedAs === lineage[0] || !names.classModel(lineage[0] ?? '')) return undefined;
  const isVirtual =
    names.hasVirtualDestructor(pushedAs) || names.lineage(pushedAs).names.some((each) => isCBase(names, each));
  return isVirtual || life.isEndedAfter(life.usage.start)
    ? undefined
    : harm(`${name} would be deleted as a \`${pushedAs}\`, whose destructor is not virtual`);
}

/** An R-class has no destructor. */
function unclosedHandle(life: Life): Objection | undefined {
  const [className = ''] = life.lineage;
  const isOnlyDeleted =
    life.steps.methods.length === 0 && isHandle(plainType(className)) && !life.names.hasDestructor(className);
  return isOnlyDeleted && life.mayBeFilled ? harm(`\`delete\` does not close ${life.name}`) : undefined;
}

function fieldFreedByHand(life: Life): Objection | undefined {
  const { usage, usages, isCleanupKnown, name } = life;
  const { freed } = effectsOf(isCleanupKnown ? usages.closure([usage]) : [usage]);
  const field = [...freed].find((each) => isLeftBehind(life, each));
  const reason = `the function frees the \`${field ?? ''}\` of ${name} itself, and a leave skips that`;
  return field ? { reason, isCertain: isCleanupKnown } : undefined;
}

/** The object is handed on, and its class has no destructor. Whoever ends it must free its fields by hand. */
function fieldNeverFreed(life: Life): Objection | undefined {
  const { usage, names, name } = life;
  const [className = ''] = life.lineage;
  if (names.hasDestructor(className) || !life.steps.deletes || life.isEndedAfter(usage.start)) return undefined;
  const givenNewObject = usage.nodes.flatMap((node) => {
    if (node.operation.kind !== 'assign') return [];
    const isNew = life.trace.heldBy(node.operation.value.place, node).some(({ origin }) => origin.kind === 'heap');
    return isNew ? (usage.fieldAt(node.operation.target, node) ?? []) : [];
  });
  const isOwning = ({ type, name: { name: field } }: Field): boolean =>
    isHandle(type) || (isPointer(type) && ['destroys', 'closes'].includes(names.memberCare(className, field)));
  const owning = life.fields.filter(isOwning).map((each) => each.name.name);
  const field = [...givenNewObject, ...owning].find((each) => isLeftBehind(life, each));
  return field
    ? { reason: `nothing would free the \`${field}\` of ${name}`, isCertain: life.isCleanupKnown }
    : undefined;
}

/** Whether a field may hold something at a leave, and the cleanup does not free that. */
function isLeftBehind(life: Life, field: string): boolean {
  if (life.cleanup.freed.has(field) || life.cleanup.passedOn.has(field)) return false;
  const after = (usage: Usage, node: Node, isFilled: boolean): boolean => {
    const { operation } = node;
    if (fieldFreedAt(usage, node) === field) return false;
    if (operation.kind === 'assign' && usage.fieldAt(operation.target, node) === field)
      return !operation.value.constant;
    const isCall = operation.kind === 'call' && !operation.isConstructor;
    return isFilled || (isCall && operandsOf(operation).some(({ place }) => usage.fieldAt(place, node) === field));
  };
  return unfitLeave(life, { fresh: false, given: true, after, isFit: (isFilled) => !isFilled }) !== undefined;
}

/** A call before the end, which may be part of it. */
function skippedStep(life: Life, node: NodeOf<'call'>): Objection | undefined {
  const { callee, result } = node.operation;
  const isDoneByCleanup = life.steps.methods.includes(callee.name) || life.cleanup.methods.has(callee.name);
  if (result || isDoneByCleanup || life.item.covered.has(node)) return undefined;
  const hasBody = callee.definitions.length + callee.overrides.length > 0;
  const matters = hasBody ? withdraws(life, node) : isLastCommand(life, node);
  return matters && life.followsCoveredLeave(node) && life.isEndedAfter(node)
    ? doubt(`the function calls \`${callee.name}\` before it ends ${life.name}, and a leave skips that`)
    : undefined;
}

/** Whether a method cancels a request, or tells something of its object, where the cleanup does not. */
function withdraws(life: Life, node: Node): boolean {
  const { recipients, methods } = life.effectsOfCall(node);
  const { cleanup } = life;
  return (
    [...recipients].some((name) => !cleanup.recipients.has(name)) ||
    (methods.has('Cancel') && !cleanup.methods.has('Cancel'))
  );
}

/** Of a method that is out of sight, only its place can tell: no leave follows it, and it is given no data. */
function isLastCommand(life: Life, node: NodeOf<'call'>): boolean {
  const { kind, type } = life.object.origin;
  if (kind !== 'heap' || isDescriptor(type?.name ?? '')) return false;
  return node.operation.args.every(({ constant }) => constant) && !life.coveredAfter(node);
}
