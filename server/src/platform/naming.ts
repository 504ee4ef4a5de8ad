// What naming conventions say, Symbian's above all.

export interface Suffix {
  /** `L`, `LC`, `LD`… */
  readonly letters: string;
  /** The net change in the depth of the cleanup stack. */
  readonly pushes: number;
  /** A capital stands before the L, so it may be the end of an acronym. A visible body settles it. */
  readonly isDoubtful: boolean;
}

const SUFFIX = /^L(?:C+[XD]?|C\d|[DXP])?$/;
const ACRONYM =
  /(?:URL|HAL|ALL|XML|HTML|SQL|DLL|NULL|SSL|TTL|ACL|DSL|EOL|EGL|GL|SMIL|WML|CRL|SDL|STL|RTL|CTRL|CALC|VLC|TLC|(?<!Execute|Run)LCD|FIELD|BUILD|HOLD|CHILD|OLD|HELP)$/;

/** The suffix by which a name says that it may leave. */
export function suffixOf(name: string): Suffix | undefined {
  const start = name.lastIndexOf('L');
  const letters = start > 0 ? name.slice(start) : '';
  if (!SUFFIX.test(letters) || isMacroName(name)) return undefined;
  const isDoubtful = /[A-Z]/.test(name.charAt(start - 1));
  if ((isDoubtful || letters === 'LCD') && ACRONYM.test(name)) return undefined;
  return { letters, pushes: pushesOf(letters), isDoubtful };
}

function pushesOf(letters: string): number {
  if (letters === 'L') return 0;
  return letters === 'LP' ? -1 : Number(/\d/.exec(letters)?.[0] ?? letters.replace(/[LD]/g, '').length);
}

/** Names that say that the function works on the cleanup stack, so that its depth may change. */
export function speaksOfCleanupStack(name: string): boolean {
  return /(Push|Pop)(?![a-z])|PUSH|POP(?!UP)|CleanupStack/.test(name) && !/Pop[Uu]p/.test(name);
}

/** Names that say that the caller gets a new object. */
export function speaksOfCreating(name: string): boolean {
  return /^(New|Create|Clone|Alloc|Duplicate)(?![a-z])/.test(name);
}

/** What is named so throws only if the program is wrong already, and then ending it is no fault. */
export function isAssertion(name: string): boolean {
  return /assert|bugcheck|check_ptr|unreachable|internal_?error/i.test(name);
}

/** A value of an enumeration that stands for none of the others, or counts them. */
export function isSentinel(name: string): boolean {
  const lastWord = name.split(/_|(?<=[a-z]|^[Ek])(?=[A-Z][a-z])/).at(-1) ?? '';
  return /^(unknown|invalid|undefined|count|last|max)$/i.test(lastWord);
}

/** The platform's arrays that have a `ResetAndDestroy`. */
export function isArrayOfPointers(name: string): boolean {
  return /^(RPointerArray|CArrayPtr(Flat|Seg)?)$/.test(name);
}

export function isCClass(name: string): boolean {
  return /^C[A-Z]\w*[a-z]/.test(name);
}

export function isQtClass(name: string): boolean {
  return /^(Q|Hb)[A-Z]\w*[a-z]/.test(name);
}

export function isInterface(name: string): boolean {
  return /^M[A-Z]\w*[a-z]/.test(name);
}

/** A descriptor that only points to text, which something else owns. */
export function isTextView(name: string): boolean {
  return /^TPtrC?(8|16)?$/.test(name);
}

export function isDescriptor(name: string): boolean {
  return /^(HBufC|RBuf|TDesC?|TPtrC?|TBufC?|LString|LData)(8|16)?$|^T(FileName|FullName|Name|Path)$/.test(name);
}

/** Types with nothing to destroy. */
export function isPlainData(name: string): boolean {
  return /^(TU?[Ii]nt\d*|TText\d*|TReal\d*|TBool|TChar|TAny|TUid|void|bool|float|double|(unsigned )?(char|short|int|long))$/.test(
    name,
  );
}

export function isMacroName(name: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$|^_[A-Z]\d*$|_(API|EXPORT)$/.test(name);
}
