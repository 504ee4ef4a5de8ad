import type { Span } from '../../syntax/model';
import type { Fix, RuleContext } from '../rule';
import { replacement } from './edits';

/** Who else may call a function. */
export interface Role {
  readonly isThreadEntry: boolean;
  readonly isCallback: boolean;
  readonly isVirtual: boolean;
  readonly isExported: boolean;
  readonly isOverloaded: boolean;
  /** Its class, or a base of it, is not defined in the project. */
  readonly hasUnknownBase: boolean;
  /** The same, but for `CBase`, which has nothing to override. */
  readonly mayOverride: boolean;
}

/** Searching the project is slow, so each answer searches no further than it must. */
export interface References {
  places(): readonly { readonly file: string; readonly span: Span }[];
  /** Every use of the name in the project is known to be one of these, or to mean something else. */
  isExact(): boolean;
}

/** A name in any text file, which need not be a source of the project. Lines and columns count from 0. */
export interface Occurrence {
  readonly file: string;
  readonly line: number;
  readonly character: number;
}

/** Renames the function in its definition, its declarations and its callers. */
export function renameFix(context: RuleContext, newName: string, isSafeInItself: boolean): Fix | undefined {
  const { isCallback, isThreadEntry, isVirtual, isExported, hasUnknownBase, isOverloaded } = context.role();
  if (context.analysis.model.role !== 'function' || isCallback || context.isNameTaken(newName)) return undefined;
  const references = context.references();
  return {
    title: `Rename to \`${newName}\``,
    doubt:
      isSafeInItself &&
      !(isThreadEntry || isVirtual || isExported || hasUnknownBase || isOverloaded) &&
      references.isExact()
        ? undefined
        : 'other code may depend on the name',
    get edits() {
      return references.places().map(({ file, span }) => ({ ...replacement(span, newName), file }));
    },
  };
}
