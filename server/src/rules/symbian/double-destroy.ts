import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import { buildsOf, hazards } from '../../diagnostics/hazards';
import { ifLeaves, noteOnPartialTransfer } from '../../diagnostics/leaves';
import { at, pushedHere } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { capitalized, describeItem } from '../../diagnostics/wording';
import { deletingPush } from '../../fixes/cleanup-stack/cleanup-items';
import { pushAgainAfter } from '../../fixes/cleanup-stack/resize';
import type { Proposal } from '../../fixes/editing/proposal';
import { StatementEditor } from '../../fixes/editing/statement-editor';
import { isCallTo, isWholeStatement } from '../../fixes/editing/tree';
import { firstThatWorks } from '../../fixes/editing/trial';
import { nodesOfKind, type Site } from '../../flow/graph/graph';
import { calleeNameAt, isPlainPop, isPlainPush, isPopAndDestroy } from '../../flow/graph/sites';
import type { Pushed, Hazard } from '../../flow/interpret/observations';
import { looksLike } from '../../platform/guesses';
import { replacement } from '../../syntax/edits';

type Twice = Hazard<'destroyed-twice'>;

const OWNER_IN_DOUBT = 'the object leaks unless its new owner really destroys it';

export const doubleDestroy: Rule = {
  name: 'double-destroy',
  severity: 'warning',
  summary: 'An object is on the cleanup stack although something else destroys it.',
  reason: `An object has one owner at a time. If it is pushed twice, is deleted while it is pushed, is a member that the destructor will delete, or has been handed to a container or to \`ExecuteLD\`, then the cleanup stack destroys it a second time. That corrupts the heap, usually to end in KERN-EXEC 3.

It is reported only where it can happen: a member that is popped before anything can leave is harmless.

The fixes turn the \`delete\` into \`PopAndDestroy\`, or move the \`Pop\` to where the ownership passes. A cell that \`ReAllocL\` may have moved is popped and pushed again.`,
  example: {
    before: `void CView::AskL()
    {
    CQuery* query = CQuery::NewLC();
    query->SetPromptL(KPrompt);
    query->ExecuteLD(R_QUERY);
    CleanupStack::Pop(query);
    }`,
    after: `void CView::AskL()
    {
    CQuery* query = CQuery::NewLC();
    query->SetPromptL(KPrompt);
    CleanupStack::Pop(query);
    query->ExecuteLD(R_QUERY);
    }`,
  },
  codeScanner: ['pushmember', 72, 'memberlc', 49],

  check(context) {
    return groupsOf(hazards(context, 'destroyed-twice'), ({ item }) => item.site.span.start).map((group) => {
      const [first] = group;
      const { item, other, cause } = first;
      const subject = item.name ?? item.site.label;
      const triggers = groupsOf(group, (hazard) => hazard.at.span.start).map(([hazard]) =>
        at(hazard.at, trigger(hazard)),
      );
      return {
        span: other.span,
        subject,
        message: `${capitalized(describeItem(item))} is destroyed twice${first.byLeave ? ` if ${ifLeaves(first.at)}` : ''}: ${why(first)}.${other === first.at ? noteOnPartialTransfer(context, other) : ''}`,
        related: [
          pushedHere(item),
          ...(cause === 'deleted' ? [at(other, 'it is freed here, but stays pushed')] : []),
          ...triggers,
        ],
        builds: buildsOf(group),
        causes: [item.site.span],
        fixes: () => [firstThatWorks(context, { rule: this.name, subject }, proposals(context, first))],
      };
    });
  },
};

function why({ cause, other, at: site }: Twice): string {
  if (cause === 'deleted') return `\`${other.label}\` frees it while it is still on the cleanup stack`;
  if (cause === 'pushed') return 'it is on the cleanup stack twice';
  if (cause === 'member') return 'by the cleanup stack, and by the destructor of the class that holds it';
  return other === site
    ? 'that call owns it, but it is still on the cleanup stack'
    : `it is still on the cleanup stack after \`${other.label}\` has taken it`;
}

function trigger({ at: site, byLeave }: Twice): string {
  if (byLeave) return `${site.label} can leave here`;
  return site.operation?.kind === 'return' ? 'it is left on the cleanup stack here' : `${site.label} destroys it here`;
}

function* proposals(context: RuleContext, { item, other, cause, at: trigger }: Twice): Generator<Proposal> {
  const { analysis, layout } = context;
  const editor = (): StatementEditor => new StatementEditor(context);
  const pops = [...(analysis.popsOf.get(item.site)?.keys() ?? [])];
  const [pop] = pops.length === 1 ? pops : [];
  const popStatement = pop && !pop.isInMacro && isWholeStatement(pop) ? pop.statement : undefined;
  if (other.isInMacro || cause === 'pushed') return;
  const again = pushAgainAfter(context, other);
  if (again) yield again;

  if (cause === 'deleted' && item.name && isCallTo(other.statement, 'delete')) {
    const code = `${layout.call('CleanupStack::PopAndDestroy', item.name)};`;
    const title = 'Use `PopAndDestroy` in place of `delete`';
    const doubt = endsAlike(context, item, other) ? undefined : 'the item may not do all that this `delete` does';
    yield { title, doubt, edits: editor().replace(other.statement, code).edits() };
    yield {
      title,
      doubt: 'it removes a pop that other paths may need',
      edits: editor().replace(other.statement, code).remove(popStatement).edits(),
    };
  }
  if (popStatement && pop && isPlainPop(pop) && cause !== 'deleted') {
    if (other === item.site && isWholeStatement(other) && isPlainPush(other)) {
      yield {
        title: 'Remove the push and its pop',
        doubt: OWNER_IN_DOUBT,
        edits: editor().remove(other.statement).remove(popStatement).edits(),
      };
    }
    const [title, code] = ['Pop it as soon as its owner has it', layout.slice(popStatement)];
    if (other === trigger)
      yield {
        title,
        doubt: looksLike.destroyingItsObject(calleeNameAt(other)) ? undefined : OWNER_IN_DOUBT,
        edits: editor().remove(popStatement).insertBefore(other.statement, code).edits(),
      };
    else
      yield {
        title,
        doubt: OWNER_IN_DOUBT,
        edits: editor().remove(popStatement).insertAfter(other.statement, code).edits(),
      };
  }
  if (cause === 'given' && isPopAndDestroy(trigger) && !trigger.isInMacro) {
    yield {
      title: 'Use `Pop`',
      doubt: OWNER_IN_DOUBT,
      edits: [replacement({ start: trigger.span.end - 'AndDestroy'.length, end: trigger.span.end }, '')],
    };
  }
}

function endsAlike({ analysis, names }: RuleContext, { cleanup }: Pushed, deletion: Site): boolean {
  const operation = nodesOfKind(analysis.graph, 'delete').find(({ site }) => site === deletion)?.operation;
  if (!operation?.operand.type || operation.isArray !== (cleanup === 'array-delete')) return false;
  return cleanup !== 'by-overload' || deletingPush(names, operation.operand.type, false) === 'CleanupStack::PushL';
}
