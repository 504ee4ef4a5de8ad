// Keeps a function's outcomes few. Every call of it follows each of them on each path, so their number sets its cost.
import { groupsOf } from '../../../../common/groups';
import { keyOf, type Cause, type Fact, type Outcome } from '../../domain/outcomes';
import { EVERY_NUMBER, includes, single, TRUE, union } from '../../domain/ranges';
import { commonBuilds } from '../../domain/summary';
import { IDENTITY, operandsOf, sourcesOf, unknown, type Term } from '../../domain/terms';
import { impliesAll, NO_CONDITIONS } from '../../syntax/build-conditions';
import type { BuildCondition } from '../../syntax/model';
import { eitherOf, factsApart } from './merge';
import { classesOfEither, coversClasses } from './object-classes';

/** Beyond this many outcomes of one type, they are told apart only by their verdict and by the case of a `switch`. */
export const MAX_ALIKE = 6;
/** Beyond this many, they are not told apart by cases either. */
const MAX_CASES = 2048;
const MAX_INVOCATIONS = 12;
/** Each invocation comes once for every path to it, so many more are looked at than are kept. */
const MAX_INVOCATIONS_COMPARED = 200;

/** Each outcome that is needed is first put in its final form by `restate`. */
export function reduced(outcomes: readonly Outcome[], restate = (outcome: Outcome): Outcome => outcome): Outcome[] {
  const isInvocation = ({ kind }: Outcome): boolean => kind === 'invocation';
  const fewest = (some: readonly Outcome[]): Outcome[] => groupsOf(some.map(restate), keyOf).flatMap(reducedAlike);
  const invocations = outcomes.filter(isInvocation).slice(0, MAX_INVOCATIONS_COMPARED);
  return [
    ...fewest(outcomes.filter((outcome) => !isInvocation(outcome))),
    ...fewest(invocations).slice(0, MAX_INVOCATIONS),
  ];
}

function reducedAlike(all: readonly Outcome[]): readonly Outcome[] {
  if (all.length === 1) return all;
  const alike = uncovered(groupsOf(uncovered(all), originOf).flatMap(mergeExactly));
  if (alike.length <= MAX_ALIKE) return alike;
  return groupsOf(alike, (outcome) => (alike.length > MAX_CASES ? '' : caseOf(outcome))).flatMap((group) =>
    group.length <= MAX_ALIKE / 2 ? group : groupsOf(group, verdictOf).map((same) => same.reduce(mergedLoosely)),
  );
}

/** Whether the term is a parameter itself, as the subject of a `switch` is. */
export function isSelector(term: Term): boolean {
  const [subject = term] = operandsOf(term, IDENTITY);
  return subject.kind === 'input';
}

/** Leaves out each outcome that tells a caller nothing beyond another one. Of two equal ones, the nearer throw stays. */
function uncovered(alike: readonly Outcome[]): readonly Outcome[] {
  if (alike.length === 1) return alike;
  const depth = (outcome: Outcome): number => (outcome.kind === 'throw' ? outcome.route.length : 0);
  const widest: Outcome[] = [];
  const covered = new Set<Outcome>();
  const ordered = [...new Set(alike)];
  for (const outcome of ordered.toSorted(
    (a, b) =>
      a.when.length - b.when.length ||
      Number(isSettled(b, 'likely')) - Number(isSettled(a, 'likely')) ||
      depth(a) - depth(b),
  )) {
    if (widest.some((wide) => covers(wide, outcome))) covered.add(outcome);
    else if (widest.length < 2 * MAX_ALIKE) widest.push(outcome);
  }
  return ordered.filter((outcome) => !covered.has(outcome));
}

/** Whether the one happens whenever the other does, and is at least as much worth a warning in any caller. */
function covers(wide: Outcome, narrow: Outcome): boolean {
  return (
    impliesAll(buildsOf(narrow), buildsOf(wide)) &&
    coversClasses(wide, narrow) &&
    wide.when.every((fact) => narrow.when.some((other) => implies(other, fact))) &&
    (isSettled(wide, 'likely') || isSettled(narrow, 'unlikely') || hasSameCause(wide, narrow))
  );
}

