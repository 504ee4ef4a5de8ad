import type { RuleContext } from '../../diagnostics/context';
import { isInteger } from '../../domain/types';
import { isPopAndDestroy } from '../../flow/graph/sites';
import type { Exit, Pushed } from '../../flow/interpret/observations';
import type { Span } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import { auditEndingOfItem } from '../audit/audit';
import type { Audit, Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { treeOf, type Tree } from '../editing/tree';

/** Pops what each exit would leave on the stack. */
export function popBeforeExits(context: RuleContext, exits: readonly Exit[], destroys: boolean): Proposal | undefined {
  const { analysis, layout } = context;
  const tree = treeOf(analysis.model);
  const editor = new StatementEditor(context);
  const pop = destroys ? 'PopAndDestroy' : 'Pop';
  for (const { site, items = [] } of exits) {
    const count = items.length > 1 ? [String(items.length)] : [];
    const code = `${layout.call(`CleanupStack::${pop}`, ...count, ...nameAt(context, tree, items[0], site.span))};`;
    if (site.isInMacro) return undefined;
    if (site.statement) editor.insertBefore(site.statement, code);
    else editor.appendTo(analysis.model.body, code);
  }
  const safe =
    destroys &&
    exits.every(
      (exit) => returnsPlainly(context, exit) && exit.items?.every((item) => isDestroyedElsewhere(context, item)),
    );
  const audits = exits.flatMap(({ site, items = [] }) => items.map((item) => auditEndingOfItem(context, item, site)));
  const audit: Audit = (fixed) => audits.map((each) => each(fixed)).find((objection) => objection !== undefined);
  return {
    audit: safe ? audit : undefined,
    title: `Add the missing \`${pop}\``,
    doubt: safe ? undefined : 'the object may still be needed, or have another owner',
    edits: editor.edits(),
  };
}

function nameAt({ analysis }: RuleContext, tree: Tree, item: Pushed | undefined, at: Span): string[] {
  const variable = analysis.graph.locals.findLast(
    ({ name, declaredAt }) => name === item?.name && declaredAt && tree.isVisibleAt(declaredAt, at),
  );
  if (!variable || item?.cleanup === 'custom') return [];
  return [variable.type?.pointers === 0 ? `&${variable.name}` : variable.name];
}

function isDestroyedElsewhere({ analysis }: RuleContext, { site }: Pushed): boolean {
  const pops = [...(analysis.popsOf.get(site)?.keys() ?? [])];
  return pops.length > 0 && pops.every(isPopAndDestroy);
}

/** Whether the returned value is so simple that it cannot depend on the items that are destroyed. */
function returnsPlainly({ analysis }: RuleContext, { site: { statement } }: Exit): boolean {
  if (statement?.kind !== 'return') return false;
  const { value } = statement;
  return (
    !value ||
    value.kind === 'literal' ||
    (isInteger(analysis.model.returns) && !holds(value, ({ kind }) => kind !== 'name'))
  );
}
