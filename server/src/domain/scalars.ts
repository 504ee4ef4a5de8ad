// What is known about a number, a flag or an error code on one path.
import { looksLike } from '../platform/guesses';

export const NEGATIVE = 1;
export const ZERO = 2;
export const POSITIVE = 4;
export const NON_ZERO = NEGATIVE | POSITIVE;
export const ANY_SIGN = NON_ZERO | ZERO;

/** A number, or the name of a constant. Two different names are taken to differ in value. */
export type Constant = number | string;

export interface Scalar {
  /** The signs that it may have, as a mask of `NEGATIVE`, `ZERO` and `POSITIVE`. */
  readonly signs: number;
  readonly is?: Constant;
  readonly isNot?: readonly Constant[];
}

export const ANYTHING: Scalar = { signs: ANY_SIGN };

export function exactly(constant: Constant): Scalar {
  if (typeof constant === 'string') return { signs: looksLike.errorCode(constant) ? NEGATIVE : ANY_SIGN, is: constant };
  return constant === 0 ? { signs: ZERO } : { signs: constant < 0 ? NEGATIVE : POSITIVE, is: constant };
}

export function anythingBut(constant: Constant): Scalar {
  return constant === 0 ? { signs: NON_ZERO } : { signs: ANY_SIGN, isNot: [constant] };
}

export function numberOf(scalar: Scalar): number | undefined {
  return scalar.signs === ZERO ? 0 : typeof scalar.is === 'number' ? scalar.is : undefined;
}

/** What is known when both hold; undefined if they cannot. */
export function meet(a: Scalar, b: Scalar): Scalar | undefined {
  const signs = a.signs & b.signs;
  const is = a.is ?? b.is;
  const isNot = a.isNot && b.isNot ? [...new Set([...a.isNot, ...b.isNot])] : (a.isNot ?? b.isNot);
  if (signs === 0 || (typeof a.is === typeof b.is && a.is !== b.is)) return undefined;
  if (is === undefined) return { signs, isNot };
  return isNot?.includes(is) ? undefined : { signs, is };
}

/** What is known when either holds. */
export function join(a: Scalar, b: Scalar): Scalar {
  const isNot = [...(a.isNot ?? []), ...(b.isNot ?? [])].filter(
    (constant) => !meet(a, exactly(constant)) && !meet(b, exactly(constant)),
  );
  return {
    signs: a.signs | b.signs,
    is: a.is === b.is ? a.is : undefined,
    isNot: isNot.length > 0 ? [...new Set(isNot)] : undefined,
  };
}

/** Whether every value that `narrow` allows, `wide` allows too. */
export function covers(wide: Scalar, narrow: Scalar): boolean {
  if ((narrow.signs & ~wide.signs) !== 0 || (wide.is !== undefined && wide.is !== narrow.is)) return false;
  return wide.isNot?.every((constant) => !meet(narrow, exactly(constant))) ?? true;
}
