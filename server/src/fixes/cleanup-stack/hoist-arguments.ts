// In `note->ExecuteLD(TextL())` the call takes `note`, but its argument can leave first. No pop fits between the two,
// so the argument is moved into a variable.
import type { CallOperation, Node } from '../../flow/graph/graph';
import { looksLike } from '../../platform/guesses';
import { contains, plainType, typeWith, type Call, type Type } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import type { Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { hoist, type Hoisted } from './hoist';
import { offsetOf, popAt, propose, withPush, type Anchor, type Plan } from './push-plan';

const TEXT = typeWith(plainType('TDesC'), { isConst: true, isReference: true });

export function* evaluateArgumentsFirst(plan: Plan, anchor: Anchor): Generator<Proposal | undefined> {
  const { context, handovers, subject, name } = plan;
  const hoisted = handovers
    .filter(({ how }) => how === 'given-first' || how === 'destroyed')
    .flatMap(({ node }) => leavingArguments(plan, node));
  if (hoisted.length === 0 || !hoisted.every((each) => each !== undefined)) return;
  const title = `Work out the ${hoisted.length > 1 ? 'arguments' : 'argument'} first`;
  const doubt = hoisted.find((each) => each.doubt)?.doubt;
  const addPops = (editor: StatementEditor): boolean =>
    handovers.every(
      (handover) =>
        handover.how === 'escaped' || handover.site.span.start < offsetOf(anchor) || popAt(plan, editor, handover),
    );

  const inPlace = withPush(plan, anchor);
  for (const { statement, declaration, use } of hoisted) inPlace.declareBefore(statement, declaration).edit(use);
  if (addPops(inPlace)) yield propose(plan, inPlace, { title: `${title}, with \`${name}\` pushed`, doubt });

  // An argument that pushes an item of its own must be evaluated before the object is created.
  const creation = subject.holder?.site.statement;
  if (!creation || hoisted.some((each) => dependsOnLater(plan, each, creation.start))) return;
  for (const editor of [new StatementEditor(context), withPush(plan, anchor)]) {
    const isPushed = editor.edits()?.length !== 0;
    for (const { declaration, use } of hoisted) editor.declareBefore(creation, declaration).edit(use);
    const order = `it works that out before \`${name}\` is made`;
    if (!isPushed) yield { title, doubt: order, edits: editor.edits() };
    else if (addPops(editor)) yield propose(plan, editor, { title, doubt: order });
  }
}

/** The outermost calls that can leave, among the arguments of a call. Undefined stands for one that cannot be moved. */
function leavingArguments({ context, tree }: Plan, taker: Node): (Hoisted | undefined)[] {
  const { operation, site } = taker;
  if (operation.kind !== 'call' || !site.statement) return [];
  const leaves = context.analysis.reach.leaves.filter((leave) => leave.site.statement === site.statement);
  const [call] = tree.find(
    (part): part is Call => part.kind === 'call' && part.callee.end === site.span.end,
    site.statement,
  );
  return (call?.args ?? []).flatMap((argument, index) => {
    const outermost = leaves.findLast((leave) => contains(argument, leave.site.span))?.node;
    if (!outermost) return [];
    const isWhole = argument.kind === 'call' && argument.callee.end === outermost.site.span.end;
    const wanted = operation.callee.parameters?.[index]?.type ?? parameterOfDialog(operation);
    return [outermost.operation.kind === 'call' ? hoist(context, outermost, isWhole ? wanted : undefined) : undefined];
  });
}

function parameterOfDialog({ callee, receiver }: CallOperation): Type | undefined {
  if (callee.name !== 'ExecuteLD') return undefined;
  return looksLike.note(receiver?.type?.name) ? TEXT : plainType('TInt');
}

function dependsOnLater({ context }: Plan, { expression }: Hoisted, offset: number): boolean {
  const later = context.analysis.graph.locals.filter(({ declaredAt }) => declaredAt && declaredAt.start >= offset);
  return holds(expression, (part) => part.kind === 'name' && later.some(({ name }) => name === part.name));
}
