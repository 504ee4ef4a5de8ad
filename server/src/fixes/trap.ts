// Wrapping what leaves in a trap. It is never safe: someone must decide what becomes of the error.
import type { RuleContext } from '../diagnostics/context';
import type { Fix } from '../diagnostics/diagnostic';
import { isInteger, isPointer } from '../domain/types';
import { insertion, replacement, type Edit } from '../syntax/edits';
import { contains, type Statement } from '../syntax/model';
import { holds } from '../syntax/walk';
import type { Proposal, Target } from './editing/proposal';
import { StatementEditor } from './editing/statement-editor';
import { treeOf, type Tree } from './editing/tree';
import { firstThatWorks } from './editing/trial';

export interface Trap {
  readonly macro: string;
  readonly doubt: string;
  /** The trap passes the error on, so the code after it is still skipped after a leave. */
  readonly passesErrorOn: boolean;
}

export const IGNORING: Trap = { macro: 'TRAP_IGNORE', doubt: 'it drops the error', passesErrorOn: false };
export const THROWING: Trap = {
  macro: 'QT_TRAP_THROWING',
  doubt: 'the leave becomes a C++ exception, which a caller must catch',
  passesErrorOn: true,
};

export function trapFix(context: RuleContext, target: Target, trap: Trap): Fix | undefined {
  const { leaves } = context.analysis.reach;
  const statements = [...new Set(leaves.map(({ site }) => site.statement))];
  // Ignoring the function's own `User::Leave` would only skip it.
  const skipsLeave = !trap.passesErrorOn && leaves.some(({ isExplicit }) => isExplicit);
  if (skipsLeave || !statements.every((statement) => statement !== undefined)) return undefined;
  const tree = treeOf(context.analysis.model);
  const title = `Wrap the ${leaves.length > 1 ? 'calls' : 'call'} in ${trap.macro}`;
  const propose = (edits: Edit[] | undefined): Proposal => ({ title, doubt: trap.doubt, edits });
  const wrapEach = (): Proposal => {
    const wrapped = statements.map((statement) => wrapOne(context, tree, statement, trap));
    return propose(wrapped.every((edits) => edits !== undefined) ? wrapped.flat() : undefined);
  };
  return firstThatWorks(context, target, [
    statements.length === 1 ? wrapEach() : undefined,
    ...runsAround(tree, statements).map((run) => propose(wrapRun(context, run, trap))),
    trap.passesErrorOn ? wrapEach() : undefined,
  ]);
}

function wrapOne(context: RuleContext, tree: Tree, statement: Statement, { macro }: Trap): Edit[] | undefined {
  const { layout, analysis } = context;
  const [open = '', close = ''] = layout.call(macro, '\0').split('\0');
  if (layout.hasDirective(statement)) return undefined;
  if (statement.kind === 'expression') {
    const edits = [insertion(statement.start, open), insertion(statement.end - 1, close)];
    return precedesKeyword(tree, statement)
      ? [insertion(statement.start, '{ '), ...edits, insertion(statement.end, ' }')]
      : edits;
  }

  const editor = new StatementEditor(context);
  if (statement.kind === 'declaration') {
    const [variable, another] = statement.variables;
    const [value] = variable?.args ?? [];
    const { type } = variable ?? {};
    const zero = isPointer(type) ? 'NULL' : isInteger(type) && !type?.isConst ? '0' : undefined;
    if (!variable || another || !value || !zero || type?.isReference) return undefined;
    return editor
      .edit(replacement(value, zero))
      .insertAfter(statement, `${open}${variable.name.name} = ${layout.slice(value)}${close};`)
      .edits();
  }
  const { returns } = analysis.model;
  if (
    statement.kind !== 'return' ||
    !statement.value ||
    !isInteger(returns) ||
    returns?.isReference ||
    holds(analysis.model.body, (part) => part.kind === 'name' && part.name === 'result')
  )
    return undefined;
  return editor
    .insertBefore(statement, `${returns?.name ?? ''} result = 0;`)
    .insertBefore(statement, `${open}result = ${layout.slice(statement.value)}${close};`)
    .edit(replacement(statement.value, 'result'))
    .edits();
}

/** A trap is a block, so the semicolon after it would part an `else` from its `if`, or a `while` from its `do`. */
function precedesKeyword(tree: Tree, statement: Statement): boolean {
  const parent = tree.parentOf(statement);
  if (parent?.kind === 'if') return (parent.yes === statement && !!parent.no) || precedesKeyword(tree, parent);
  return parent?.kind === 'loop' && (!parent.testsFirst || precedesKeyword(tree, parent));
}

/** Runs of neighbouring statements that hold all the given ones, shortest first. */
function runsAround(tree: Tree, statements: readonly Statement[]): Statement[][] {
  const [first] = statements;
  return (first ? tree.enclosingStatements(first) : []).flatMap((start) => {
    const following = tree.siblingsOf(start)?.filter((sibling) => sibling.start >= start.start) ?? [];
    const last = following.findLastIndex((sibling) => statements.some((statement) => contains(sibling, statement)));
    if (!statements.every((statement) => following.some((sibling) => contains(sibling, statement)))) return [];
    // What is declared inside a TRAP cannot be used after it.
    const isSelfContained = (run: Statement[]): boolean => {
      const declared = run.flatMap((statement) =>
        statement.kind === 'declaration' ? statement.variables.map(({ name }) => name.name) : [],
      );
      return !following
        .slice(run.length)
        .some((rest) => holds(rest, (part) => part.kind === 'name' && declared.includes(part.name)));
    };
    return following
      .map((_, index) => following.slice(0, index + 1))
      .slice(last)
      .filter(isSelfContained)
      .slice(0, 4);
  });
}

function wrapRun(context: RuleContext, run: readonly Statement[], { macro }: Trap): Edit[] | undefined {
  const { layout } = context;
  const span = { start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 };
  // A jump out of a TRAP skips its end, and a bare comma would split the macro's argument.
  const isInvalid = (statement: Statement): boolean =>
    holds(statement, (part) => {
      if (part.kind === 'declaration')
        return (
          part.variables.length > 1 ||
          part.variables.some(({ type }) => type.isArray || type.templateArguments.length > 1)
        );
      return ['return', 'goto', 'label'].includes(part.kind);
    }) || jumpsOut(statement);
  if (run.some(isInvalid) || layout.hasDirective(span) || run.some(({ kind }) => kind === 'guarded')) return undefined;
  const separator = layout.lineEnd + layout.indentAt(span.start);
  return [
    insertion(span.start, `${macro}(${separator}`),
    insertion(layout.endOfLineAfter(span.end) ?? span.end, `${separator});`),
  ];
}

function jumpsOut(statement: Statement): boolean {
  if (statement.kind === 'block') return statement.body.some(jumpsOut);
  if (statement.kind === 'if') return jumpsOut(statement.yes) || (statement.no !== undefined && jumpsOut(statement.no));
  return statement.kind === 'switch'
    ? holds(statement, ({ kind }) => kind === 'continue')
    : ['break', 'continue', 'case'].includes(statement.kind);
}
