/** Shortens the stack of a runaway recursion, which may have a million frames. */
import type { Fold } from '../trace/model';

const longestPeriod = 64;
const fewest = { repeats: 4, frames: 32 };
/** What is kept of a deep stack that follows no pattern. */
const kept = { inner: 256, outer: 128 };

interface Folded {
  stack: bigint[];
  folds?: Fold[];
}

function repetitionAt(stack: readonly bigint[], start: number): Omit<Fold, 'depth'> | undefined {
  for (let period = 1; period <= longestPeriod; period++) {
    let end = start + period;
    while (end < stack.length && stack[end] === stack[end - period]) end++;
    const repeats = Math.floor((end - start) / period) - 1;
    if (repeats >= fewest.repeats && repeats * period >= fewest.frames) return { period, omitted: repeats * period };
  }
  return undefined;
}

export function foldStack(whole: readonly bigint[]): Folded {
  const stack: bigint[] = [];
  const folds: Fold[] = [];
  for (let at = 0; at < whole.length;) {
    const beyondOuter = whole.length - at - kept.outer;
    const isTooLong = stack.length >= kept.inner && beyondOuter > 0;
    const fold = repetitionAt(whole, at) ?? (isTooLong ? { period: 0, omitted: beyondOuter } : undefined);
    const length = fold?.period ?? 1;
    stack.push(...whole.slice(at, at + length));
    if (fold) folds.push({ ...fold, depth: stack.length });
    at += length + (fold?.omitted ?? 0);
  }
  return { stack, folds: folds.length > 0 ? folds : undefined };
}
