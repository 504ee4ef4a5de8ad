// Sets a member to null once its object is destroyed.
import type { RuleContext } from '../diagnostics/context';
import type { Place, Site } from '../flow/graph/graph';
import { scan } from '../syntax/tokens';
import { holds, variableName } from '../syntax/walk';
import type { Proposal } from './editing/proposal';
import { StatementEditor } from './editing/statement-editor';
import { isWholeStatement } from './editing/tree';
import { isReadAfter } from './member-reads';

export function clearMember(context: RuleContext, member: Place, destroyedAt: Site): Proposal | undefined {
  if (!isAssignable(context, member)) return undefined;
  const { name } = member;
  const { statement } = destroyedAt;
  const doubtOfRead = (): string | undefined =>
    isReadAfter(context, name, statement)
      ? `the old value of \`${name}\` may be read before it is set again`
      : undefined;
  return {
    title: `Set \`${name}\` to NULL`,
    doubt: isWholeStatement(destroyedAt) ? doubtOfRead() : `the statement does more than destroy \`${name}\``,
    edits: new StatementEditor(context).insertAfter(statement, `${name} = NULL;`).edits(),
  };
}

/**
 * A const method may assign only a mutable member. If it already assigns this one with no cast, the member is mutable.
 */
function isAssignable({ analysis: { model }, layout }: RuleContext, { name }: Place): boolean {
  let depth = 0;
  const isConst = scan(layout.slice({ start: model.nameSpan.end, end: model.body.start })).tokens.some(({ text }) => {
    if (text === '(') depth++;
    if (text === ')') depth--;
    return depth === 0 && text === 'const';
  });
  return !isConst || holds(model.body, (part) => part.kind === 'assign' && variableName(part.target) === name);
}
