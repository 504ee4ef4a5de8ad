// Does anything else own the object, or still point to it, when its cleanup runs?
import { ifLeaves } from '../../diagnostics/leaves';
import type { Use } from '../../domain/summary';
import type { CallOperation, Node, Operand } from '../../flow/graph/graph';
import { isOwn } from '../../flow/interpret/state';
import { looksLike } from '../../platform/guesses';
import { isDescriptor } from '../../platform/known-types';
import { doubt, harm, type Objection } from '../editing/proposal';
import type { AuditedObject } from './audited-object';
import { storesAt } from './effects';
import { isAutomatic, isByPointer, operandsOf } from './operands';
import type { TrackedObject } from './points-to';

export function* objectionsToOtherOwners(audited: AuditedObject): Generator<Objection | undefined> {
  const { item, usage, name } = audited;
  if (item.disownedAt) yield harm(`${name} has another owner if ${ifLeaves(item.disownedAt.site)}`);
  const isPushedTwice = [...audited.object.items].some(
    (other) => other.push !== item.push && [...other.covered].some((leave) => item.covered.has(leave)),
  );
  if (isPushedTwice) yield harm(`${name} would be on the cleanup stack twice`);
  for (const node of usage.nodes) {
    const { operation } = node;
    // Each holder of a counted object has a reference of its own, which is checked with the count.
    if (item.isBorrowed && storesAt(usage, node) && audited.cleanup.counters.size === 0)
      yield keptBy(audited, node, audited.coveredAfter(node));
    if (operation.kind !== 'call') continue;
    for (const operand of operandsOf(operation).filter(({ place }) => usage.isIt(place, node))) {
      const isReceiver = operand === operation.receiver;
      const use = audited.useOf(operation, operand);
      if (item.covered.has(node)) yield takenBeforeLeaving(audited, node, use, !isReceiver && isByPointer(operand));
      if (!isReceiver && mayKeep(audited, operation, operand, use))
        yield keptByCallee(audited, node, operation, operand);
    }
  }
}

/** During the call, the callee and the cleanup item must not both own the object. */
function takenBeforeLeaving(
  audited: AuditedObject,
  node: Node,
  use: Use | undefined,
  isPointerArgument: boolean,
): Objection | undefined {
  const callee = `\`${node.site.label}\``;
  if (use?.onLeave === 'takes' || use?.onLeave === 'either')
    return harm(`${callee} takes ${audited.name} before it leaves`);
  // A method that hands out `this` may get the object destroyed by others, even if it only borrows the object itself.
  if ((use?.onLeave === 'borrows' && use.onReturn !== 'shares') || use?.onLeave === 'opens') return undefined;
  const mayTake = audited.effectsOfCall(node).mayEnd || (isPointerArgument && !isStillOursAfter(audited, node));
  return mayTake ? doubt(`${callee} may take ${audited.name} before it leaves`) : undefined;
}

function isStillOursAfter(audited: AuditedObject, node: Node): boolean {
  const after = audited.nodesAfter(node);
  return (
    audited.isEndedAfter(node) ||
    audited.usage.nodes.some((later) => later.operation.kind === 'return' && after.has(later))
  );
}

function mayKeep(
  { object }: AuditedObject,
  { callee, args }: CallOperation,
  operand: Operand,
  use: Use | undefined,
): boolean {
  if (use && use.onReturn !== 'shares' && use.onReturn !== 'unknown') return false;
  const isText =
    isDescriptor(object.origin.type?.name ?? '') ||
    isDescriptor(callee.parameters?.[args.indexOf(operand)]?.type.name ?? '');
  return !isText || isByPointer(operand);
}

