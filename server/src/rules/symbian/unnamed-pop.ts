import type { Rule } from '../../diagnostics/rule';
import { firstThatWorks } from '../../fixes/editing/trial';
import { replacement } from '../../syntax/edits';

export const unnamedPop: Rule = {
  name: 'unnamed-pop',
  severity: 'off',
  summary: 'A pop does not name the item that it expects.',
  reason: `A debug build checks a named item, and so finds a mistake at the pop instead of long after it. It is reported where the item is the same variable on every path.

The fix adds the name.`,
  example: {
    before: `void CStore::CheckL()
    {
    CItem* item = CItem::NewLC();
    item->ValidateL();
    CleanupStack::PopAndDestroy();
    }`,
    after: `void CStore::CheckL()
    {
    CItem* item = CItem::NewLC();
    item->ValidateL();
    CleanupStack::PopAndDestroy(item);
    }`,
  },

  check(context) {
    const { analysis, layout } = context;
    return analysis.graph.nodes.flatMap(({ operation, site }) => {
      const names = analysis.popped.get(site);
      const [name] = names?.size === 1 ? names : [];
      if (operation.kind !== 'pop' || operation.expected || site.isInMacro || !name) return [];
      const { call } = operation;
      const args = layout.call('', ...call.args.map((argument) => layout.slice(argument)), name);
      // With several bases, or through an interface, the pointer that was pushed may not equal the variable.
      const proposal = {
        title: `Name \`${name}\``,
        doubt: 'a debug build then panics if another item is on top',
        edits: [replacement({ start: call.callee.end, end: call.end }, args)],
      };
      return {
        span: site.span,
        subject: name,
        message: `\`${site.label}\` does not name \`${name}\`, so a debug build cannot check it.`,
        related: [],
        fixes: () => [firstThatWorks(context, { rule: this.name, subject: name }, [proposal])],
      };
    });
  },
};
