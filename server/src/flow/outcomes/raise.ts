// Where a throw goes, and a call of something that may throw.
import { remember } from '../../../../common/remember';
import {
  type BorderKind,
  type Cause,
  type Fact,
  type Filter,
  type Invocation,
  type Outcome,
  type Thrown,
} from '../../domain/outcomes';
import { complement, FALSE, NOT_NEGATIVE, TRUE } from '../../domain/ranges';
import { inputBehind, isParameter, sourcesOf, type Term } from '../../domain/terms';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import type { Callee } from '../../semantics/names';
import { contradict, joined, NO_CONDITIONS } from '../../syntax/build-conditions';
import type { Throw } from '../graph/exceptions';
import { catcherOfLeave, type Barrier, type Catch, type Place } from '../graph/graph';
import { stopOf, type Stop } from '../graph/handlers';
import {
  causeInCaller,
  isAlwaysUnlikely,
  isLikely,
  isLikelyForAnyCaller,
  isOfReliableCall,
  LIKELY,
  UNLIKELY,
  withEnumeratorsRuledOut,
} from './causes';
import { passes } from './filters';
import { objectClassesAt } from './object-classes';
import type { Path } from './path';
import { made, type Step } from './step';
import { Substitution } from './substitution';
import { noteUnjoined } from './threads';

/** A call is followed through this many callables. A lambda that is given itself would never end. */
const MAX_CALLABLES = 5;
/** A callable that makes more calls than this counts as several, since the ways through them multiply. */
const USUAL_CALLS = 4;

/** How the outcomes of a call come out of it. */
export interface Passage {
  readonly filters?: readonly Filter[];
  readonly border?: BorderKind;
  /** The call does nothing but throw, so it is as plain to see as a `throw`. */
  readonly isExplicit?: boolean;
  /** The callee can do nothing but throw, whether or not it is declared so. */
  readonly onlyThrows?: boolean;
  /** Whether this call's values allow the callee to return. */
  readonly mayReturn?: () => boolean;
  /** Whether what it throws of a type never counts. */
  readonly isExempt?: (type: string) => boolean;
  /** Whether a tested term is a constant that is written in the call. */
  readonly isWrittenOut?: (term: Term) => boolean;
  /** How many callables have passed the call on. */
  readonly depth?: number;
  /** Applies what the callee may have changed before it threw. */
  readonly unwound?: (step: Step) => void;
}

/** Follows each outcome of a call that this path's values allow. */
export function raiseAll(step: Step, outcomes: readonly Outcome[], into: Substitution, passage: Passage): void {
  const suppositions = new Map<readonly Fact[] | undefined, { path: Path; when: Fact[] } | undefined>();
  const calls = outcomes.filter(({ kind }) => kind === 'invocation').length;
  const depth = (passage.depth ?? 0) + Math.max(Math.log(calls) / Math.log(USUAL_CALLS), 1);
  for (const outcome of outcomes) {
    if (outcome.kind === 'leave') continue;
    // Many outcomes share their conditions, and most have none.
    const supposed = remember(suppositions, outcome.when.length > 0 ? outcome.when : undefined, (facts = []) => {
      const met = step.path.supposing(facts.map(into.fact));
      return met && { path: met, when: met.conditions };
    });
    if (!supposed) continue;
    const { path, when } = supposed;
    const cause = withEnumeratorsRuledOut(path, causeOfCall(step, outcome.cause, into, passage), step.walk.names);
    const origin = step.walk.log.origins.get(outcome);
    if (outcome.kind === 'throw') {
      raise({ ...step, path }, { ...outcome, when, cause }, passage, origin);
    } else {
      const calling = path.clone();
      if (cause.test) calling.assume(cause.test, cause);
      const filters = [...outcome.filters, ...(outcome.border ? [] : (passage.filters ?? []))];
      const onward = {
        filters,
        border: outcome.border ?? passage.border,
        unwound: passage.unwound,
        depth,
      };
      invoke({ ...step, path: calling }, into.term(outcome.target), outcome.args.map(into.term), onward);
    }
  }
}

