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
  /**
   * The name of its class or of a base that the project does not define, and that may therefore declare such a method.
   */
  readonly unknownClass?: string;
  /** A base that the project defines has a function of its name. */
  readonly isDeclaredByBase: boolean;
}

/** Searching the project is slow, so each answer searches no further than it must. */
export interface References {
  /** Where the name means the function, or is likely to. */
  places(): readonly { readonly file: string; readonly span: Span }[];
  /** The other places where the name may mean the function, which a rename does not change. */
  leftAlone(): readonly Occurrence[];
  /** The marks on all its declarations, and on those of its overrides. */
  marks(): ReadonlySet<Mark>;
  /** Whether a declaration is marked `override`, although no base in the project declares the function. */
  overridesUndeclared(): boolean;
  /** Whether any source is likely to call it or take its address. */
  isUsed(): boolean;
  wouldClash(newName: string): boolean;
  /** Why a change at `places` may not be the whole of a rename. */
  doubt(newName: string): string | undefined;
}
