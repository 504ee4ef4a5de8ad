// Sets of integers.

/** Both ends are included, and either may be infinite. */
type Interval = readonly [low: number, high: number];

/** Intervals in rising order, with a gap after each. */
export type Range = readonly Interval[];

/** Up to this many pairs of intervals are compared one by one, which allocates nothing. */
const FEW_PAIRS = 9;

export const EVERY_NUMBER = between(-Infinity, Infinity);
export const NOT_NEGATIVE = between(0, Infinity);
export const FALSE = only(0);
export const TRUE = complement(FALSE);
export const DIGITS = characters('0', '9');
export const HEX_DIGITS = [characters('A', 'F'), characters('a', 'f')].reduce(union, DIGITS);

export function between(low: number, high: number): Range {
  // Adding zero turns -0 into 0, so that equal ranges are deeply equal.
  return low <= high ? [[low + 0, high + 0]] : [];
}

export function only(value: number): Range {
  return between(value, value);
}

function characters(first: string, last: string): Range {
  return between(first.charCodeAt(0), last.charCodeAt(0));
}

export function lowest(range: Range): number {
  return range[0]?.[0] ?? Infinity;
}

export function highest(range: Range): number {
  return range.at(-1)?.[1] ?? -Infinity;
}

/** Its one number, if it has no other. */
export function single(range: Range): number | undefined {
  return lowest(range) === highest(range) ? lowest(range) : undefined;
}

export function intersection(a: Range, b: Range): Range {
  if (a === EVERY_NUMBER || b === EVERY_NUMBER) return a === EVERY_NUMBER ? b : a;
  const both: Interval[] = [];
  for (let i = 0, j = 0, left = a[0], right = b[0]; left && right; left = a[i], right = b[j]) {
    both.push(...between(Math.max(left[0], right[0]), Math.min(left[1], right[1])));
    if (left[1] < right[1]) i++;
    else j++;
  }
  return both;
}

export function complement(range: Range): Range {
  const gaps: Interval[] = [];
  let next = -Infinity;
  for (const [low, high] of range) {
    if (low > -Infinity) gaps.push([next, low - 1]);
    next = high + 1;
  }
  return next < Infinity ? [...gaps, [next, Infinity]] : gaps;
}

export function union(a: Range, b: Range): Range {
  if (includes(a, b)) return a;
  return includes(b, a) ? b : complement(intersection(complement(a), complement(b)));
}

export function overlaps(a: Range, b: Range): boolean {
  return a.length * b.length > FEW_PAIRS
    ? intersection(a, b).length > 0
    : a.some(([low, high]) => b.some((other) => other[0] <= high && low <= other[1]));
}

export function includes(wide: Range, narrow: Range): boolean {
  if (wide === narrow) return true;
  if (wide.length * narrow.length > FEW_PAIRS) return !overlaps(complement(wide), narrow);
  return narrow.every(([low, high]) => wide.some((other) => other[0] <= low && high <= other[1]));
}

export function shifted(range: Range, by: number): Range {
  return by === 0 ? range : range.map(([low, high]) => [low + by, high + by]);
}

export function negated(range: Range): Range {
  return range.map(([low, high]): Interval => [0 - high, 0 - low]).reverse();
}

/** An interval that holds every sum of a number from each. */
export function sum(a: Range, b: Range): Range {
  return between(lowest(a) + lowest(b), highest(a) + highest(b));
}
