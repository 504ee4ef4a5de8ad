// Can the object be reached by a way that the audit does not follow?
import { isHandle, isInteger } from '../../domain/types';
import { catcherOfLeave, nodesOfKind, type Node, type Site } from '../../flow/graph/graph';
import { isOwn } from '../../flow/interpret/state';
import { isDescriptor, isTextView } from '../../platform/known-types';
import { holds } from '../../syntax/walk';
import { doubt, type Objection } from '../editing/proposal';
import type { AuditedObject } from './audited-object';
import { isAutomatic, isByPointer, operandsOf } from './operands';

export function* objectionsToAliases(audited: AuditedObject): Generator<Objection | undefined> {
  for (const node of audited.usage.nodes) {
    yield escaped(audited, node);
    yield carried(audited, node);
    yield copied(audited, node);
  }
  yield viewed(audited);
  yield caught(audited);
}

function escaped(audited: AuditedObject, node: Node): Objection | undefined {
  const { operation } = node;
  const escapes =
    operation.kind === 'escape' &&
    isByPointer(operation.operand) &&
    audited.usage.isIt(operation.operand.place, node) &&
    audited.coveredAfter(node);
  return escapes ? doubt(`${audited.name} goes where it cannot be followed, and may be ended from there`) : undefined;
}

/** Objects if a local object, such as a `TCallBack`, carries a pointer to it into a call that may end it. */
function carried(audited: AuditedObject, node: Node): Objection | undefined {
  const { usage, item, lineage } = audited;
  const { operation } = node;
  if (isDescriptor(lineage[0] ?? '')) return undefined;
  const [container, contents] =
    operation.kind === 'assign'
      ? [operation.target.whole?.object, [operation.value]]
      : operation.kind === 'call'
        ? [operation.receiver, operation.args]
        : [];
  const place = container?.place;
  if (!place || !isAutomatic(container) || !contents?.some((each) => isByPointer(each) && usage.isIt(each.place, node)))
    return undefined;
  const call = [...audited.nodesAfter(node)].find(
    (later) =>
      later.operation.kind === 'call' &&
      operandsOf(later.operation).some((operand) => operand.place === place) &&
      (item.covered.has(later) || later.operation.callee.definitions.length === 0),
  );
  return call && doubt(`\`${call.site.label}\` can reach ${audited.name} through \`${place.name}\`, and may end it`);
}

/**
 * Objects if a handle is copied.
 * The cleanup item holds the address of one variable, and cannot see what becomes of the copy.
 */
function copied({ usage, name }: AuditedObject, node: Node): Objection | undefined {
  if (node.operation.kind !== 'assign') return undefined;
  const { target, value } = node.operation;
  const isCopy =
    target.kind === 'local' &&
    isHandle(target.type) &&
    target.type?.isReference === false &&
    value.place?.kind === 'local' &&
    usage.isIt(value.place, node);
  return isCopy ? doubt(`\`${target.name}\` is a copy of ${name}, and the two may come to differ`) : undefined;
}

/** Objects if a `TPtrC` that outlives the function is set to point at the object's text. */
function viewed(audited: AuditedObject): Objection | undefined {
  const { nodes, analysis } = audited.usage;
  const statements = new Set(nodes.map(({ site }) => site.statement));
  const view = nodesOfKind(analysis.graph, 'call').find((node) => {
    const { callee, receiver } = node.operation;
    const setsView = callee.name === 'Set' && isTextView(receiver?.type?.name ?? '') && !isAutomatic(receiver);
    return setsView && statements.has(node.site.statement) && audited.coveredAfter(node);
  })?.operation.receiver;
  return view && doubt(`\`${view.place?.name ?? 'TPtrC'}\` would still point into ${audited.name}`);
}

/**
 * Objects if a `catch` stops the leave. The cleanup has run by then, but the code goes on as if the object were there.
 */
function caught(audited: AuditedObject): Objection | undefined {
  const { push, pops } = audited.item;
  const isCaught = [...audited.nodesAfter(push)].some((node) => {
    const catcher = catcherOfLeave(node);
    if (catcher?.kind !== 'try' || catcher === catcherOfLeave(push)) return false;
    const after = audited.nodesAfter(node);
    return [...pops].some((pop) => after.has(pop));
  });
  return isCaught ? doubt(`a leave would end ${audited.name} before the \`catch\` that stops it`) : undefined;
}

/** The fix ends the object just before an exit, so this objects if the returned value may point into it. */
export function objectionToResult({ usage, pointsTo, name }: AuditedObject, exit: Site): Objection | undefined {
  const { statement } = exit;
  const value = statement?.kind === 'return' ? statement.value : undefined;
  if (!value) return undefined;
  const returns = nodesOfKind(usage.analysis.graph, 'return').filter(({ site }) => site.statement === statement);
  const source = usage.analysis.graph.locals.find(
    (place) =>
      place.kind !== 'parameter' &&
      (place.type?.isReference === true || !isInteger(place.type)) &&
      holds(value, (part) => part.kind === 'name' && part.name === place.name) &&
      !returns.some((node) => pointsTo.heldBy(place, node).some(isOwn)),
  );
  return source && doubt(`the function returns what is in \`${source.name}\`, which may point into ${name}`);
}
