// Dealing with the null that a plain `new` gives when memory runs out.
import type { RuleContext } from '../diagnostics/context';
import type { Fix } from '../diagnostics/diagnostic';
import { isNamedAsLeaving } from '../diagnostics/leaves';
import { isPointer } from '../domain/types';
import { insertion, type Edit } from '../syntax/edits';
import { plainType, type Expression, type New, type Span, type Statement, type Type } from '../syntax/model';
import { holds } from '../syntax/walk';
import type { Target } from './editing/proposal';
import { StatementEditor } from './editing/statement-editor';
import { treeOf } from './editing/tree';
import { firstThatWorks } from './editing/trial';

/** On null, the fix leaves if the function's name allows that, and returns otherwise. */
export function nullTestFix(context: RuleContext, target: Target, at: Span): Fix | undefined {
  const { layout, analysis } = context;
  const tree = treeOf(analysis.model);
  const [creation] = tree.find((part): part is New => part.kind === 'new' && part.start === at.start);
  if (!creation || tree.ancestry(creation).some(({ kind }) => kind === 'lambda')) return undefined;
  const [statement] = tree.enclosingStatements(creation);
  const holder = statement && holderOf(creation, statement);
  const pointer = holder && layout.slice(holder);
  const follow = (code: string): Edit[] | undefined =>
    pointer === undefined ? undefined : new StatementEditor(context).insertAfter(statement, code).edits();

  if (!isNamedAsLeaving(context)) {
    const exit = analysis.model.role === 'function' ? returnOfFailure(analysis.model.returns) : undefined;
    return firstThatWorks(context, target, [
      {
        title: 'Return if it is null',
        doubt: 'the rest of the function is skipped, and its callers must expect that',
        edits: exit === undefined ? undefined : follow(`${layout.call('if ', `!${pointer ?? ''}`)} ${exit};`),
      },
    ]);
  }

  const isTestedLater = holds(
    analysis.model.body,
    (part) => part.kind === 'if' && part.start > creation.end && testsAlone(part.test, target.subject),
  );
  const doubt = isTestedLater ? `\`${target.subject}\` is tested later, and a leave would skip that` : undefined;
  const takesELeave = creation.placement.length === 0 && hasLeavingNew(context, creation.type);
  return firstThatWorks(context, target, [
    {
      title: 'Use `new (ELeave)`',
      doubt,
      edits: takesELeave ? [insertion(creation.keywordEnd, layout.call(' ', 'ELeave'))] : undefined,
    },
    { title: 'Leave if it is null', doubt, edits: follow(`${layout.call('User::LeaveIfNull', pointer ?? '')};`) },
  ]);
}

/** The variable that gets the object, if the statement does nothing else. */
function holderOf(creation: New, statement: Statement): Span | undefined {
  if (statement.kind === 'declaration') {
    const [variable, another] = statement.variables;
    return !another && variable?.args[0] === creation && !variable.isStatic ? variable.name : undefined;
  }
  const assignment = statement.kind === 'expression' ? statement.expression : undefined;
  return assignment?.kind === 'assign' && assignment.value === creation && assignment.target.kind === 'name'
    ? assignment.target
    : undefined;
}

function returnOfFailure(type: Type | undefined): string | undefined {
  if (isPointer(type)) return 'return NULL';
  if (!type || type.isReference) return undefined;
  return new Map([
    ['void', 'return'],
    ['TInt', 'return KErrNoMemory'],
    ['TBool', 'return EFalse'],
    ['bool', 'return false'],
  ]).get(type.name);
}

/** Whether a condition tests the pointer itself, and not something that it leads to. */
function testsAlone(test: Expression, pointer: string): boolean {
  if (test.kind === 'unary') return test.operator === '!' && testsAlone(test.operand, pointer);
  if (test.kind === 'binary') return testsAlone(test.left, pointer) || testsAlone(test.right, pointer);
  return test.kind === 'name' && test.name === pointer;
}

/** A class's own `operator new` hides all others, among them the one that takes `ELeave`. */
function hasLeavingNew({ names }: RuleContext, type: Type): boolean {
  return ['operator new', 'operator new[]'].every((name) => {
    const query = { name, owner: type.name, hasReceiver: true, isQualified: true };
    const leaving = names.resolveCall({ ...query, argumentTypes: [undefined, plainType('TLeave')] });
    return !names.resolveCall(query).returns || leaving.parameters?.[1]?.type.name === 'TLeave';
  });
}
