// Which throws are worth a warning. One that depends on input or on the world is. One that guards a precondition or an
// invariant is not, unless something is seen to break that.
import type { Cause, Fact, Thrown } from '../../domain/outcomes';
import { highest, lowest, only, overlaps } from '../../domain/ranges';
import {
  GLOBALS,
  HAS,
  holdsAnswer,
  isArgument,
  isConstant,
  isExpressible,
  isParameter,
  isReadFromArguments,
  operandsOf,
  RELIABLE,
  SIZE,
  sourcesOf,
  splitOffset,
  type Term,
} from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import { isPlainData } from '../../platform/known-types';
import { MISTAKES } from '../../platform/standard-values';
import type { Names } from '../../semantics/names';
import type { Type } from '../../syntax/model';
import { normalized, type Known, type Path } from './path';

/** A function can see to the fields of its members. What lies deeper is another object's own business. */
const MAX_DEPTH = 2;

export const LIKELY: Cause = { verdict: 'likely' };
/** With no test, no caller's values can make it likely. */
export const UNLIKELY: Cause = { verdict: 'unlikely' };

/** Judges a throw by where the tested values come from, as far as one function can tell. */
export function isLikely({ cause: { test, verdict }, type, route }: Thrown, names: Names): boolean {
  if (verdict ?? !test) return verdict === undefined || verdict === 'likely';
  const sources = sourcesOf([test.term]);
  if (isReliable(sources)) return false;
  if (isOfArguments(test, names) || comesFromOutside(test, type, names)) return true;
  // Otherwise it hangs on the state of some object, which counts only if the function is close enough to see to it.
  if (isMistake(type, names) || isLiteral(sources) || sources.length === 0) return false;
  return route.length <= 1 && isPlainTest(test.term) && sources.every((source) => depthOf(source) <= MAX_DEPTH);
}

/** Judges a throw for callers that will not be told its test, and so cannot put their own values in. */
export function isLikelyForAnyCaller({ cause: { test, verdict }, type }: Thrown, names: Names): boolean {
  if (verdict ?? !test) return verdict === undefined || verdict === 'likely';
  const sources = sourcesOf([test.term]);
  if (isReliable(sources)) return false;
  // A plain test of an argument is a precondition. One that has to dig into it is parsing some input.
  const isParsing = sources.some(isArgument) && isReadFromArguments(sources) && !isPlainTest(test.term);
  return comesFromOutside(test, type, names) || (isParsing && !isMistake(type, names));
}

/** An exception for the program's own mistakes counts only if the world alone decides. */
function comesFromOutside({ term }: Fact, type: string, names: Names): boolean {
  return holdsAnswer(term) && (!isMistake(type, names) || isOfAnswersAlone(term));
}

function isOfAnswersAlone(term: Term): boolean {
  // Whatever a container holds, input can ask it for something else. What was read may lack any key that is expected.
  const [container, key] = operandsOf(term, HAS);
  if (container && key) return holdsAnswer(key.kind === 'text' ? container : key);
  if (isSize(term)) return true;
  if (term.kind === 'operation') return term.operands.every(isOfAnswersAlone);
  return holdsAnswer(term) || sourcesOf([term]).every(isArgument);
}

/** Whether the function's own arguments decide, and not some value in which they have merely had a part. */
function isOfArguments({ term }: Fact, names: Names): boolean {
  const sources = sourcesOf([term]);
  // What is worked out from an object of the project tells of its state.
  const isOfObject = sources.some((source) => names.isClass(typeOfParameter(source, names) ?? ''));
  const isDirect = isExpressible(term) || (isReadFromArguments(sources) && !isOfObject);
  return isDirect && sources.some((source) => isArgument(source) && !isHandle(source, names));
}

/** A text that is written in the call would be refused on every run, so its author has got it right. */
function isLiteral(sources: readonly Term[]): boolean {
  return sources.some(({ kind }) => kind === 'text');
}

/** Whether the last test has found that a call failed which does so only if it is misused, or if memory runs out. */
export function isOfReliableCall({ test }: Cause): boolean {
  return test !== undefined && isReliable(sourcesOf([test.term]));
}

/** A function that the result is compared with is as fixed as any constant. */
function isReliable(sources: readonly Term[]): boolean {
  const varying = sources.filter(({ kind }) => kind !== 'callable');
  return varying.length > 0 && varying.every(({ key }) => key === RELIABLE.key);
}

/** Whether it is made of fields and arithmetic, with no call and no unknown. */
export function isPlainTest(term: Term): boolean {
  if (term.kind === 'operation') return !term.operator.endsWith('()') && term.operands.every(isPlainTest);
  return isExpressible(term);
}

function isMistake(type: string, names: Names): boolean {
  return names.lineage(names.typeOfIdentity(type)).names.some((name) => MISTAKES.has(name));
}

/** Whether the exception is never worth a warning, whatever leads to it. */
export function isAlwaysUnlikely(type: string, names: Names): boolean {
  if (looksLike.assertion(type)) return true;
  return !names.countsBadAlloc && names.lineage(names.typeOfIdentity(type)).names.includes('bad_alloc');
}

/** A pointer to an object only says which one is meant, as when it is looked up among those that were registered. */
function isHandle(source: Term, names: Names): boolean {
  return pointsToObject(typeOfParameter(source, names));
}

/** Undefined unless the term is a parameter. */
export function typeOfParameter(source: Term, { caller }: Names): Type | undefined {
  return isParameter(source) ? caller.parameters[Number(source.key.slice(1))]?.type : undefined;
}

