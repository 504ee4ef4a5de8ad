// Each round of a recursion can add a condition, as `n == 1`, then `n == 2`. Widening gives those up, so that it ends.
import { isDeepStrictEqual } from 'node:util';
import { escapingTypes, keyOfFact, type Outcome, type Thrown } from '../../domain/outcomes';
import type { Summary } from '../../domain/summary';
import { isParameter, splitOffset } from '../../domain/terms';
import { impliesAll } from '../../syntax/build-conditions';
import { coversClasses } from '../outcomes/object-classes';

/** Keeps all that the previous summary could throw, and adds what is new with at most the conditions that were there. */
export function widened(previous: Summary, next: Summary, keepsConditions: boolean): Summary {
  const [old, fresh] = [previous.behaviour, next.behaviour];
  if (!old || !fresh) return next;
  const outcomes = [...old.outcomes];
  const known = new Set(
    outcomes.flatMap(({ when, cause }) => [...when, ...(cause.test ? [cause.test] : [])].map(keyOfFact)),
  );
  for (const outcome of fresh.outcomes) {
    if (outcome.kind !== 'throw') continue;
    const { when, cause } = outcome;
    const isOld = !cause.test || known.has(keyOfFact(cause.test));
    const fallback = !isOld && keepsConditions && isCountedTowards(outcome) ? 'likely' : outcome.fallback;
    const general: Thrown = {
      ...outcome,
      fallback,
      builds: undefined,
      objectClasses: undefined,
      when: keepsConditions ? when.filter((fact) => known.has(keyOfFact(fact))) : [],
      cause: isOld ? cause : { verdict: fallback },
    };
    if (!outcomes.some((other) => covers(other, outcome) || covers(other, general))) outcomes.push(general);
  }
  const returns = isDeepStrictEqual(old.returns, fresh.returns) ? old.returns : undefined;
  const behaviour = {
    ...old,
    outcomes,
    returns,
    callsUnknown: old.callsUnknown || fresh.callsUnknown,
    givesAnswer: old.givesAnswer || fresh.givesAnswer,
  };
  const leavesIf = isDeepStrictEqual(previous.leavesIf, next.leavesIf) ? next.leavesIf : undefined;
  return { ...next, behaviour, throws: escapingTypes(behaviour), leavesIf };
}

/** Whether each round brings a parameter a step nearer to the throw. Then it is no precondition that a caller could meet. */
function isCountedTowards({ cause: { test, verdict } }: Thrown): boolean {
  const [base, offset] = test && !verdict ? splitOffset(test.term) : [];
  return base !== undefined && isParameter(base) && offset !== 0;
}

function covers(wide: Outcome, narrow: Thrown): boolean {
  if (
    wide.kind !== 'throw' ||
    wide.type !== narrow.type ||
    !coversClasses(wide, narrow) ||
    (wide.fallback !== 'likely' && narrow.fallback === 'likely')
  )
    return false;
  const facts = new Set(narrow.when.map(keyOfFact));
  const isInItsBuilds = impliesAll(narrow.builds ?? [], wide.builds ?? []);
  return isInItsBuilds && wide.when.every((fact) => facts.has(keyOfFact(fact)));
}
