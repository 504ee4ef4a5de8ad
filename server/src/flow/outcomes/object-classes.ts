// A base's method may call a virtual one, and so throw whatever any override does. A caller that knows more of the
// object's class rules out the overrides of the other classes.
import type { Outcome, Thrown } from '../../domain/outcomes';
import type { CallOperation } from '../graph/graph';
import type { Step } from './step';

/** The class that this function's object has, if the step throws that. */
export function objectClassAt({ node: { operation }, walk: { names } }: Step, { objectClass }: Thrown): string {
  const isOnOwnObject = operation.kind === 'call' && operation.callee.isOwnMethod;
  const isDerived = objectClass && isOnOwnObject && !names.lineage(names.ownClass).names.includes(objectClass);
  return isDerived ? objectClass : names.ownClass.name;
}

/** Whether the outcome needs an object of a class that only shares a base with that of the call's receiver. */
export function isOfSibling(
  { walk }: Step,
  { receiver, callee: { lineage } }: CallOperation,
  outcome: Outcome,
): boolean {
  const needed = receiver && outcome.kind === 'throw' ? outcome.objectClass : undefined;
  if (!needed || lineage.includes(needed)) return false;
  const ofNeeded = walk.names.lineage(needed).names;
  return lineage.findIndex((name) => ofNeeded.includes(name)) > 0;
}
