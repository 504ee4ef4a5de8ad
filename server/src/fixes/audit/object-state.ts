// Is the object in a state to be ended, at every leave that its item covers?
import { ifLeaves } from '../../diagnostics/leaves';
import { numberOf, ZERO } from '../../domain/scalars';
import { isInteger, isPointer } from '../../domain/types';
import type { Node, Place } from '../../flow/graph/graph';
import type { Field } from '../../syntax/model';
import { doubt, type Objection } from '../editing/proposal';
import type { AuditedObject } from './audited-object';
import { leaveInBadState } from './dataflow';
import { needsObjectIn, storesAt } from './effects';
import { operandsOf, useOf } from './operands';
import type { Usage } from './usage';

/** A reference count above this is treated as unknown. */
const MAX_REFERENCES = 4;

export function* objectionsToState(audited: AuditedObject): Generator<Objection | undefined> {
  for (const field of audited.fields.filter(({ name }) => audited.cleanup.read.has(name.name))) {
    yield invalidField(audited, field);
    if (!isPointer(field.type)) yield unrestoredField(audited, field.name.name);
  }
  for (const counter of audited.steps.deletes ? [] : audited.cleanup.counters) yield wrongCount(audited, counter);
  if (audited.item.mayBeNull && audited.steps.methods.length > 0 && audited.object.origin.kind === 'heap')
    yield doubt(`${audited.name} may be null, and its cleanup calls a method of it`);
  yield pushedField(audited);
  yield stillActive(audited);
}

type Content = 'unset' | 'null' | 'dangling' | 'set';

function invalidField(
  audited: AuditedObject,
  { name: { name: field }, type, isInitialized }: Field,
): Objection | undefined {
  // A field of any other type has a constructor of its own.
  if (type.pointers === 0 && !isInteger(type)) return undefined;
  const needsObject =
    isPointer(type) && audited.cleanupBodies.some((body) => needsObjectIn(audited.usages, body, field));
  const after = (usage: Usage, node: Node, content: Content): Content => {
    const { operation } = node;
    const isField = (place: Place | undefined): boolean => usage.fieldAt(place, node) === field;
    if (isField(destroyedAt(usage, node)) && content !== 'null') return 'dangling';
    if (operation.kind === 'assign' && isField(operation.target))
      return operation.value.constant?.signs === ZERO ? 'null' : 'set';
    const isFilled =
      operation.kind === 'call' &&
      operation.args.some(
        ({ place, form }, index) =>
          isField(place) && (form === 'address' || operation.callee.parameters?.[index]?.type.isReference === true),
      );
    return isFilled ? 'set' : content;
  };

  const faults: [Content, string][] = [
    ['unset', 'is not yet set'],
    ['dangling', 'has been deleted and not cleared'],
    ...(needsObject ? [['null', 'may be null'] as [Content, string]] : []),
  ];
  const fresh = isInitialized ? 'set' : audited.isZeroFilled ? 'null' : 'unset';
  for (const [fault, words] of faults) {
    const leave = leaveInBadState<Content>(audited, {
      fresh,
      given: 'set',
      after,
      isValid: (content) => content !== fault,
    });
    if (leave) return doubt(`ending ${audited.name} uses its \`${field}\`, which ${words} if ${ifLeaves(leave.site)}`);
  }
  return undefined;
}

function destroyedAt({ analysis }: Usage, { operation }: Node): Place | undefined {
  if (operation.kind === 'delete') return operation.operand.place;
  if (operation.kind !== 'call') return undefined;
  return operandsOf(operation).find((operand) => useOf(analysis, operation, operand)?.onReturn === 'destroys')?.place;
}

/**
 * Objects if the function changes a field that the cleanup reads and later restores it,
 * since a leave skips the restoring.
 */
function unrestoredField(audited: AuditedObject, field: string): Objection | undefined {
  const { usage } = audited;
  const writes = usage.nodes.filter(
    (node) =>
      (node.operation.kind === 'assign' || node.operation.kind === 'adjust') &&
      usage.fieldAt(node.operation.target, node) === field,
  );
  const isRestored = writes.some((write) => {
    const leave = audited.coveredAfter(write);
    return leave && writes.some((later) => later !== write && audited.nodesAfter(leave).has(later));
  });
  return isRestored
    ? doubt(`ending ${audited.name} uses its \`${field}\`, which the function changes again after a leave could come`)
    : undefined;
}

/** The cleanup releases one reference, so the function must hold exactly one. Storing the object uses one up. */
function wrongCount(audited: AuditedObject, counter: string): Objection | undefined {
  const after = (usage: Usage, node: Node, held: number): number => {
    const { operation } = node;
    const isCounter =
      (operation.kind === 'assign' || operation.kind === 'adjust') && usage.fieldAt(operation.target, node) === counter;
    if (!isCounter) return storesAt(usage, node) ? Math.max(held - 1, -1) : held;
    const count =
      operation.kind === 'adjust'
        ? held + (operation.by ?? NaN)
        : operation.value.constant && numberOf(operation.value.constant);
    return count !== undefined && count >= 0 && count <= MAX_REFERENCES ? count : NaN;
  };
  const leave = audited.cleanup.mayEnd
    ? leaveInBadState(audited, {
        fresh: audited.isZeroFilled ? 0 : NaN,
        given: 1,
        after,
        isValid: (held) => held === 1,
      })
    : undefined;
  return (
    leave && doubt(`the function may not hold exactly one reference to ${audited.name} if ${ifLeaves(leave.site)}`)
  );
}

/**
 * If a method leaves while a field is pushed, the cleanup stack destroys the field,
 * and then the destructor does so again.
 */
function pushedField(audited: AuditedObject): Objection | undefined {
  for (const leave of audited.usage.nodes.filter((node) => audited.item.covered.has(node))) {
    const methods = audited.usages.closure(audited.usages.inCallees(audited.usage, leave));
    const pushesField = methods.some(({ analysis }) =>
      analysis.hazards.some((hazard) => hazard.kind === 'destroyed-twice' && hazard.cause === 'member'),
    );
    if (pushesField)
      return doubt(`\`${leave.site.label}\` can leave with a member of ${audited.name} on the cleanup stack`);
  }
  return undefined;
}

/** Deleting an active object with a request outstanding is a panic. */
function stillActive(audited: AuditedObject): Objection | undefined {
  if (!audited.lineage.includes('CActive') || !audited.isCleanupKnown || audited.cleanup.methods.has('Cancel'))
    return undefined;
  const after = (usage: Usage, node: Node, isActive: boolean): boolean => {
    const { operation } = node;
    const method =
      operation.kind === 'call' && usage.isIt(operation.receiver?.place, node) ? operation.callee.name : '';
    return method === 'SetActive' || (isActive && method !== 'Cancel');
  };
  const leave = leaveInBadState(audited, { fresh: false, given: false, after, isValid: (isActive) => !isActive });
  return (
    leave && doubt(`${audited.name} may be active if ${ifLeaves(leave.site)}, and its destructor does not cancel it`)
  );
}