function causeOfCall({ path }: Step, { test, verdict }: Cause, into: Substitution, passage: Passage): Cause {
  // A function that only throws may test `errno` to choose a type, but its caller's test is why it throws.
  if (passage.onlyThrows && isOfReliableCall(path.cause)) return path.cause;
  if (!test) return causeInCaller(path, { verdict }, false);
  const own = into.fact(test);
  // A text that is written in the call would be refused on every run, so only a call that must throw is believed to.
  const isOfLiteral = sourcesOf([test.term]).some((each) => isParameter(each) && into.term(each).kind === 'text');
  const isProven = verdict === 'likely' && path.shows(own);
  if (isOfLiteral && !isProven && passage.mayReturn?.()) return UNLIKELY;
  // A callable may have got its value long ago, so the path's latest test says nothing of that.
  const isWrittenOut = isOfLiteral || test.term.kind === 'number' || passage.isWrittenOut?.(test.term) === true;
  return causeInCaller(path, { test: own, verdict }, isWrittenOut);
}

/** Throws from this step. */
export function throwHere(step: Step, type: string, cause: Cause, passage: Passage = {}): void {
  raise(step, { kind: 'throw', type, when: step.path.conditions, cause, route: [] }, passage);
}

/** Throws from this step if a fact can hold, and returns false if it must. Afterwards the path knows that it does not. */
export function throwIf(step: Step, type: string, test: Fact, otherwise: Fact, verdict?: Cause['verdict']): boolean {
  const path = step.path.supposing([test]);
  if (path) throwHere({ ...step, path }, type, causeInCaller(step.path, { test, verdict }, true));
  return step.path.assume(otherwise);
}

/** `thrown` holds the conditions of the step's path. */
function raise(step: Step, thrown: Thrown, passage: Passage, origin?: Throw | Callee): void {
  const { walk, node, path } = step;
  const { names, log } = walk;
  const { type, route, builds = NO_CONDITIONS } = thrown;
  if (!passes(passage.filters ?? [], type, names) || contradict(node.site.builds, builds)) return;

  const isOfFirstUse = !passage.isExplicit && walk.firstUses.some((guard) => node.site.guards.includes(guard));
  const isExempt =
    node.site.ignoresThrows || isOfFirstUse || isAlwaysUnlikely(type, names) || passage.isExempt?.(type) === true;
  const cause = isExempt ? UNLIKELY : thrown.cause;
  const isPrecondition = !isLikely({ ...thrown, cause }, names);
  const [original, thrower] = origin && 'node' in origin ? [origin] : [undefined, origin];
  // What a function throws itself, it has no right to take for impossible, unless that needs a reliable call to fail.
  const isOwn = original
    ? !original.isUnlikely
    : passage.isExplicit === true && !isExempt && cause.verdict !== 'invalid';
  const stop = passage.border ? borderInCallee(step, passage.border) : stopOf(node.barrier, type, names);
  const isUnlikely = isPrecondition && (!isOwn || (isOfReliableCall(cause) && !names.countsBadAlloc));
  const empty = isUnlikely ? undefined : emptyPlaces(path);
  const index = log.addThrow({
    node,
    type,
    stop,
    original,
    thrower,
    route,
    isUnlikely,
    isPrecondition,
    empty,
  });
  const noted = log.throws[index] as Throw;
  if (!isUnlikely && !passage.border) noteUnjoined(step, noted);

  const fallback = isLikelyForAnyCaller({ ...thrown, cause }, names) ? 'likely' : 'unlikely';
  const outcome: Thrown = {
    ...thrown,
    cause,
    isPrecondition,
    fallback,
    objectClasses: objectClassesAt(step, thrown),
    builds: joined(builds, node.site.builds),
  };
  log.origins.set(outcome, noted);
  remember(log.conditions, noted, () => []).push(outcome.when);
  if (stop?.catch) enterHandler(step, stop.catch, passage, outcome);
  else if (stop) keepForLambda(step, stop.barrier, outcome);
  else if (!isOfOptionalBuild(step)) log.escaping.push({ ...outcome, route: [index, ...route] });
}

function emptyPlaces(path: Path): Place[] {
  const isEmpty = ([{ type }, term]: [Place, Term]): boolean =>
    path.shows({ term, range: isPointer(type) ? FALSE : complement(NOT_NEGATIVE) });
  return [...path.values].filter(isEmpty).map(([place]) => place);
}

