// What the tests of a text's characters and of its length show of whether it is a number.
import {
  between,
  DIGITS,
  EVERY_NUMBER,
  FALSE,
  HEX_DIGITS,
  highest,
  includes,
  lowest,
  overlaps,
  single,
  type Range,
} from '../../domain/ranges';
import {
  ALL_DIGITS,
  applied,
  field,
  FITS,
  IDENTITY,
  NPOS,
  number,
  operandsOf,
  operation,
  SEARCH,
  SIZE,
  STARTS_WITH_NUMBER,
  text,
  type Term,
  type TermOf,
} from '../../domain/terms';

export type RangeOf = (term: Term) => Range;

const DECIMAL = ['0123456789'];
const HEXADECIMAL = ['abcdef', 'ABCDEF', 'abcdefABCDEF', 'ABCDEFabcdef', ''].map((letters) => `0123456789${letters}`);

export function numeralRange({ operator, operands: [subject, operand] }: TermOf<'operation'>, rangeOf: RangeOf): Range {
  if (!subject || !operand || (operator !== STARTS_WITH_NUMBER && operator !== FITS)) return EVERY_NUMBER;
  const size = rangeOf(field(subject, SIZE));
  if (operator === FITS) return between(Number(highest(size) <= lowest(rangeOf(operand))), 1);
  const [whole = subject, start = number(0)] = operandsOf(subject, 'substr');
  const [alphabets, digits] = operand.key === '16' ? [HEXADECIMAL, HEX_DIGITS] : [DECIMAL, DIGITS];
  const isAllDigits = (each: Term): boolean =>
    !overlaps(rangeOf(applied(ALL_DIGITS, [each])), FALSE) ||
    alphabets.some((alphabet) => lacksOthers(each, alphabet, rangeOf));
  const firsts = [applied('[]', [subject, number(0)]), applied('[]', [whole, start])];
  const startsWithDigit = firsts.some((first) => includes(digits, rangeOf(first)));
  return between(Number(startsWithDigit || (lowest(size) > 0 && [subject, whole].some(isAllDigits))), 1);
}

/** Whether a search for anything outside the alphabet has found nothing. */
function lacksOthers(subject: Term, alphabet: string, rangeOf: RangeOf): boolean {
  const found = operation(`${SEARCH}find_first_not_of`, [subject, text(alphabet)]);
  const sides = [found, NPOS].map((side) => operation(IDENTITY, [side]));
  return single(rangeOf(operation('-', sides))) === 0;
}
