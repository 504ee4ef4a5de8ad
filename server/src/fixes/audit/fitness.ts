// Is the object in a state to be ended, at every leave that its item covers?
import { ifLeaves } from '../../diagnostics/leaves';
import { numberOf, ZERO } from '../../domain/scalars';
import { isInteger, isPointer } from '../../domain/types';
import type { Node, Place } from '../../flow/graph/graph';
import type { Field } from '../../syntax/model';
import { doubt, type Objection } from '../editing/trial';
import { needsObjectIn, storesAt } from './effects';
import { unfitLeave } from './follow';
import type { Life } from './life';
import { operandsOf } from './trace';
import { useOf, type Usage } from './usage';

/** More references than this are not told apart. */
const MAX_REFERENCES = 4;

export function* objectionsToState(life: Life): Generator<Objection | undefined> {
  for (const field of life.fields.filter(({ name }) => life.cleanup.read.has(name.name))) {
    yield unfitField(life, field);
    if (!isPointer(field.type)) yield unrestoredField(life, field.name.name);
  }
  for (const counter of life.steps.deletes ? [] : life.cleanup.counters) yield wrongCount(life, counter);
  if (life.item.mayBeNull && life.steps.methods.length > 0 && life.object.origin.kind === 'heap')
    yield doubt(`${life.name} may be null, and its cleanup calls a method of it`);
  yield pushedField(life);
  yield stillActive(life);
}

type Content = 'unset' | 'null' | 'dangling' | 'set';

function unfitField(life: Life, { name: { name: field }, type, isInitialized }: Field): Objection | undefined {
  // A field of any other type has a constructor of its own.
  if (type.pointers === 0 && !isInteger(type)) return undefined;
  const needsObject = isPointer(type) && life.cleanupBodies.some((body) => needsObjectIn(life.usages, body, field));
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
  const fresh = isInitialized ? 'set' : life.isZeroFilled ? 'null' : 'unset';
  for (const [fault, words] of faults) {
    const leave = unfitLeave<Content>(life, { fresh, given: 'set', after, isFit: (content) => content !== fault });
    if (leave) return doubt(`ending ${life.name} uses its \`${field}\`, which ${words} if ${ifLeaves(leave.site)}`);
  }
  return undefined;
}

function destroyedAt({ analysis }: Usage, { operation }: Node): Place | undefined {
  if (operation.kind === 'delete') return operation.operand.place;
  if (operation.kind !== 'call') return undefined;
  return operandsOf(operation).find((operand) => useOf(analysis, operation, operand)?.onReturn === 'destroys')?.place;
}

/** The function sets a field that the cleanup reads, and puts it back before the end. */
function unrestoredField(life: Life, field: string): Objection | undefined {
  const { usage } = life;
  const writes = usage.nodes.filter(
    (node) =>
      (node.operation.kind === 'assign' || node.operation.kind === 'adjust') &&
      usage.fieldAt(node.operation.target, node) === field,
  );
  const isRestored = writes.some((write) => {
    const leave = life.coveredAfter(write);
    return leave && writes.some((later) => later !== write && life.nodesAfter(leave).has(later));
  });
  return isRestored
    ? doubt(`ending ${life.name} uses its \`${field}\`, which the function changes again after a leave could come`)
    : undefined;
}

/** The cleanup gives up one reference, so that is how many the function must hold. Whatever stores the object takes one. */
function wrongCount(life: Life, counter: string): Objection | undefined {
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
  const leave = life.cleanup.mayEnd
    ? unfitLeave(life, { fresh: life.isZeroFilled ? 0 : NaN, given: 1, after, isFit: (held) => held === 1 })
    : undefined;
  return leave && doubt(`the function may not hold exactly one reference to ${life.name} if ${ifLeaves(leave.site)}`);
}

/** A method that leaves with a field on the cleanup stack has that destroyed before the destructor runs. */
function pushedField(life: Life): Objection | undefined {
  for (const leave of life.usage.nodes.filter((node) => life.item.covered.has(node))) {
    const methods = life.usages.closure(life.usages.inCallees(life.usage, leave));
    const pushesField = methods.some(({ analysis }) =>
      analysis.hazards.some((hazard) => hazard.kind === 'destroyed-twice' && hazard.cause === 'member'),
    );
    if (pushesField)
      return doubt(`\`${leave.site.label}\` can leave with a member of ${life.name} on the cleanup stack`);
  }
  return undefined;
}

/** Deleting an active object with a request outstanding is a panic. */
function stillActive(life: Life): Objection | undefined {
  if (!life.lineage.includes('CActive') || !life.isCleanupKnown || life.cleanup.methods.has('Cancel')) return undefined;
  const after = (usage: Usage, node: Node, isActive: boolean): boolean => {
    const { operation } = node;
    const method =
      operation.kind === 'call' && usage.isIt(operation.receiver?.place, node) ? operation.callee.name : '';
    return method === 'SetActive' || (isActive && method !== 'Cancel');
  };
  const leave = unfitLeave(life, { fresh: false, given: false, after, isFit: (isActive) => !isActive });
  return leave && doubt(`${life.name} may be active if ${ifLeaves(leave.site)}, and its destructor does not cancel it`);
}
