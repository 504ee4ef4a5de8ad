// A callable that an object keeps, as a pool of threads or a scope guard does, is called by some other method.
import type { Behaviour, Outcome } from '../../domain/outcomes';
import { isConstant, isParameter, sourcesOf, THIS, type Term } from '../../domain/terms';
import type { Throw } from '../graph/exceptions';
import type { CallOperation, Place } from '../graph/graph';
import type { Kept } from './outcome-log';
import type { Step } from './step';
import type { Substitution } from './substitution';

/** Notes the callables that a call puts in the fields of its object, or of the object that it returns. */
export function noteKeptByCall(
  step: Step,
  { callee, receiver }: CallOperation,
  { returns = [] }: Behaviour,
  into: Substitution,
): void {
  for (const { value: result, writes } of returns) {
    for (const { object, name, value } of writes) {
      const isResult = object.key === result.key;
      const className = isResult ? callee.returns?.name : callee.lineage[0];
      const field = isResult || object.key === THIS.key ? name : ownFieldsOf(object)[0];
      if (!className || !field) continue;
      const values = sourcesOf([value]).filter(isParameter).map(into.term);
      noteKept(step, className, [field], values);
      if (!isResult) noteKeptInMember(step, receiver?.place, values, field);
    }
  }
}

/** Notes the callables that are put in a member of some object, or in an element or a field of one. */
export function noteKeptInMember(
  step: Step,
  place: Place | undefined,
  values: readonly Term[],
  ...inner: string[]
): void {
  if (place?.kind === 'member') return noteKept(step, step.walk.names.ownClass.name, [place.name, ...inner], values);
  if (!place?.whole) return;
  const { object, field } = place.whole;
  if (field !== undefined && object.type && object.place?.kind !== 'member')
    return noteKept(step, object.type.name, [field, ...inner], values);
  noteKeptInMember(step, object.place, values, ...(field === undefined ? [] : [field, ...inner]));
}

export function noteKept(
  { walk: { log }, node }: Step,
  className: string,
  fields: readonly string[],
  values: readonly Term[],
): void {
  const throws = outcomesOfCalling(values).flatMap((outcome): Throw | [] => {
    const origin = log.origins.get(outcome);
    if (outcome.kind !== 'throw' || !origin) return [];
    if ('node' in origin) return origin.isUnlikely ? [] : origin;
    const { type, route, isPrecondition = false } = outcome;
    return isPrecondition ? [] : { node, type, route, thrower: origin, isUnlikely: false, isPrecondition };
  });
  const isInField = (kept: Kept): boolean => kept.className === className && kept.fields.join() === fields.join();
  // A function that clears the field again has lent the callable only for a while.
  if (node.operation.kind === 'assign' && values.every(isConstant))
    log.kept = log.kept.filter((kept) => !isInField(kept));
  if (throws.length > 0 && !log.kept.some((kept) => kept.node === node && isInField(kept)))
    log.kept.push({ node, className, fields, throws });
}

/** The result of `std::bind` or `std::async` has the outcomes of what it was made from. */
function outcomesOfCalling(values: readonly Term[]): Outcome[] {
  return sourcesOf(values)
    .flatMap((source) => (source.kind === 'callable' ? source.outcomes : []))
    .flatMap((outcome) =>
      outcome.kind === 'invocation' && outcome.filters.length === 0 && !outcome.border
        ? outcomesOfCalling([outcome.target])
        : outcome,
    );
}

/** The fields that lead from `this` to a term. None if it lies elsewhere. */
export function ownFieldsOf(term: Term): string[] {
  if (term.kind !== 'field') return [];
  const outer = ownFieldsOf(term.of);
  return outer.length > 0 || term.of.key === THIS.key ? [...outer, term.name] : [];
}
