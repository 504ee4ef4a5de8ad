// The sorts of type that the analysis tells apart.
import { looksLike } from '../platform/guesses';
import type { Type } from '../syntax/model';

export function isPointer(type: Type | undefined): boolean {
  return type !== undefined && type.pointers > 0 && !type.isArray;
}

/** Whether it is an R-class, held by value or by reference. */
export function isHandle(type: Type | undefined): boolean {
  return type?.pointers === 0 && !type.isArray && looksLike.rClass(type.name);
}

/** Messages, and streams over memory that is not theirs, are R-classes that hold nothing to close. */
export function needsClosing(type: Type): boolean {
  return isHandle(type) && !type.isReference && !/^R((Des|Mem|Buf)(Read|Write)Stream|Message\w*)$/.test(type.name);
}

export function isInteger(type: Type | undefined): boolean {
  return (
    type?.pointers === 0 && /^(TU?[Ii]nt\d*|TBool|bool|int|unsigned|long|short|size_t|unsigned int)$/.test(type.name)
  );
}

export function isUnsigned(type: Type | undefined): boolean {
  return type?.pointers === 0 && /^(unsigned|u?size_t$|size_type$|uint(32|64)_t$)/.test(type.name);
}
