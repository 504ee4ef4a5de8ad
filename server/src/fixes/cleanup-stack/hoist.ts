// Moving part of a statement into a variable of its own, just before that statement.
import type { RuleContext } from '../../diagnostics/context';
import type { Node, NodeOf } from '../../flow/graph/graph';
import { looksLike } from '../../platform/guesses';
import { replacement, type Edit } from '../../syntax/edits';
import { contains, type Call, type New, type Statement, type Type } from '../../syntax/model';
import { holds, type Part } from '../../syntax/walk';
import { treeOf } from '../editing/tree';
import { typeOfResult } from '../editing/type-text';
import { mayChangeWhatIsRead } from './hoist-order';
import { variableNameFor } from './variable-name';

export interface Hoisted {
  readonly statement: Statement;
  readonly expression: Call | New;
  readonly name: string;
  readonly type: Type;
  /** The new variable's declaration, and the edit that uses it. */
  readonly declaration: string;
  readonly use: Edit;
  readonly doubt?: string;
}

/** Returns undefined if the expression's type is unknown, or if the statement does not evaluate it exactly once. */
export function hoist(context: RuleContext, node: Node, wanted?: Type): Hoisted | undefined {
  const { operation, site } = node;
  const { statement } = site;
  const tree = treeOf(context.analysis.model);
  if (!statement || site.isInMacro) return undefined;
  const [expression] = tree.find(
    (part): part is Call | New =>
      operation.kind === 'call'
        ? part.kind === 'call' && part.callee.end === site.span.end
        : part.kind === 'new' && part.start === site.span.start,
    statement,
  );
  const written = expression && typeOfResult(context, node as NodeOf<'call' | 'allocate'>, expression, wanted);
  if (!expression || !written || !['expression', 'declaration', 'if', 'return'].includes(statement.kind))
    return undefined;
  const around = tree
    .ancestry(expression)
    .filter((part) => part !== expression && part !== statement && contains(statement, part));
  if (around.some(isConditional) || context.layout.hasDirective(expression)) return undefined;

  const name = variableNameFor(context, node, written.type);
  const head = statement.kind === 'if' ? statement.test : statement;
  const isOtherEffect = (part: Part): boolean =>
    hasEffect(part) && !around.includes(part) && !contains(expression, part);
  const isAlone =
    !holds(head, isOtherEffect) &&
    (statement.kind !== 'declaration' || statement.variables.length === 1) &&
    !mayChangeWhatIsRead(context, expression, head);
  return {
    statement,
    expression,
    name,
    type: written.type,
    declaration: `${written.text} ${name} = ${context.layout.slice(expression)};`,
    use: replacement(expression, name),
    doubt: written.doubt ?? (isAlone ? undefined : 'it changes the order of evaluation'),
  };
}

/** Whether the part may skip or delay its operands. A TRAP counts too, since its argument must stay inside it. */
function isConditional(part: Part): boolean {
  if (part.kind === 'call') return part.callee.kind === 'name' && looksLike.conditionalMacro(part.callee.name);
  return part.kind === 'binary'
    ? ['&&', '||', ','].includes(part.operator)
    : ['choice', 'lambda', 'statements'].includes(part.kind);
}

function hasEffect(part: Part): boolean {
  return (
    ['call', 'new', 'assign', 'delete'].includes(part.kind) ||
    (part.kind === 'unary' && ['++', '--'].includes(part.operator))
  );
}
