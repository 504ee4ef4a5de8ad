/**
 * Counts the leading indexes that pass a test, by binary search. Once the test fails, it must fail for all later ones.
 */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
