// What a term's own form shows of its value.
import { combine } from '../../domain/arithmetic';
import {
  between,
  EVERY_NUMBER,
  FALSE,
  highest,
  intersection,
  lowest,
  negated,
  NOT_NEGATIVE,
  only,
  overlaps,
  single,
  sum,
  TRUE,
  type Range,
} from '../../domain/ranges';
import {
  ADDRESS,
  HAS,
  isErrorCode,
  NOT,
  operandsOf,
  operation,
  ORDER,
  SEARCH,
  SIZE,
  SIZE_OF,
  THIS,
  type Term,
} from '../../domain/terms';
import { isUnsigned } from '../../domain/types';
import { isNumberType, smallestSizeOf } from '../../platform/known-types';
import type { Type } from '../../syntax/model';
import { numeralRange, type RangeOf } from './numerals';

const POSITIVE = between(1, Infinity);

const OPERATORS: Readonly<Partial<Record<string, (a: Range, b: Range) => Range>>> = {
  '+': sum,
  '-': (a, b) => sum(a, negated(b)),
  '*': (a, b) => scaled(a, single(b)) ?? scaled(b, single(a)) ?? signOf(a, b),
  '/': (a, b) => (lowest(b) > 0 ? scaled(a, 1 / (single(b) ?? NaN)) : undefined) ?? signOf(a, b),
  '%': (a, b) => (lowest(b) > 0 ? between(lowest(a) >= 0 ? 0 : 1 - highest(b), highest(b) - 1) : EVERY_NUMBER),
  '&': (a, b) => {
    if (lowest(a) >= 0 && highest(a) < lowestBitOf(single(b))) return FALSE;
    const masks = [a, b].filter((range) => lowest(range) >= 0);
    return masks.length > 0 ? between(0, Math.min(...masks.map(highest))) : EVERY_NUMBER;
  },
  '|': (a, b) =>
    lowest(a) >= 0 && lowest(b) >= 0 ? between(Math.max(lowest(a), lowest(b)), highest(a) + highest(b)) : EVERY_NUMBER,
  '<<': (a, b) => (lowest(a) >= 0 ? scaled(a, 2 ** (single(b) ?? NaN)) : undefined) ?? EVERY_NUMBER,
  '>>': (a, b) => (lowest(a) >= 0 ? between(0, Math.floor(highest(a) / 2 ** (single(b) ?? 0))) : EVERY_NUMBER),
  min: (a, b) => between(Math.min(lowest(a), lowest(b)), Math.min(highest(a), highest(b))),
  max: (a, b) => between(Math.max(lowest(a), lowest(b)), Math.max(highest(a), highest(b))),
  abs: (a) => (lowest(a) >= 0 ? a : between(Math.max(0, -highest(a)), Math.max(-lowest(a), highest(a)))),
  fabs: () => NOT_NEGATIVE,
  [SIZE_OF]: () => POSITIVE,
  [NOT]: (a) => between(overlaps(a, TRUE) ? 0 : 1, overlaps(a, FALSE) ? 1 : 0),
  [HAS]: () => between(0, 1),
  [ADDRESS]: () => POSITIVE,
  [ORDER]: (a) => between(2 * lowest(a), 2 * highest(a)),
};

export function intrinsicRange(term: Term, rangeOf: RangeOf): Range {
  if (term.kind === 'field') return term.name === SIZE ? sizeRange(term.of) : EVERY_NUMBER;
  if (term.kind === 'text' || term.kind === 'callable' || term.key === THIS.key) return POSITIVE;
  if (term.kind !== 'operation') return isErrorCode(term) ? between(-Infinity, -1) : EVERY_NUMBER;
  const [left = EVERY_NUMBER, right = EVERY_NUMBER] = term.operands.map(rangeOf);
  if (left.length === 0 || right.length === 0) return [];
  const exact = combine(term.operator, single(left), single(right));
  if (exact !== undefined) return only(exact);
  const range = OPERATORS[term.operator]?.(left, right) ?? numeralRange(term, rangeOf);
  const [a, b] = operandsOf(term, '-');
  return a && b ? intersection(range, intersection(excess(a, b, rangeOf), negated(excess(b, a, rangeOf)))) : range;
}

function sizeRange(container: Term): Range {
  if (operandsOf(container, 'to_string').length > 0) return POSITIVE;
  const [, start, length] = operandsOf(container, 'substr');
  if (length) return length.kind === 'number' && length.value >= 0 ? between(0, length.value) : NOT_NEGATIVE;
  // The rest of a text holds what was found in it.
  return start?.kind === 'operation' && start.operator.startsWith(SEARCH) ? POSITIVE : NOT_NEGATIVE;
}

/** By how much a value exceeds a bound, if it is made so as to stay within some term, as `i % size` is. */
function excess(value: Term, bound: Term, rangeOf: RangeOf): Range {
  if (value.kind !== 'operation') return EVERY_NUMBER;
  const { operator, operands } = value;
  const [first, second] = operands;
  if (!first || !second) return EVERY_NUMBER;
  const over = (operand: Term): Range => rangeOf(operation('-', [operand, bound]));
  if (operator === 'min' || operator === 'max') return OPERATORS[operator]?.(over(first), over(second)) ?? EVERY_NUMBER;
  if (operator === '%') return between(-Infinity, highest(over(second)) - 1);
  if (operator === '&' && lowest(rangeOf(second)) >= 0) return between(-Infinity, highest(over(second)));
  const isShrunk = operator === '/' && lowest(rangeOf(first)) > 0 && lowest(rangeOf(second)) > 1;
  return isShrunk ? between(-Infinity, highest(over(first)) - 1) : EVERY_NUMBER;
}

/** What an integer type can hold on any platform. */
export function rangeOfType(type: Type | undefined): Range {
  const bytes =
    type?.pointers === 0 && !type.isArray && isNumberType(type.name) ? smallestSizeOf(type.name) : undefined;
  if (isUnsigned(type) && !type?.isArray && (bytes ?? Infinity) > 2) return NOT_NEGATIVE;
  if (!type || !bytes || bytes > 2 || /^(bool|wchar_t)$/.test(type.name)) return EVERY_NUMBER;
  const count = 2 ** (8 * bytes);
  return between(/^(unsigned|uint)/.test(type.name) ? 0 : -count / 2, count - 1);
}

function scaled(range: Range, factor: number | undefined): Range | undefined {
  if (!factor) return undefined;
  const ends = [lowest(range) * factor, highest(range) * factor];
  return between(Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends)));
}

function lowestBitOf(mask = 1): number {
  return mask & -mask;
}

function signOf(a: Range, b: Range): Range {
  return lowest(a) >= 0 && lowest(b) >= 0 ? NOT_NEGATIVE : EVERY_NUMBER;
}
