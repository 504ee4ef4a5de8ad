import type { Fix, RuleContext } from '../rule';
import { replacement } from './edits';

/** Renames the function in its definition, its declarations and its callers. */
export function renameFix(context: RuleContext, newName: string, isSafeInItself: boolean): Fix | undefined {
  const { isCallback, isThreadEntry, isVirtual, isExported, hasUnknownBase, isOverloaded } = context.role();
  if (context.analysis.model.role !== 'function' || isCallback || context.isNameTaken(newName)) return undefined;
  const references = context.references();
  return {
    title: `Rename to \`${newName}\``,
    safe:
      isSafeInItself &&
      !(isThreadEntry || isVirtual || isExported || hasUnknownBase || isOverloaded) &&
      references.isExact(),
    get edits() {
      return references.places().map(({ file, span }) => ({ ...replacement(span, newName), file }));
    },
  };
}
