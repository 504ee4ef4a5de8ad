// The platform's types that the analysis knows by their exact names.

/** The platform's arrays that have a `ResetAndDestroy`. */
export function isArrayOfPointers(name: string): boolean {
  return /^(RPointerArray|CArrayPtr(Flat|Seg)?)$/.test(name);
}

/** A descriptor that only points to text, which something else owns. */
export function isTextView(name: string): boolean {
  return /^TPtrC?(8|16)?$/.test(name);
}

export function isDescriptor(name: string): boolean {
  return /^(HBufC|RBuf|TDesC?|TPtrC?|TBufC?|LString|LData)(8|16)?$|^T(FileName|FullName|Name|Path)$/.test(name);
}

/** Whether it is a built-in type or the like, which has nothing to destroy. */
export function isPlainData(name: string): boolean {
  return /^(TU?[Ii]nt\d*|TText\d*|TReal\d*|TBool|TChar|TAny|TUid|void|bool|float|double|(unsigned )?(char|short|int|long))$/.test(
    name,
  );
}

export function isHeapDescriptor(name: string): boolean {
  return /^HBufC(8|16)?$/.test(name);
}

export function isBoolean(name: string | undefined): boolean {
  return name === 'TBool' || name === 'bool';
}
