// What a path learns from a comparison.
import { isFloating } from '../../domain/arithmetic';
import type { Fact, Verdict } from '../../domain/outcomes';
import { between, FALSE, only, overlaps, TRUE, type Range } from '../../domain/ranges';
import {
  field,
  IDENTITY,
  inherited,
  isParameter,
  number,
  operation,
  ORDER,
  SIZE,
  sourcesOf,
  text,
  type Term,
} from '../../domain/terms';
import { isPointer, isUnsigned } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { isBoolean } from '../../platform/known-types';
import type { Comparison, Node, Operand, Test } from '../graph/graph';
import { isOfReliableCall, pointsToObject } from './causes';
import type { Step } from './step';
import { ERRNO, familyIn, NULLOPT, valueOf } from './values';

/** What the left side less the right one is, if the comparison holds. */
const DIFFERENCES: Readonly<Record<Comparison, Range>> = {
  '==': FALSE,
  '!=': TRUE,
  '<': between(-Infinity, -1),
  '<=': between(-Infinity, 0),
  '>': between(1, Infinity),
  '>=': between(0, Infinity),
};

/** Returns false if the test cannot hold on this path. */
export function assumeTest(step: Step, test: Test): boolean {
  const { subject, comparison, against } = test;
  const left = testedValue(step, subject);
  const rights = against.map((operand) => testedValue(step, operand));
  // A difference that has wrapped round is followed as a negative number, but the program never sees it as one.
  if (comparison === '<' && isUnsigned(subject.type) && rights[0]?.key === number(0).key) return false;
  const isReal = [subject, ...against].some(({ type }) => type?.pointers === 0 && isFloating(type.name));
  // In `if (isMissing && mustExist) throw`, the flag only says how to report what the earlier test has found.
  const isOption =
    isParameter(left) && isBoolean(subject.type?.name) && step.path.cause.test !== undefined && !followsJoin(step);
  // That a counter has got somewhere is no cause of anything, since it always does.
  const isCounting =
    left.kind === 'unknown' && left.sources.length === 0 && step.path.facts.get(left.key)?.isTested === false;
  // After a call has failed, `errno` only says how. Nor does the wording of an exception, or an assertion, cause anything.
  const isDetail = (left.key === ERRNO.key && isOfReliableCall(step.path.cause)) || step.node.site.ignoresThrows;
  if (!assumeOfLiteral(step, test)) return false;
  return rights.every((right) => {
    const isOrder = comparison !== '==' && comparison !== '!=';
    const [a, b] = isOrder ? [asBoundOf(left, right), asBoundOf(right, left)] : [left, right];
    const fact = isReal ? realComparison(a, comparison, b) : comparisonOf(a, comparison, b);
    return step.path.assume(
      fact,
      isOption || isCounting || isDetail ? undefined : { verdict: misuseFound(step, test, left, fact) },
    );
  });
}

/** A string that equals a literal has its length and its first character, and one that differs from `""` is not empty. */
function assumeOfLiteral(step: Step, { subject, comparison, against }: Test): boolean {
  const string = [subject, ...against].find(({ type }) => familyIn(step, type) === 'text');
  const literal =
    string && [subject, ...against].map((side) => valueOf(step, side)).find(({ kind }) => kind === 'text');
  if (!literal || !(comparison === '==' || (comparison === '!=' && literal.key === text('').key))) return true;
  const { path } = step;
  const value = valueOf(step, string);
  if (literal.kind === 'text' && literal.text !== '')
    path.note({ term: operation('[]', [path.stateOf(value), number(0)]), range: only(literal.text.charCodeAt(0)) });
  return path.assume(comparisonOf(path.read(value, SIZE), comparison, field(literal, SIZE)));
}

/**
 * A count that a library gives may be the bound for an index. What is tested is then the index, and not the world's
 * answer. That is different if the library was told the index, as `read` is told how much is wanted.
 */
function asBoundOf(term: Term, other: Term): Term {
  if (term.kind !== 'unknown' || !isParameter(other) || term.sources.some(({ key }) => key === other.key)) return term;
  return { ...term, sources: term.sources.map(inherited) };
}

/** Whether the branches of the test before have come together again, so that it has no say in what comes now. */
function followsJoin({ walk, node }: Step): boolean {
  if (node.site.guards.length > 0) return false;
  for (let index = node.index - 1; index >= 0; index--) {
    const { operation, site, arrivals } = walk.graph.nodes[index] as Node;
    if (arrivals > 1) return true;
    if (operation.kind === 'test' && site.span.start !== node.site.span.start) break;
  }
  return false;
}

/** An `optional` is tested for whether it holds anything, and any other object, such as a stream, for its state. */
function testedValue(step: Step, operand: Operand): Term {
  const value = valueOf(step, operand);
  if (value.key === NULLOPT.key) return number(0);
  const family = familyIn(step, operand.type);
  if (family === 'optional') return step.path.read(value, SIZE);
  return family === 'holder' || isPointer(operand.type) ? value : step.path.stateOf(value);
}

export function comparisonOf(left: Term, comparison: Comparison, right: Term): Fact {
  const isByName =
    (comparison === '==' || comparison === '!=') &&
    [left, right].some(({ kind }) => kind === 'constant' || kind === 'text');
  const sides = [left, right].map((side) => (isByName ? operation(IDENTITY, [side]) : side));
  return { term: operation('-', sides), range: DIFFERENCES[comparison] };
}

/** Between two floating numbers there is always another, so a comparison is a fact of its own unless one is whole. */
function realComparison(left: Term, comparison: Comparison, right: Term): Fact {
  if (left.kind === 'number' || right.kind === 'number')
    return comparisonOf(operation(ORDER, [left]), comparison, operation(ORDER, [right]));
  const opposite = ({ '!=': '==', '>=': '<', '<=': '>' } as Partial<Record<Comparison, Comparison>>)[comparison];
  return { term: operation(opposite ?? comparison, [left, right]), range: opposite ? FALSE : TRUE };
}

/**
 * Whether the test has found what only a faulty caller gives: a null pointer, or a value outside its enumeration. The
 * same from a file or from the system is no fault of the program.
 */
function misuseFound(
  step: Step,
  { subject, comparison, against, isInvalid, isFailedCast }: Test,
  value: Term,
  fact: Fact,
): Verdict | undefined {
  const { type } = subject;
  // A value is not expected to come near the limit of its type.
  if (comparison !== '==' && comparison !== '!=' && /\blimit:/.test(fact.term.key)) return 'unlikely';
  // Which object a pointer leads to, and of which class, is the program's own doing.
  if (isFailedCast === true || [subject, ...against].every((side) => pointsToObject(side.type))) return 'unlikely';
  if (isPointer(type) || (looksLike.smartPointer(type?.name) && type?.name !== 'exception_ptr'))
    return comparison === '==' && fact.term.key === value.key && (value.kind === 'field' || isParameter(value))
      ? 'unlikely'
      : undefined;
  // An empty member means that the object is used before it has been set up.
  if (subject.place?.kind === 'member' && familyIn(step, type) === 'optional')
    return comparison === '==' ? 'unlikely' : undefined;
  const enumerators = type && step.walk.names.enumeratorsOf(type);
  const range = enumerators && step.path.supposing([fact])?.rangeOf(value);
  const isOutside = isInvalid === true || (range && enumerators.every((each) => !overlaps(range, only(each))));
  return isOutside && !sourcesOf([value]).some(({ kind }) => kind === 'world') ? 'invalid' : undefined;
}
