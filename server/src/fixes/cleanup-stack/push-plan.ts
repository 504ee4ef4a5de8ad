// The facts that every way of pushing one variable starts from, and the pushes and pops that they all write.
import type { RuleContext } from '../../diagnostics/context';
import type { Site } from '../../flow/graph/graph';
import type { Handover, Subject } from '../../flow/interpret/observations';
import { looksLike } from '../../platform/guesses';
import { contains, type Statement } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import { auditPush, type AuditedPush } from '../audit/audit';
import type { Audit, Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { isCallTo, isJump, isWholeStatement, treeOf, type Tree } from '../editing/tree';
import type { PushStyle } from './cleanup-items';
import { teardownBefore } from './teardown';

export interface Plan {
  readonly context: RuleContext;
  readonly tree: Tree;
  readonly subject: Subject;
  readonly name: string;
  readonly style: PushStyle;
  /** The places that can leave while it is unprotected, in source order. */
  readonly exposures: readonly (Site & { readonly statement: Statement })[];
  readonly handovers: readonly Handover[];
  /** Why the function may not own it. */
  readonly doubt?: string;
}

/** Where the push goes. */
export interface Anchor {
  readonly statement: Statement;
  readonly side: 'before' | 'after';
}

export function anchorsFor({ tree, exposures, subject: { origin, holder } }: Plan): Anchor[] {
  const acquired = holder?.site.statement;
  const declaredAt = holder?.place.declaredAt;
  const [firstExposure] = exposures;
  if (!acquired || !declaredAt || !firstExposure) return [];
  const declaration = tree.declarationOf(declaredAt);
  const isInScope = (statement: Statement): boolean => statement.start >= (declaration?.start ?? 0);

  const afterAcquiring = tree.enclosingStatements(acquired).filter(isInScope);
  // An array can be pushed while it is still empty, which also covers the call that fills it.
  const isArray = origin.kind === 'handle' && looksLike.container(origin.type?.name);
  const afterDeclaring = origin.kind === 'handle' && declaration ? [declaration] : [];
  const after = isArray ? [...afterDeclaring, ...afterAcquiring] : [...afterAcquiring, ...afterDeclaring];
  const before = tree
    .enclosingStatements(firstExposure.statement)
    .filter(({ start }) => start >= acquired.end)
    .reverse();
  return [
    ...after.map((statement) => ({ statement, side: 'after' as const })),
    ...before.map((statement) => ({ statement, side: 'before' as const })),
  ];
}

export function offsetOf({ statement, side }: Anchor): number {
  return side === 'after' ? statement.end : statement.start;
}

export function withPush({ context, style }: Plan, { statement, side }: Anchor): StatementEditor {
  const editor = new StatementEditor(context);
  return side === 'after'
    ? editor.insertAfter(statement, ...style.code)
    : editor.insertBefore(statement, ...style.code);
}

export function popCode({ context, style }: Plan, destroys: boolean): string {
  return `${context.layout.call(destroys ? 'CleanupStack::PopAndDestroy' : 'CleanupStack::Pop', style.item)};`;
}

export function propose(
  plan: Plan,
  editor: StatementEditor,
  changes: Partial<Proposal> & Pick<AuditedPush, 'writes'> = {},
): Proposal {
  const { context, name, style } = plan;
  const audit = auditPush(context, { name, steps: style.steps, writes: changes.writes });
  const strictly: Audit = (fixed) => {
    const objection = audit(fixed);
    return objection && { ...objection, isCertain: true };
  };
  return {
    title: changes.title ?? `Push \`${name}\` on the cleanup stack`,
    doubt: style.doubt ?? plan.doubt ?? changes.doubt,
    edits: editor.edits(),
    audit: style.hasFallback ? strictly : audit,
  };
}

/** Adds the pop that goes with a handover. Returns false if no pop can be placed there. */
export function popAt(plan: Plan, editor: StatementEditor, { site, how }: Handover): boolean {
  const { context, style, name } = plan;
  const { statement } = site;
  const isPlain = statement?.kind === 'expression' || statement?.kind === 'declaration';
  switch (how) {
    case 'deleted':
    case 'destroyed':
    case 'closed': {
      const isFirstStep = (each: Statement): boolean => isCallTo(each, style.steps.methods[0] ?? '');
      if (!site.isInMacro && isWholeStatement(site) && style.replaces.some((ending) => isCallTo(statement, ending)))
        editor.replace(statement, popCode(plan, true));
      else
        editor.insertBefore(
          teardownBefore(context, statement, name).find(isFirstStep) ?? statement,
          popCode(plan, false),
        );
      return true;
    }
    case 'resized':
      editor.insertAfter(statement, ...pushAgain(context, style.code));
      return isPlain;
    case 'given-first':
      editor.insertBefore(statement, popCode(plan, false));
      return true;
    case 'given-last':
      editor.insertAfter(statement, popCode(plan, false));
      return isPlain;
    case 'lost':
      return destroyWhereLost(context, editor, site, name, [popCode(plan, true)]);
    default:
      return false;
  }
}

/**
 * Replaces the item of a reallocated cell. The item holds the old address, so the pop cannot name it. The push reuses
 * its slot, and so cannot fail.
 */
export function pushAgain({ layout }: RuleContext, push: readonly string[]): string[] {
  return [`${layout.call('CleanupStack::Pop')};`, ...push];
}

/** Inserts `code` at the exit where a variable is lost. Returns false if the variable may still be needed there. */
export function destroyWhereLost(
  { analysis }: RuleContext,
  editor: StatementEditor,
  { statement, span, isInMacro }: Site,
  name: string,
  code: readonly string[],
): boolean {
  const block = statement ?? analysis.model.body;
  if (isInMacro) return false;
  if (block.kind === 'block' && span.end === block.end) editor.appendTo(block, ...code);
  else if (
    statement &&
    isJump(statement) &&
    treeOf(analysis.model).parentOf(statement) &&
    !holds(statement, (part) => part.kind === 'name' && part.name === name)
  )
    editor.insertBefore(statement, ...code);
  else return false;
  // What a return computes may point into the object.
  return statement?.kind !== 'return' || !statement.value || !holds(statement.value, ({ kind }) => kind === 'call');
}

/** The statements that follow the push in its block, up to the last that can leave while it is unprotected. */
export function exposedRun({ tree, exposures }: Plan, { statement, side }: Anchor): Statement[] {
  const siblings = tree.siblingsOf(statement) ?? [];
  const first = siblings.indexOf(statement) + (side === 'after' ? 1 : 0);
  const reach = { start: siblings[first]?.start ?? 0, end: siblings.at(-1)?.end ?? 0 };
  const last = exposures.findLast((exposure) => contains(reach, exposure.statement));
  return last ? siblings.slice(first, siblings.findIndex((sibling) => contains(sibling, last.statement)) + 1) : [];
}
