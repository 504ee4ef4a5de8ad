// Wrapping what leaves in TRAP_IGNORE. It is never safe: someone must decide that the error may be dropped.
import { isInteger, isPointer } from '../../flow/naming';
import { contains, type Statement } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import type { Fix, RuleContext } from '../rule';
import { insertion, replacement, type Edit } from './edits';
import { StatementEditor } from './statement-editor';
import { Tree } from './tree';
import { firstThatWorks, type Proposal, type Target } from './trial';

export function trapFix(context: RuleContext, target: Target): Fix | undefined {
  const { leaves } = context.analysis.reach;
  const statements = [...new Set(leaves.map(({ site }) => site.statement))];
  // Trapping the function's own `User::Leave` would only skip it.
  if (leaves.some(({ isExplicit }) => isExplicit) || !statements.every((statement) => statement !== undefined))
    return undefined;
  const tree = new Tree(context.analysis.model);
  const title = `Wrap the ${leaves.length > 1 ? 'calls' : 'call'} in TRAP_IGNORE`;
  const propose = (edits: Edit[] | undefined): Proposal => ({ title, doubt: 'it drops the error', edits });
  const [only] = statements.length === 1 ? statements : [];
  return firstThatWorks(context, target, [
    only && propose(wrapOne(context, tree, only)),
    ...runsAround(tree, statements).map((run) => propose(wrapRun(context, run))),
  ]);
}

function brackets({ layout }: RuleContext): [open: string, close: string] {
  const [open = '', close = ''] = layout.call('TRAP_IGNORE', '\0').split('\0');
  return [open, close];
}

function wrapOne(context: RuleContext, tree: Tree, statement: Statement): Edit[] | undefined {
  const { layout, analysis } = context;
  const [open, close] = brackets(context);
  if (layout.hasDirective(statement)) return undefined;
  if (statement.kind === 'expression') return [insertion(statement.start, open), insertion(statement.end - 1, close)];

  const editor = new StatementEditor(context, tree);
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

/** Runs of neighbouring statements that hold all the given ones, shortest first. */
function runsAround(tree: Tree, statements: readonly Statement[]): Statement[][] {
  const [first] = statements;
  return (first ? tree.listedAncestry(first) : []).flatMap((start) => {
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

function wrapRun(context: RuleContext, run: readonly Statement[]): Edit[] | undefined {
  const { layout } = context;
  const span = { start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 };
  // A jump out of a TRAP skips its end, and a bare comma would split the macro's argument.
  const isUnfit = (statement: Statement): boolean =>
    holds(statement, (part) => {
      if (part.kind === 'declaration')
        return (
          part.variables.length > 1 ||
          part.variables.some(({ type }) => type.isArray || type.templateArguments.length > 1)
        );
      return ['return', 'goto', 'label'].includes(part.kind);
    }) || jumpsOut(statement);
  if (run.some(isUnfit) || layout.hasDirective(span) || run.some(({ kind }) => kind === 'guarded')) return undefined;
  const separator = layout.lineEnd + layout.indentAt(span.start);
  return [
    insertion(span.start, `TRAP_IGNORE(${separator}`),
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
