// A base's method may call a virtual one, and so throw whatever any override does. A caller that knows more of the
// object's class rules out the overrides of the other classes.
import type { Outcome, Thrown } from '../../domain/outcomes';
import type { CallOperation } from '../graph/graph';
import type { Step } from './step';

/** A throw that more classes than this lead to is taken to come from any. */
const MAX_CLASSES = 32;

/** The classes of which this function's object has one, if the step throws that. */
export function objectClassesAt(
  { node: { operation }, walk: { names } }: Step,
  { objectClasses }: Thrown,
): readonly string[] {
  const isOnOwnObject = operation.kind === 'call' && operation.callee.isOwnMethod;
  const isDerived = (name: string): boolean => !names.lineage(names.ownClass).names.includes(name);
  return isOnOwnObject && objectClasses?.every(isDerived) ? objectClasses : [names.ownClass.name];
}

/** Whether the outcome needs an object of a class that only shares a base with that of the call's receiver. */
export function isOfSibling(
  { walk }: Step,
  { receiver, callee: { lineage } }: CallOperation,
  outcome: Outcome,
): boolean {
  const isSibling = (needed: string): boolean => {
    if (lineage.includes(needed)) return false;
    const ofNeeded = walk.names.lineage(needed).names;
    return lineage.findIndex((name) => ofNeeded.includes(name)) > 0;
  };
  return receiver !== undefined && (classesOf(outcome)?.every(isSibling) ?? false);
}

/** Whether every object that can lead to the narrow outcome can lead to the wide one. */
export function coversClasses(wide: Outcome, narrow: Outcome): boolean {
  const classes = classesOf(wide);
  return !classes || (classesOf(narrow)?.every((each) => classes.includes(each)) ?? false);
}

export function classesOfEither(a: Outcome, b: Outcome): readonly string[] | undefined {
  if (coversClasses(a, b)) return classesOf(a);
  const either = classesOf(b) && [...new Set([a, b].flatMap((each) => classesOf(each) ?? []))].sort();
  return either && either.length <= MAX_CLASSES ? either : undefined;
}

function classesOf(outcome: Outcome): readonly string[] | undefined {
  return outcome.kind === 'throw' ? outcome.objectClasses : undefined;
}