/** Any other pointer may lead to a text, or to bytes that are to be parsed. */
export function pointsToObject(type: Type | undefined): boolean {
  return type?.pointers === 1 && !isPlainData(type.name) && !/^void$|char|byte/i.test(type.name);
}

/** Through how many fields a value is reached. */
function depthOf(source: Term): number {
  return source.kind === 'field' ? depthOf(source.of) + Number(source.name !== SIZE) : 0;
}

/**
 * The cause of a callee's outcome, once its test is in the caller's terms. `isWrittenOut` says that the tested value is
 * a constant in the call itself.
 */
export function causeInCaller(path: Path, cause: Cause, isWrittenOut: boolean): Cause {
  const { test, verdict } = cause;
  if (!test) return verdict ? cause : path.cause;
  // Input can hold any number, whatever enumeration it is cast to.
  if (verdict === 'invalid' && holdsAnswer(test.term)) return { test };
  if (!verdict && !path.shows(test) && isEnumerated(path, normalized(test).term)) return LIKELY;
  if (!path.shows(test))
    return !verdict && hasTakenCare(path, normalized(test)) ? { test, verdict: 'unlikely' } : cause;
  // A path that has caught the failure of a check knows no more of it than that it was unlikely.
  if (verdict === 'unlikely' && path.facts.get(normalized(test).term.key)?.verdict === verdict) return cause;
  // A truth value or a null only carries the result of the caller's own test, as in `require(size > 0)`.
  const isCarried = !isWrittenOut && test.term.kind === 'number' && [0, 1].includes(test.term.value);
  return isCarried ? path.cause : LIKELY;
}

/** Marks a callee's check as invalid if the caller's own tests leave it no enumerator that could fail it. */
export function withEnumeratorsRuledOut(path: Path, cause: Cause, names: Names): Cause {
  const term = cause.test && !cause.verdict ? normalized(cause.test).term : undefined;
  const type = term && typeOfParameter(term, names);
  const enumerators = type && names.enumeratorsOf(type);
  const isRuledOut = term && enumerators?.every((each) => !overlaps(path.rangeOf(term), only(each)));
  return isRuledOut ? { ...cause, verdict: 'invalid' } : cause;
}

/** Whether the value goes through a few numbers that the caller has written out, as the counter of a loop does. */
function isEnumerated(path: Path, term: Term): boolean {
  if (term.kind === 'operation')
    return term.operands.every((each) => each.kind === 'number' || isEnumerated(path, each));
  const range = path.rangeOf(term);
  return term.kind === 'unknown' && term.sources.length === 0 && Number.isFinite(highest(range) - lowest(range));
}

/** Whether the caller has done something about the test that we cannot relate to it, and its author surely can. */
function hasTakenCare({ facts }: Path, { term }: Fact): boolean {
  const [container, key] = operandsOf(term, HAS);
  if (container && key) {
    if (holdsAnswer(key) && !holdsAnswer(container)) return false;
    const [ofContainer, ofKey] = [sourcesOf([container]), sourcesOf([key])];
    const isOwnKey = ofKey.some(
      (source) => source.kind !== 'text' && ofContainer.some((own) => own.key === source.key),
    );
    return isOwnKey || container.key.startsWith('?@');
  }
  const sides = operandsOf(term, '-');
  const compared = sides.filter((side) => !isSize(side));
  const size = sides.find(isSize);
  // With a fact about this very difference, the caller's test is understood, and is too weak.
  if (size && !facts.has(term.key) && compared.some((index) => isFoundIn(size, index))) return true;
  if (size && !isArgument(size) && compared.some(isFittedToTable)) return true;
  const isBoundByConstant = (fact: Known): boolean =>
    fact.isTested && operandsOf(fact.term, '-').some(({ key }) => key === term.key) && isFixedBeside(fact.term, term);
  if (isSize(term) && [...facts.values()].some(isBoundByConstant)) return true;
  return [...facts.values()].some(
    (fact) =>
      fact.isTested &&
      fact.term.key !== term.key &&
      operandsOf(fact.term, '-').some((side) => compared.some((each) => each.key === splitOffset(side)[0]?.key)),
  );
}

/** A mask, a modulus or the width of a row is chosen to fit the size of a table. */
function isFittedToTable(index: Term): boolean {
  if (index.kind !== 'operation') return false;
  return /^[&%*]$/.test(index.operator) || (index.operator === '+' && index.operands.some(isFittedToTable));
}

/** Whether all else in a term is a constant, though its value may be unknown, as that of a `sizeof` is. */
function isFixedBeside(term: Term, size: Term): boolean {
  if (term.kind === 'operation') return term.operands.every((operand) => isFixedBeside(operand, size));
  return term.key === size.key || isConstant(term) || (term.kind === 'field' && term.of.key === GLOBALS.key);
}

function isSize(term: Term): boolean {
  return term.kind === 'field' && term.name === SIZE;
}

/** Whether a position comes from a search or a walk of the container that has the size, and not from what that holds. */
function isFoundIn(size: Term, position: Term): boolean {
  if (holdsAnswer(position) || size.kind !== 'field') return false;
  if (position.kind === 'unknown') return position.sources.some(({ key }) => key === size.key || key === size.of.key);
  if (position.kind !== 'operation' || position.operator === '[]') return false;
  return position.operands.some(
    (each) => (position.operator === 'begin' && each.key === size.of.key) || isFoundIn(size, each),
  );
}
