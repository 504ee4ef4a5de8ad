import { groupsOf } from '../../../common/groups';
import { isQtClass } from '../flow/naming';
import type { Handover, Sighting } from '../flow/observations';
import { at, buildsOf, capitalized, describeSubject, isNamedAsLeaving, sightings, subjectName, turns } from './explain';
import { insertion } from './fixes/edits';
import { destroyWhereLost } from './fixes/push';
import { StatementEditor } from './fixes/statement-editor';
import { Tree } from './fixes/tree';
import { firstThatWorks, type Proposal } from './fixes/trial';
import type { Draft, Rule, RuleContext } from './rule';

const NAME = 'leaked-allocation';

export const leakedAllocation: Rule = {
  name: NAME,
  severity: 'warning',
  summary: 'An owned object or an open handle is lost with no leave at all.',
  reason: `The last pointer to it goes out of scope or is overwritten: after an early return, after a \`Pop\` where \`PopAndDestroy\` was meant, or because an \`Append\` whose error is ignored did not take it.

Objects that may end their own lives, or that something else may have taken note of, are let pass unless another path deletes them.

The fixes destroy it where it is lost, turn the \`Pop\` into \`PopAndDestroy\`, or use \`AppendL\`.`,
  example: {
    before: `void CStore::CheckL()
    {
    CItem* item = CItem::NewLC();
    item->ValidateL();
    CleanupStack::Pop(item);
    }`,
    after: `void CStore::CheckL()
    {
    CItem* item = CItem::NewLC();
    item->ValidateL();
    CleanupStack::PopAndDestroy(item);
    }`,
  },

  check(context) {
    const lost = groupsOf(sightings(context, 'lost'), ({ subject }) => subject.birth.site.span.start).filter((group) =>
      isSurelyLost(context, group),
    );
    const refused = groupsOf(sightings(context, 'refused'), (sighting) => sighting.at.span.start);
    return [
      ...lost.map((group) => reportLost(context, group)),
      ...refused.map(([sighting]) => reportRefused(context, sighting)),
    ];
  },
};

type Losses = [Sighting<'lost'>, ...Sighting<'lost'>[]];

function handoversOf({ analysis }: RuleContext, [{ subject }]: Losses): readonly Handover[] {
  return analysis.handovers.get(subject.birth.site) ?? [];
}

function isSurelyLost(context: RuleContext, losses: Losses): boolean {
  const { birth, holder } = losses[0].subject;
  if (handoversOf(context, losses).some(({ how }) => how === 'deleted' || how === 'closed')) return true;
  const typeName = birth.type?.name ?? '';
  // Qt's objects belong to their parents.
  const mayHaveOwner =
    // Nobody writes `new CJob(…);` by mistake.
    (!holder && birth.site.label.startsWith('new')) ||
    context.names.ownsItself(typeName) ||
    context.names.lineage(typeName).names.some(isQtClass);
  return (
    birth.kind === 'handle' ||
    (birth.type !== undefined && !mayHaveOwner && losses.some(({ subject }) => !subject.isShared))
  );
}

function reportLost(context: RuleContext, losses: Losses): Draft {
  const [first] = losses;
  const { subject, after } = first;
  const isPopped = after?.label === 'Pop';
  const verb = subject.birth.kind === 'handle' ? 'closed' : 'deleted';
  const isAlways = handoversOf(context, losses).every(({ how }) => how === 'lost' || (how === 'pushed' && isPopped));
  const target = { rule: NAME, subject: subjectName(subject) };
  return {
    span: (subject.holder ?? subject.birth).site.span,
    subject: target.subject,
    message: `${capitalized(describeSubject(subject))} ${isPopped ? 'is popped but' : 'is'} ${isAlways ? `never ${verb}` : `not ${verb} on every path`}.`,
    related: [
      ...(after && isPopped ? [at(after, 'Pop does not destroy it')] : []),
      ...turns(context, first, subject.birth.site),
      ...losses.map((loss) => at(loss.at, `${subjectName(subject)} is lost here`)),
    ],
    builds: buildsOf(losses),
    fixes: () => [
      firstThatWorks(context, target, [
        after && isPopped ? destroyAtPop(after.span.end) : undefined,
        destroyAtLoss(context, losses),
      ]),
    ],
  };
}

function destroyAtPop(end: number): Proposal {
  return {
    title: 'Use `PopAndDestroy`',
    doubt: 'the `Pop` suggests that something else was meant to own it',
    edits: [insertion(end, 'AndDestroy')],
  };
}

function destroyAtLoss(context: RuleContext, losses: Losses): Proposal | undefined {
  const { holder, birth } = losses[0].subject;
  if (holder?.place.kind !== 'local') return undefined;
  const { name } = holder.place;
  const handovers = handoversOf(context, losses);
  const closer = handovers.find(({ how }) => how === 'closed')?.site.label;
  const code =
    birth.kind === 'handle'
      ? `${name}.${closer ?? 'Close'}();`
      : closer
        ? `${name}->${closer}();`
        : `delete${birth.isArray ? '[]' : ''} ${name};`;
  const tree = new Tree(context.analysis.model);
  const editor = new StatementEditor(context, tree);
  if (!losses.every((loss) => destroyWhereLost(context, tree, editor, loss.at, name, code))) return undefined;
  // Another path shows that this function is the one to end it, and how.
  const safe =
    handovers.some(({ how }) => how === 'deleted' || how === 'closed') &&
    handovers.every(({ how }) => how !== 'lent') &&
    losses.every(({ subject }) => !subject.isShared);
  return {
    title: `Add \`${code}\` where it is lost`,
    doubt: safe ? undefined : 'something else may own it',
    edits: editor.edits(),
  };
}

function reportRefused(context: RuleContext, sighting: Sighting<'refused'>): Draft {
  const { subject, at: call } = sighting;
  const target = { rule: NAME, subject: subjectName(subject) };
  const useLeavingForm = {
    title: `Use \`${call.label}L\``,
    doubt: 'a failure that was ignored then leaves',
    edits: [insertion(call.span.end, 'L')],
  };
  return {
    span: call.span,
    subject: target.subject,
    message: `${capitalized(describeSubject(subject))} leaks if \`${call.label}\` fails, since its error is ignored.`,
    related: [at(subject.birth.site, 'it is allocated here')],
    builds: sighting.builds,
    fixes: () => [
      isNamedAsLeaving(context) && !call.isInMacro ? firstThatWorks(context, target, [useLeavingForm]) : undefined,
    ],
  };
}