function borderInCallee({ node: { site } }: Step, border: BorderKind): Stop {
  return { barrier: { kind: 'border', border, site, depth: Infinity, isInCallee: true } };
}

/**
 * Callers are not told of a throw that exists only if a build option is turned on. A compiler's own macro, such as
 * `_WIN32`, does not count as an option.
 */
function isOfOptionalBuild({ node }: Step): boolean {
  return node.site.builds.some(({ test, holds }) => holds && looksLike.buildOption(test));
}

function keepForLambda({ walk }: Step, barrier: Barrier, outcome: Outcome): void {
  if (barrier.kind === 'border' && barrier.border === 'callback' && barrier.lambda)
    remember(walk.log.ofLambdas, barrier.lambda, () => []).push(outcome);
}

/** With no outcome, the handler is entered for an exception that we know nothing of. */
function enterHandler(step: Step, { handler, landing }: Catch, { unwound }: Passage, outcome?: Outcome): void {
  const path = step.path.clone();
  const { test, verdict } = outcome?.kind === 'throw' ? outcome.cause : LIKELY;
  // Whatever the handler throws has the cause of what it caught, until it tests something itself.
  const isNew = test && !path.shows(test);
  if (test && !isNew && path.facts.has(test.term.key)) path.assume(test, { verdict });
  else if (test ?? verdict)
    path.assume({ term: made(step, 'caught', test ? [test.term] : []), range: TRUE }, { verdict });
  path.caught = [...path.caught.filter((each) => each.handler !== handler), ...(outcome ? [{ handler, outcome }] : [])];
  unwound?.({ ...step, path });
  step.walk.resume(path, landing);
}

/** Code that is not in the project may throw anything, so every handler around it may run. */
export function mayThrowAnything(step: Step, passage: Passage): void {
  for (let barrier = step.node.barrier; barrier?.kind === 'try'; barrier = barrier.outer) {
    for (const clause of barrier.catches) enterHandler(step, clause, passage);
    if (barrier.catches.some(({ type }) => !type)) return;
  }
}

/** Calls a value. Whatever callables it may hold are run, and the call of whatever inputs it may hold is passed on. */
export function invoke(step: Step, target: Term, args: readonly Term[], passage: Passage = {}): void {
  if ((passage.depth ?? 0) > MAX_CALLABLES) return;
  for (const source of sourcesOf([target])) {
    if (source.kind === 'callable') {
      const given = new Map(source.parameters.map(({ key }, index) => [key, args[index] ?? made(step, key)]));
      raiseAll(step, source.outcomes, new Substitution(step.path, ({ key }) => given.get(key)), passage);
    } else if (inputBehind(source)) {
      passOn(step, source, args, passage);
    }
  }
}

function passOn(step: Step, target: Term, args: readonly Term[], passage: Passage): void {
  const { path, node, walk } = step;
  const { filters = [], border } = passage;
  const when = path.conditions;
  let invocation: Invocation = { kind: 'invocation', target, args, filters, border, when, cause: path.cause };
  const filtered = (filter: Filter): Invocation => ({ ...invocation, filters: [...invocation.filters, filter] });
  for (let barrier = border ? undefined : node.barrier; barrier; barrier = barrier.outer) {
    if (barrier.kind === 'trap') return;
    if (barrier.kind === 'border') {
      if (barrier.border === 'callback') return keepForLambda(step, barrier, invocation);
      return void walk.log.escaping.push({ ...invocation, border: barrier.border });
    }
    for (const clause of barrier.catches) {
      enterHandler(step, clause, passage, filtered({ type: clause.type, matches: true }));
      if (!clause.type) return;
      invocation = filtered({ type: clause.type, matches: false });
    }
  }
  walk.log.escaping.push({ ...invocation, border: border ?? (walk.names.isNoexcept ? 'noexcept' : undefined) });
}

/** Notes that the step leaves if the facts hold. */
export function leaveIf({ walk, node, path }: Step, facts: readonly Fact[]): void {
  const leaving = path.supposing(facts);
  if (!leaving) return;
  walk.log.leaving.add(node);
  if (!catcherOfLeave(node)) walk.log.escaping.push({ kind: 'leave', when: leaving.conditions, cause: {} });
}