function buildsOf(outcome: Outcome): readonly BuildCondition[] {
  return (outcome.kind === 'throw' && outcome.builds) || NO_CONDITIONS;
}

function isSettled({ cause }: Outcome, verdict: Cause['verdict']): boolean {
  return cause.verdict === verdict && !cause.test;
}

function hasSameCause(a: Outcome, b: Outcome): boolean {
  const [first, second] = [a.cause.test, b.cause.test];
  if (a.cause.verdict !== b.cause.verdict || verdictOf(a) !== verdictOf(b)) return false;
  if (!first || !second) return first === second;
  if (!implies(first, second) || !implies(second, first)) return false;
  // Unknowns are numbered anew in each outcome, so only their sources tell them apart.
  const [own, others] = [sourcesOf([first.term]), sourcesOf([second.term])];
  return own.length === others.length && own.every(({ key }, index) => key === others[index]?.key);
}

function implies(narrow: Fact, wide: Fact): boolean {
  return narrow.term.key === wide.term.key && includes(wide.range, narrow.range);
}

/** Outcomes with the same origin are one throw, reached on several paths. */
function originOf(outcome: Outcome): string {
  const { test, verdict } = outcome.cause;
  return [outcome.kind === 'throw' && outcome.route, test?.term.key, verdict, verdictOf(outcome)].join();
}

function verdictOf(outcome: Outcome): Cause['verdict'] {
  return outcome.kind === 'throw' ? outcome.fallback : undefined;
}

/** The values that a `switch` on a parameter must find. */
function caseOf({ when }: Outcome): string {
  const selecting = when.filter(({ term, range }) => isSelector(term) && single(range) !== undefined);
  return selecting.map(({ term, range }) => `${term.key}=${String(single(range))}`).join();
}

function byKey(facts: readonly Fact[]): Map<string, Fact> {
  return new Map(facts.map((fact) => [fact.term.key, fact]));
}

function mergeExactly(outcomes: readonly Outcome[]): Outcome[] {
  const kept: Outcome[] = [];
  for (let outcome of outcomes) {
    for (;;) {
      const facts = byKey(outcome.when);
      const index = kept.findLastIndex(
        (other, at) => kept.length - at <= MAX_ALIKE && factsApart(byKey(other.when), facts) <= 1,
      );
      const [twin] = index < 0 ? [] : kept.splice(index, 1);
      if (!twin) break;
      outcome = merged(twin, outcome, twin.cause.verdict);
    }
    kept.push(outcome);
  }
  return kept;
}

/** Several checks of the arguments become one, so that callers are still judged by where they get those. */
function mergedLoosely(a: Outcome, b: Outcome): Outcome {
  const both = merged(a, b, verdictOf(a));
  const tests = [a, b].flatMap(({ cause: { test, verdict } }) => (test && !verdict ? test.term : []));
  if (both.cause.test || tests.length < 2 || verdictOf(a) !== 'likely') return both;
  return { ...both, cause: { test: { term: unknown('checks', tests), range: TRUE } } };
}

/** `verdict` stands for the two causes, if they test different things. */
function merged(a: Outcome, b: Outcome, verdict: Cause['verdict']): Outcome {
  const [first, second] = [a.cause.test, b.cause.test];
  const range = first && first.term.key === second?.term.key ? union(first.range, second.range) : undefined;
  const test = first && range && !includes(range, EVERY_NUMBER) ? { term: first.term, range } : undefined;
  const when = [...eitherOf(byKey(a.when), byKey(b.when)).values()];
  return {
    ...a,
    ...(buildsOf(a).length > 0 && { builds: commonBuilds([buildsOf(a), buildsOf(b)]) }),
    ...(!coversClasses(a, b) && { objectClasses: classesOfEither(a, b) }),
    when,
    cause: { test, verdict: test && a.cause.verdict === b.cause.verdict ? a.cause.verdict : verdict },
  };
}