function keptByCallee(
  audited: AuditedObject,
  node: Node,
  call: CallOperation,
  operand: Operand,
): Objection | undefined {
  const leave = audited.coveredAfter(node);
  if (audited.effectsOfCall(node).stores) {
    const mayLeaveHolding = audited.item.covered.has(node) && audited.useOf(call, operand)?.onLeave !== 'borrows';
    return audited.cleanup.counters.size > 0 ? undefined : keptBy(audited, node, mayLeaveHolding ? node : leave);
  }

  // If the callee's body is not in the project, only what the function does next can show that it kept the object.
  if (!leave || isEndedFirst(audited, node)) return undefined;
  const canBeCalledBack = isByPointer(operand) || audited.lineage.some(looksLike.mClass);
  const undoing = [...audited.nodesAfter(leave)].find((later) => undoes(audited, later, node, call, canBeCalledBack));
  if (undoing)
    return doubt(
      `\`${node.site.label}\` may keep ${audited.name} until \`${undoing.site.label}\`, which a leave skips`,
    );
  return canBeCalledBack && !audited.isEndedAfter(node)
    ? doubt(`\`${node.site.label}\` may keep ${audited.name}`)
    : undefined;
}

/** Whether a later node looks like it undoes a registration: it ends the callee's object, or makes that forget ours. */
function undoes(
  audited: AuditedObject,
  later: Node,
  node: Node,
  call: CallOperation,
  canBeCalledBack: boolean,
): boolean {
  const keepers = audited.pointsTo.heldBy(call.receiver?.place, node);
  if (keepers.some((keeper) => audited.endings(keeper).includes(later)) && audited.isEndedAfter(later)) return true;
  if (later.operation.kind !== 'call') return false;

  const { receiver, callee, args, result } = later.operation;
  const isSameReceiver = receiver?.place === call.receiver?.place && callee.lineage[0] === call.callee.lineage[0];
  const isRepeat = callee.name === call.callee.name && args.every(({ constant }) => !constant);
  if (!isSameReceiver || isRepeat) return false;
  const isHandedAgain = args.some(({ place }) => audited.usage.isIt(place, later));
  const isCommand = !result && audited.usage.analysis.summaryOf(later.operation).leaves === 'never';
  return canBeCalledBack ? isHandedAgain || (isCommand && receiver !== undefined) : isHandedAgain && isCommand;
}

/** The objection to a node that stores the object, if `leave` can follow it. */
function keptBy(audited: AuditedObject, node: Node, leave: Node | undefined): Objection | undefined {
  if (!leave || isEndedFirst(audited, node)) return undefined;
  const name = node.operation.kind === 'assign' ? node.operation.target.name : keeperAt(node)?.place?.name;
  const keeper = name && name !== 'this' ? `\`${name}\`` : `what \`${node.site.label}\` has stored it in`;
  return doubt(`${keeper} would still point to ${audited.name} if ${ifLeaves(leave.site)}`);
}

function keeperAt({ operation }: Node): Operand | undefined {
  if (operation.kind === 'assign') return operation.target.whole?.object;
  return operation.kind === 'call' ? operation.receiver : undefined;
}

/**
 * Whether the object is stored in something that the function owns, and that is not used after the object's cleanup.
 */
function isEndedFirst({ pointsTo, item, usage, names }: AuditedObject, node: Node): boolean {
  const { operation } = node;
  const keeper = keeperAt(node);
  if (isAutomatic(keeper)) return !names.hasDestructor(keeper?.type?.name ?? '');
  const made = operation.kind === 'call' && !operation.receiver ? pointsTo.objectBornAt(node.site) : undefined;
  const keepers = made ? [made] : pointsTo.heldBy(keeper?.place, node);
  const isHarmless = ({ origin, items }: TrackedObject): boolean => {
    const pushes = [...items].map(({ push }) => push);
    const transfers = (usage.analysis.handovers.get(origin.site) ?? []).filter(({ how }) => how.startsWith('given'));
    const isGivenAway = transfers.some((transfer) =>
      [...item.covered].some(({ index }) => index > transfer.node.index),
    );
    // Closing one of the platform's arrays does not touch what it points to.
    const isOnlyClosed =
      origin.kind === 'handle' &&
      storesAt(usage, node) &&
      pushes.every((push) => push.operation.kind === 'push' && push.operation.cleanup === 'close');
    return isOwn({ origin }) && !isGivenAway && (isOnlyClosed || pushes.every(({ index }) => index > item.push.index));
  };
  return keepers.length > 0 && keepers.every(isHarmless);
}
