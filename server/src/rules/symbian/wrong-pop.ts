import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import { hazards } from '../../diagnostics/hazards';
import { branchesTaken, pushedHere } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { describeItem } from '../../diagnostics/wording';
import type { Proposal } from '../../fixes/editing/proposal';
import { StatementEditor } from '../../fixes/editing/statement-editor';
import { isCallTo, isWholeStatement, treeOf } from '../../fixes/editing/tree';
import { firstThatWorks } from '../../fixes/editing/trial';
import type { Hazard } from '../../flow/interpret/observations';
import { replacement } from '../../syntax/edits';

export const wrongPop: Rule = {
  name: 'wrong-pop',
  severity: 'warning',
  summary: 'A pop names something other than the item that it takes.',
  reason: `A pop always takes the top item, whatever it names. A debug build checks the name and panics with E32USER-CBase 90; a release build silently pops or destroys the wrong object.

The fixes swap two pops, or first destroy the item that is in the way.`,
  example: {
    before: `void CStore::CopyL()
    {
    CItem* source = CItem::NewLC();
    CItem* copy = source->CloneLC();
    CleanupStack::PopAndDestroy(source);
    CleanupStack::PopAndDestroy(copy);
    }`,
    after: `void CStore::CopyL()
    {
    CItem* source = CItem::NewLC();
    CItem* copy = source->CloneLC();
    CleanupStack::PopAndDestroy(copy);
    CleanupStack::PopAndDestroy(source);
    }`,
  },

  check(context) {
    return groupsOf(hazards(context, 'wrong-pop'), ({ at }) => at.span.start).map(([hazard]) => {
      const { at, expected, found, builds } = hazard;
      const named = expected.place?.name ?? '';
      const position = hazard.pop?.count ? 'the last item that it takes is' : 'the top of the cleanup stack is';
      const isSameName = found.name === named;
      return {
        span: at.span,
        subject: named,
        message: `\`${at.label}\` names \`${named}\`, but ${position} ${isSameName ? 'an earlier value of it' : describeItem(found)} (panic E32USER-CBase 90).`,
        related: [pushedHere(found), ...branchesTaken(context, hazard, found.site)],
        builds,
        fixes: () => [firstThatWorks(context, { rule: this.name, subject: named }, proposals(context, hazard))],
      };
    });
  },
};

function* proposals(context: RuleContext, { at, found, expected }: Hazard<'wrong-pop'>): Generator<Proposal> {
  const { layout, analysis } = context;
  const { statement } = at;
  if (!statement || at.isInMacro || !isWholeStatement(at)) return;
  const tree = treeOf(analysis.model);
  const editor = (): StatementEditor => new StatementEditor(context);

  const next = tree.siblingsOf(statement)?.find(({ start }) => start > statement.start);
  if (next && (isCallTo(next, 'Pop') || isCallTo(next, 'PopAndDestroy'))) {
    yield {
      title: 'Swap the two pops',
      doubt: 'it changes the order in which the objects are popped',
      edits: editor().replace(statement, layout.slice(next)).replace(next, layout.slice(statement)).edits(),
    };
  }
  const variable = analysis.graph.locals.findLast(
    ({ name, declaredAt }) => name === found.name && declaredAt && tree.isVisibleAt(declaredAt, statement),
  );
  if (!variable) return;
  const item = variable.type?.pointers === 0 ? `&${variable.name}` : variable.name;
  yield {
    title: `Destroy \`${variable.name}\` first`,
    doubt: `\`${variable.name}\` may still be needed, or have another owner`,
    edits: editor()
      .insertBefore(statement, `${layout.call('CleanupStack::PopAndDestroy', item)};`)
      .edits(),
  };
  yield {
    title: `Name \`${variable.name}\` instead`,
    doubt: `the pop may have been meant for the object that it names`,
    edits: [replacement(expected.span, item)],
  };
}
