// The ways in which a call can end, each with the condition under which it does. The conditions are on the function's
// inputs, so a caller's values settle them or pass them on to its own callers, like Pulse's latent issues.
import type { BuildCondition, Type } from '../syntax/model';
import type { Range } from './ranges';
import { hashOf, type Term } from './terms';

/** The value of a term is in a range. */
export interface Fact {
  readonly term: Term;
  readonly range: Range;
}

/** Whether a throw is worth a warning. It is `invalid` if it needs a value that its enumeration does not have. */
export type Verdict = 'likely' | 'unlikely' | 'invalid';

/** Why control takes a path. With neither field, nothing in the function decides that. */
export interface Cause {
  /** The last test on the way. */
  readonly test?: Fact;
  /** Absent if it depends on where the callers get the tested values. */
  readonly verdict?: Verdict;
}

interface Conditional {
  readonly when: readonly Fact[];
  readonly cause: Cause;
}

export interface Thrown extends Conditional {
  readonly kind: 'throw';
  readonly type: string;
  /** Which of the function's throws it is, then which of that callee's, and so on down to the origin. */
  readonly route: readonly number[];
  /** As far as this function can tell, it only guards a precondition or an invariant. */
  readonly isPrecondition?: boolean;
  /** The `#if` branches that it lies in, or that a call on its way does. */
  readonly builds?: readonly BuildCondition[];
  /** The function's object must have one of these classes, since the throw comes from their methods. */
  readonly objectClasses?: readonly string[];
  /** The verdict that stands for its test, if a summary has to give that up. */
  readonly fallback?: Verdict;
}

/** What no exception may cross. */
export type BorderKind = 'noexcept' | 'thread' | 'coroutine';

/** A handler that an exception has passed, or that has caught it and thrown it again. */
export interface Filter {
  readonly type?: Type;
  readonly matches: boolean;
}

/** A call of something that the function was given. Only a caller knows what that throws. */
export interface Invocation extends Conditional {
  readonly kind: 'invocation';
  readonly target: Term;
  readonly args: readonly Term[];
  readonly filters: readonly Filter[];
  /** What the target throws does not come back, but ends the program at this border. */
  readonly border?: BorderKind;
}

export interface Leave extends Conditional {
  readonly kind: 'leave';
}

export type Outcome = Thrown | Invocation | Leave;

/** A value that is put in a field of an object. */
export interface Write {
  readonly object: Term;
  readonly name: string;
  readonly value: Term;
}

export interface Return extends Conditional {
  readonly value: Term;
  readonly writes: readonly Write[];
}

export interface Behaviour {
  /** Those of a `noexcept` function are here too, though they never reach a caller. */
  readonly outcomes: readonly Outcome[];
  readonly isNoexcept: boolean;
  /** Absent if the values were not followed. */
  readonly returns?: readonly Return[];
  /** It never returns, and not because it serves in a loop for ever. */
  readonly onlyThrows?: boolean;
  /** It runs code that is not in the project, which may throw anything and change anything. */
  readonly callsUnknown: boolean;
  /** Its result passes on what the world has answered, as that of a wrapper round `write` does. */
  readonly givesAnswer: boolean;
}

export function callable(parameters: readonly Term[], outcomes: readonly Outcome[]): Term {
  const meaning = outcomes.map((outcome) => [keyOf(outcome), ...outcome.when.map(keyOfFact)].join());
  return { kind: 'callable', key: `callable${hashOf(meaning.join())}`, parameters, outcomes };
}

/** Outcomes with the same key differ only in their conditions and causes. */
export function keyOf(outcome: Outcome): string {
  if (outcome.kind !== 'invocation') return outcome.kind === 'throw' ? outcome.type : '';
  const filters = outcome.filters.map(({ type, matches }) => `${matches ? '+' : '-'}${type?.name ?? ''}`);
  return [outcome.target.key, ...outcome.args.map(({ key }) => key), ...filters, outcome.border].join();
}

export function keyOfFact({ term, range }: Fact): string {
  return `${term.key}:${range.join(' ')}`;
}

/** Changes every term of an outcome. */
export function mapTerms<T extends Outcome>(outcome: T, change: (term: Term) => Term): T {
  const fact = ({ term, range }: Fact): Fact => ({ term: change(term), range });
  const { when, cause } = outcome;
  return {
    ...outcome,
    when: when.map(fact),
    cause: cause.test ? { ...cause, test: fact(cause.test) } : cause,
    ...(outcome.kind === 'invocation' && { target: change(outcome.target), args: outcome.args.map(change) }),
  };
}

/** The types of the exceptions that reach a caller. */
export function escapingTypes({ outcomes, isNoexcept }: Behaviour): string[] {
  const types = isNoexcept ? [] : outcomes.flatMap((outcome) => (outcome.kind === 'throw' ? outcome.type : []));
  return [...new Set(types)].sort();
}
