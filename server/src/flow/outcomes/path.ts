import type { Cause, Fact, Outcome, Verdict, Write } from '../../domain/outcomes';
import {
  complement,
  DIGITS,
  EVERY_NUMBER,
  FALSE,
  HEX_DIGITS,
  includes,
  intersection,
  negated,
  only,
  overlaps,
  shifted,
  TRUE,
  union,
  type Range,
} from '../../domain/ranges';
import {
  field,
  hashOf,
  NOT,
  number,
  operandsOf,
  operation,
  readFrom,
  splitOffset,
  unknown,
  type Term,
} from '../../domain/terms';
import type { Handler } from '../../syntax/model';
import type { Place } from '../graph/graph';
import { intrinsicRange } from './intrinsic';

/** The field that stands for all those of an object that have not been written since it last changed. */
export const CONTENTS = '*';
/** A path forgets its oldest facts beyond this many, so that a fork costs no more in a long function. */
const MAX_FACTS = 24;

/** The operators that only tell whether their operand is in a range. */
const PREDICATES = new Map([
  [NOT, FALSE],
  ['isdigit', DIGITS],
  ['isxdigit', HEX_DIGITS],
]);

export interface Known extends Fact {
  /** It comes from a test that chose this path, and not from a call's having returned. */
  readonly isTested: boolean;
  readonly verdict?: Verdict;
  /** No test shows it: it follows from a type, or from a call's not having thrown. */
  readonly isIncidental?: boolean;
}

/** An exception that a handler is handling. */
export interface Caught {
  readonly handler: Handler;
  readonly outcome: Outcome;
}

/** What is known of values at one point of one path. */
export class Path {
  constructor(
    /** The parameters and the local variables. */
    readonly values = new Map<Place, Term>(),
    /** The fields that have been written, oldest first. */
    readonly memory = new Map<string, Write>(),
    /** By the keys of their terms, oldest first. */
    readonly facts = new Map<string, Known>(),
    public caught: readonly Caught[] = [],
  ) {}

  clone(): Path {
    return new Path(new Map(this.values), new Map(this.memory), new Map(this.facts), this.caught);
  }

  /** This path with more facts, if they can hold. It shares what it can with this one, and must not be changed. */
  supposing(facts: readonly Fact[]): Path | undefined {
    if (facts.length === 0) return this;
    const supposed = new Path(this.values, this.memory, new Map(this.facts), this.caught);
    return facts.every((fact) => supposed.assume(fact)) && supposed.isConsistent ? supposed : undefined;
  }

  /** The facts that lead here. That an earlier call has not thrown is left out, since it rarely settles anything. */
  get conditions(): Fact[] {
    return [...this.facts.values()].filter(({ isIncidental }) => !isIncidental);
  }

  get cause(): Cause {
    let latest: Known | undefined;
    for (const fact of this.facts.values()) if (fact.isTested) latest = fact;
    return latest ? { test: { term: latest.term, range: latest.range }, verdict: latest.verdict } : {};
  }

  /** The facts still hold, but none of them is why the code that follows runs. */
  forgetCause(): void {
    for (const [key, fact] of this.facts) if (fact.isTested) this.facts.set(key, { ...fact, isTested: false });
  }

  rangeOf(term: Term): Range {
    if (term.kind === 'number') return only(term.value);
    if (term.kind === 'operation') {
      const [base = term, offset] = splitOffset(term);
      if (offset !== 0) return shifted(this.rangeOf(base), offset);
      const opposite = reversed(term);
      if (opposite) return negated(this.rangeOf(opposite));
    }
    const intrinsic = intrinsicRange(term, (operand) => this.rangeOf(operand));
    return intersection(this.facts.get(term.key)?.range ?? EVERY_NUMBER, intrinsic);
  }

  shows({ term, range }: Fact): boolean {
    return includes(range, this.rangeOf(term));
  }

