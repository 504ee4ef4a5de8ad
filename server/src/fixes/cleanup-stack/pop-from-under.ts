// Where a call has left an item above the pushed variable, both are popped, and that one is pushed again.
import { listed } from '../../diagnostics/wording';
import { isPlainPush } from '../../flow/graph/sites';
import { isItem } from '../../flow/interpret/state';
import { contains, type Statement } from '../../syntax/model';
import type { Proposal } from '../editing/proposal';
import { isJump } from '../editing/tree';
import { deletingPush } from './cleanup-items';
import { exposedRun, offsetOf, propose, withPush, type Anchor, type Plan } from './push-plan';

/** With more items above the variable, the fix would be harder to read than the leak is to mend by hand. */
const MAX_ITEMS_ABOVE = 3;

interface Above {
  readonly name: string;
  readonly push: string;
}

export function popFromUnder(plan: Plan, anchor: Anchor): Proposal | undefined {
  const { context, tree, style } = plan;
  const last = exposedRun(plan, anchor).at(-1);
  const next = last && !isJump(last) ? tree.siblingsOf(last)?.find(({ start }) => start > last.start) : undefined;
  const above = next && itemsAbove(plan, anchor, next);
  if (!above || above.length === 0 || above.length > MAX_ITEMS_ABOVE) return undefined;

  const pop = `${context.layout.call('CleanupStack::Pop', String(above.length + 1), style.item)};`;
  const editor = withPush(plan, anchor).insertAfter(last, pop, ...above.map(({ push }) => push));
  const names = listed(above.map(({ name }) => `\`${name}\``));
  return propose(plan, editor, {
    doubt: `it pops ${names} to get at \`${plan.name}\`, and guesses at how to push again`,
    writes: 'push',
  });
}

/** The items above the variable when a statement begins. Undefined unless every one of them can be pushed again. */
function itemsAbove({ context }: Plan, anchor: Anchor, statement: Statement): Above[] | undefined {
  const { analysis, names, layout } = context;
  const start = analysis.graph.nodes.find(({ site }) => contains(statement, site.span));
  let found: (Above | undefined)[] = [];
  analysis.retrace(({ node, state }) => {
    if (node !== start) return;
    const items = state.level.filter(isItem).filter(({ site }) => site.span.start >= offsetOf(anchor));
    found = items.map((item) => {
      const resource = state.resourceOfItem(item);
      const { name, type } = (resource && state.holdersOf(resource).find(({ kind }) => kind === 'local')) ?? {};
      if (!name || !type) return undefined;
      if (isPlainPush(item.site) && !item.site.isInMacro && item.site.statement)
        return { name, push: layout.slice(item.site.statement) };
      const isObject = item.cleanup === 'delete' && type.pointers === 1 && !type.isConst;
      return isObject ? { name, push: `${layout.call(deletingPush(names, type, false), name)};` } : undefined;
    });
  });
  return found.every((item) => item !== undefined) ? found : undefined;
}
