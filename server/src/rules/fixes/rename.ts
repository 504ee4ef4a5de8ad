import type { Fix, References, RuleContext } from '../rule';
import { replacement } from './edits';

/** Renames the function in its definition, its declarations and its callers. */
export function renameFix(context: RuleContext, newName: string, isSafeInItself: boolean): Fix | undefined {
  const { isCallback, isThreadEntry, isVirtual, isExported, hasUnknownBase, isOverloaded } = context.role();
  if (context.analysis.model.role !== 'function' || isCallback || context.isNameTaken(newName)) return undefined;
  // Searching the project is slow, and a report needs it only to call the fix safe.
  let references: References | undefined;
  const find = (): References => (references ??= context.references());
  return {
    title: `Rename to \`${newName}\``,
    safe:
      isSafeInItself && !(isThreadEntry || isVirtual || isExported || hasUnknownBase || isOverloaded) && find().isExact,
    get edits() {
      return find().places.map(({ file, span }) => ({ ...replacement(span, newName), file }));
    },
  };
}