  /** Adds a fact, and returns false if it cannot hold. `test` is given if the fact is what chooses the path. */
  assume(fact: Fact, test?: { readonly verdict?: Verdict }): boolean {
    const { term, range: wanted } = normalized(fact);
    const before = this.rangeOf(term);
    if (!overlaps(before, wanted)) return false;
    if (term.kind === 'number') return true;
    const earlier = this.facts.get(term.key);
    if (!earlier && includes(wanted, before)) return true;

    if (test) this.facts.delete(term.key);
    const { isTested = false, verdict } = test ? { isTested: true, ...test } : (earlier ?? {});
    this.facts.set(term.key, { term, range: intersection(earlier?.range ?? EVERY_NUMBER, wanted), isTested, verdict });
    for (const oldest of this.facts.keys()) {
      if (this.facts.size <= MAX_FACTS) break;
      this.facts.delete(oldest);
    }
    return true;
  }

  /** Adds a fact that is no condition of getting here. */
  note(fact: Fact): boolean {
    const { key } = normalized(fact).term;
    const isNew = !this.facts.has(key);
    if (!this.assume(fact)) return false;
    const added = isNew && this.facts.get(key);
    if (added) this.facts.set(key, { ...added, isIncidental: true });
    return true;
  }

  read(object: Term, name: string): Term {
    const written = this.memory.size > 0 ? this.memory.get(`${object.key}.${name}`) : undefined;
    return written?.value ?? (name === CONTENTS ? object : field(this.read(object, CONTENTS), name));
  }

  write(object: Term, name: string, value: Term): void {
    if (name === CONTENTS) for (const [key] of this.writesUnder(object)) this.memory.delete(key);
    const key = `${object.key}.${name}`;
    this.memory.delete(key);
    this.memory.set(key, { object, name, value });
  }

  /** A term for all that an object holds now. It has another key after any part of the object has been written. */
  stateOf(object: Term): Term {
    if (this.memory.size === 0 || object.kind === 'number') return object;
    const writes = this.writesUnder(object);
    const contents = this.read(object, CONTENTS);
    if (writes.every(([, { value }]) => value === contents)) return contents;
    return unknown(`@${hashOf(writes.map(([key, { value }]) => key + value.key).join())}`, readFrom([contents]));
  }

  writesUnder({ key }: Term): [string, Write][] {
    const writes: [string, Write][] = [];
    this.memory.forEach((write, location) => {
      if (location[key.length] === '.' && location.startsWith(key)) writes.push([location, write]);
    });
    return writes;
  }

  /** A fact about an operand may have come after one about the operation, and contradict it. */
  private get isConsistent(): boolean {
    for (const { term } of this.facts.values())
      if (term.kind === 'operation' && this.rangeOf(term).length === 0) return false;
    return true;
  }
}

/** The same fact, in the form in which a path keeps it: `x + 1 > 3` as `x > 2`, and `b - a > 0` as `a - b < 0`. */
export function normalized(fact: Fact): Fact {
  const { term, range } = fact;
  if (term.kind !== 'operation' && term.kind !== 'number') return fact;
  const [base = number(0), offset] = splitOffset(term);
  const opposite = reversed(base);
  const moved = shifted(range, -offset);
  const accepted = base.kind === 'operation' && PREDICATES.get(base.operator);
  const [subject] = accepted ? base.operands : [];
  if (accepted && subject) {
    const [mayBeFalse, mayBeTrue] = [FALSE, base.operator === NOT ? only(1) : TRUE].map((value) =>
      overlaps(moved, value),
    );
    return normalized({
      term: subject,
      range: union(mayBeFalse ? complement(accepted) : [], mayBeTrue ? accepted : []),
    });
  }
  return opposite ? { term: opposite, range: negated(moved) } : { term: base, range: moved };
}

/** The negation of a difference, if that is the one of the two that facts are kept for. */
function reversed(term: Term): Term | undefined {
  const [left, right] = operandsOf(term, '-');
  return left && right && (left.kind === 'number' || left.key > right.key) ? operation('-', [right, left]) : undefined;
}
