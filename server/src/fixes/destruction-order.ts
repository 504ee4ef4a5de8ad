// An unwind destroys objects in the reverse order of their declarations. A `delete` may keep another order on purpose.
import type { RuleContext } from '../diagnostics/context';
import { isBuiltIn } from '../platform/fundamental-types';
import { contains, type Span, type Statement, type Type, type Variable } from '../syntax/model';
import { calleeName, variableName, type Part } from '../syntax/walk';
import { treeOf } from './editing/tree';

/** The variables that are declared further down in the same block, and may have destructors. */
export function objectsAfter({ analysis, names }: RuleContext, declaration: Statement): Variable[] {
  const later =
    treeOf(analysis.model)
      .siblingsOf(declaration)
      ?.filter(({ start }) => start > declaration.start) ?? [];
  const typeOf = ({ name, type }: Variable): Type =>
    analysis.graph.locals.find(({ declaredAt }) => declaredAt?.start === name.start)?.type ?? type;
  return later
    .flatMap((statement) => (statement.kind === 'declaration' ? statement.variables : []))
    .filter((variable) => {
      const { name, pointers, isReference } = names.expandAlias(typeOf(variable));
      return pointers === 0 && !isReference && !isBuiltIn(name);
    });
}

/** Why a throw might destroy the object that `owner` points to at the wrong moment, if that were left to a destructor. */
export function doubtOfOrder(
  context: RuleContext,
  owner: Variable,
  [later]: readonly Variable[],
  deletions: readonly Span[],
): string | undefined {
  if (isBuiltIn(context.names.expandAlias(owner.type).name)) return undefined;
  if (later) return `a throw would destroy it after \`${later.name.name}\`, which its destructor may need`;
  const other = endedOutOfTurn(context, owner, deletions);
  return other && `a throw would destroy it and \`${other}\` in the other order`;
}

/** Another pointer whose object is ended before this one's though it is older, or after it though it is younger. */
function endedOutOfTurn({ analysis }: RuleContext, owner: Variable, deletions: readonly Span[]): string | undefined {
  const tree = treeOf(analysis.model);
  const endings = tree.find((part): part is Part => endedBy(part) !== undefined && part.start > owner.name.end);
  const isOutOfTurn = (ending: Part, deletion: Span): boolean => {
    const declaredAt = analysis.graph.locals.find(({ name }) => name === endedBy(ending))?.declaredAt;
    const block = tree.parentOf(tree.enclosingStatements(ending)[0] ?? ending);
    if (!declaredAt || endedBy(ending) === owner.name.name || !block || !contains(block, deletion)) return false;
    return declaredAt.start < owner.name.start === ending.start < deletion.start;
  };
  const ending = endings.find((each) => deletions.some((deletion) => isOutOfTurn(each, deletion)));
  return ending && endedBy(ending);
}

function endedBy(part: Part): string | undefined {
  if (part.kind === 'delete') return variableName(part.operand);
  const isReset = part.kind === 'call' && calleeName(part.callee) === 'reset' && part.args.length === 0;
  return isReset && part.callee.kind === 'member' ? variableName(part.callee.object) : undefined;
}
