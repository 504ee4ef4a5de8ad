// Puts an unnamed object in a variable, so that it can be pushed.
import type { RuleContext } from '../../diagnostics/context';
import type { Subject } from '../../flow/interpret/observations';
import { auditPush } from '../audit/audit';
import type { Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { hoist, type Hoisted } from './hoist';
import { pushStylesFor } from './push-styles';

export function* hoistProposals(context: RuleContext, subject: Subject): Generator<Proposal> {
  const { analysis, layout } = context;
  const handovers = analysis.handovers.get(subject.origin.site) ?? [];
  const hoisted = hoistObject(context, subject);
  if (!hoisted || (hoisted.statement.kind !== 'expression' && hoisted.statement.kind !== 'declaration')) return;
  const { statement, name, type, declaration, use } = hoisted;
  const isKept = handovers.length > 0 && handovers.every(({ how }) => how === 'given-last');
  const isHandedOn = handovers.some(({ how }) => how !== 'lost');
  const doubtOfEnd = isHandedOn
    ? `it takes the call to own \`${name}\` once it returns`
    : `it also destroys \`${name}\`, which something may still use`;
  const doubtOfOwner = subject.origin.isPresumed
    ? `only its name says that \`${subject.origin.site.label}\` gives an object to own`
    : undefined;

  for (const style of pushStylesFor(context, { name, type, origin: subject.origin, handovers })) {
    const editor = new StatementEditor(context)
      .declareBefore(statement, declaration, ...style.code)
      .edit(use)
      .insertAfter(
        statement,
        `${layout.call(isHandedOn ? 'CleanupStack::Pop' : 'CleanupStack::PopAndDestroy', name)};`,
      );
    yield {
      title: `Keep it in a variable \`${name}\`, and push that`,
      doubt: hoisted.doubt ?? style.doubt ?? doubtOfOwner ?? (isKept ? undefined : doubtOfEnd),
      edits: editor.edits(),
      audit: auditPush(context, { name, steps: style.steps }),
    };
  }
}

export function hoistObject(context: RuleContext, { origin }: Subject): Hoisted | undefined {
  const { graph, handovers } = context.analysis;
  const creator = graph.nodes.find(({ site }) => site === origin.site);
  const taker = handovers.get(origin.site)?.[0]?.node.operation;
  // The element type of the array that takes a new buffer tells whether that is an `HBufC` or an `HBufC8`.
  const element = taker?.kind === 'call' ? taker.receiver?.type?.templateArguments[0] : undefined;
  const hoisted = creator && hoist(context, creator, element && { ...element, pointers: 1 });
  return hoisted?.type.pointers === 1 ? hoisted : undefined;
}
