import type { Fix, RuleContext } from '../rule';
import { replacement } from './edits';

/** Renames the function in its definition, its declarations and its callers. */
export function renameFix(context: RuleContext, newName: string, isSafeInItself: boolean): Fix | undefined {
  const { isCallback, isThreadEntry, isVirtual, isExported, hasUnknownBase } = context.role();
  const references =
    context.analysis.model.role === 'function' && !isCallback ? context.references(newName) : undefined;
  if (!references) return undefined;
  return {
    title: `Rename to \`${newName}\``,
    safe: isSafeInItself && references.isExact && !(isThreadEntry || isVirtual || isExported || hasUnknownBase),
    edits: references.places.map(({ file, span }) => ({ ...replacement(span, newName), file })),
  };
}
