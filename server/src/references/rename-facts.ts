import type { Occurrence } from '../program/search';
import type { Mark } from '../syntax/declaration-marks';
import type { Span } from '../syntax/model';

/** Who else may call a function. */
export interface Role {
  readonly isThreadEntry: boolean;
  readonly isCallback: boolean;
  readonly isVirtual: boolean;
  readonly isExported: boolean;
  readonly isOverloaded: boolean;
  /** Its class or a base shares its name with another class, so that their members are hard to tell apart. */
  readonly hasNamesakeClass: boolean;
  /** Its class or a base, if the project does not define that and it may have such a method. */
  readonly unknownClass?: string;
  /** A base that the project defines has a function of its name. */
  readonly isDeclaredByBase: boolean;
}

/** Searching the project is slow, so each answer searches no further than it must. */
export interface References {
  /** Where the name means the function, or is likely to. */
  places(): readonly { readonly file: string; readonly span: Span }[];
  /** Where it may mean the function too. */
  leftAlone(): readonly Occurrence[];
  /** Of all its declarations, and those of its overrides. */
  marks(): ReadonlySet<Mark>;
  /** Whether one of those says that it is an override, although no base in the project declares it. */
  overridesUndeclared(): boolean;
  /** Whether any source is likely to call it or take its address. */
  isUsed(): boolean;
  wouldClash(newName: string): boolean;
  /** Why a change at `places` may not be the whole of a rename. */
  doubt(newName: string): string | undefined;
}
