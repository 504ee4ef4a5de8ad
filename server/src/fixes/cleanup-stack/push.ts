// Protecting a variable with a push, and a pop on every way out.
import type { RuleContext } from '../../diagnostics/context';
import { nodesOfKind, type Site } from '../../flow/graph/graph';
import { isPlainPush } from '../../flow/graph/sites';
import type { Handover, Hazard, Subject } from '../../flow/interpret/observations';
import { contains, ownerOf, type Span } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import { nodesAfter } from '../audit/successors';
import type { Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { isCallTo, isJump, isWholeStatement, treeOf } from '../editing/tree';
import { evaluateArgumentsFirst } from './hoist-arguments';
import { popFromUnder } from './pop-from-under';
import {
  anchorsFor,
  exposedRun,
  offsetOf,
  popAt,
  popCode,
  propose,
  withPush,
  type Anchor,
  type Plan,
} from './push-plan';
import { pushStylesFor } from './push-styles';
import { unreachedHandovers } from './unreached-handovers';

const ENDINGS: readonly Handover['how'][] = ['deleted', 'destroyed', 'closed'];

/** Yields the ways to push one variable, from the one that a person would write to those that are merely correct. */
export function* pushProposals(
  context: RuleContext,
  hazards: readonly Hazard<'exposed'>[],
): Generator<Proposal | undefined> {
  const plans = plansFor(context, hazards);
  for (const plan of plans) {
    const anchors = anchorsFor(plan);
    const variants = [{ ...plan, handovers: finalHandovers(plan) }, plan];
    for (const variant of variants) yield movePop(variant);
    for (const anchor of anchors) yield movePush(plan, anchor);
    for (const anchor of anchors) for (const variant of variants) yield pushUntilHandover(variant, anchor);
    for (const anchor of anchors) for (const variant of variants) yield pushUntilLastLeave(variant, anchor);
    yield pushAroundEachLeave(plan);
  }
  for (const plan of plans) {
    const [anchor] = anchorsFor(plan);
    if (anchor) yield* evaluateArgumentsFirst(plan, anchor);
    yield createLater(plan);
    for (const each of anchorsFor(plan)) yield popFromUnder(plan, each);
  }
}

function plansFor(context: RuleContext, hazards: readonly Hazard<'exposed'>[]): Plan[] {
  const subject = hazards
    .map((each) => each.subject)
    .reduce((a, b) => (b.origin.site.span.start < a.origin.site.span.start ? b : a));
  const { name, type, kind } = subject.holder?.place ?? {};
  const exposures = hazards.flatMap(({ at }) => (at.statement ? { ...at, statement: at.statement } : []));
  if (!name || !type || kind !== 'local' || subject.holder?.site.isInMacro || exposures.length < hazards.length)
    return [];

  const origins = new Set(hazards.map((each) => each.subject.origin.site));
  // A reallocated cell has a new origin but stays in the same variable, so its handovers count too.
  for (const origin of origins)
    for (const { how, site } of context.analysis.handovers.get(origin) ?? []) if (how === 'resized') origins.add(site);
  const followed = [...origins].flatMap((site) => context.analysis.handovers.get(site) ?? []);
  const handovers = [...followed, ...unreachedHandovers(context.analysis, subject)];
  const doubt = doubtOfOwnership(context, subject, name, handovers);
  const tree = treeOf(context.analysis.model);
  return pushStylesFor(context, { name, type, origin: subject.origin, handovers }).map((style) => ({
    context,
    tree,
    subject,
    name,
    style,
    exposures,
    handovers,
    doubt,
  }));
}

function doubtOfOwnership(
  { analysis, names }: RuleContext,
  { origin }: Subject,
  name: string,
  handovers: readonly Handover[],
): string | undefined {
  if (handovers.some(({ how }) => ENDINGS.includes(how) || how === 'pushed')) return undefined;
  const transfers = handovers.filter(({ how }) => how === 'given-first' || how === 'given-last');
  if (transfers.length === 0)
    return `the function neither ends \`${name}\` nor is seen to hand it on, so something may still use it`;
  const isToOwner = ({ node: { operation } }: Handover): boolean =>
    operation.kind === 'assign'
      ? operation.target.kind === 'member' &&
        ['destroys', 'closes'].includes(names.memberCare(ownerOf(analysis.model), operation.target.name))
      : operation.kind === 'call' && !analysis.summaryOf(operation).args.some((use) => use?.onReturn === 'collects');
  return origin.isPresumed && !transfers.some(isToOwner)
    ? `only its name says that \`${origin.site.label}\` gives the function \`${name}\` to own`
    : undefined;
}

/**
 * Leaves out each handover after which the function still ends the object or hands it on. Such a one is only a borrow,
 * or the first step of an ending.
 */
function finalHandovers({ context, handovers, subject }: Plan): Handover[] {
  const endings = handovers.filter(({ how }) => ENDINGS.includes(how) || how.startsWith('given'));
  if (endings.length === 0 || handovers.length === 1) return [...handovers];
  const origin = context.analysis.graph.nodes.find(({ site }) => site === subject.origin.site);
  return handovers.filter(({ node, how }) => {
    const after = how === 'resized' || how === 'lost' || how === 'deleted' ? undefined : nodesAfter([node], origin);
    return !endings.some((ending) => ending.node !== node && after?.has(ending.node));
  });
}

/** Moves up a push that comes too late. */
function movePush(plan: Plan, anchor: Anchor): Proposal | undefined {
  const { context, name } = plan;
  const [push, another] = plan.handovers.filter(({ how }) => how === 'pushed');
  const statement = push?.site.statement;
  if (!statement || another || push.site.isInMacro || anchor.side !== 'after') return undefined;
  if (!isWholeStatement(push.site) || !isPlainPush(push.site)) return undefined;
  const editor = new StatementEditor(context)
    .remove(statement)
    .insertAfter(anchor.statement, context.layout.slice(statement));
  const isReordered = reordersItems(context, push.site, { start: offsetOf(anchor), end: statement.start });
  return propose(plan, editor, {
    title: `Push \`${name}\` on the cleanup stack sooner`,
    doubt: isReordered ? 'it changes the order of the items on the stack' : undefined,
    writes: 'push',
  });
}

/** Moves down a pop that comes too soon. */
function movePop(plan: Plan): Proposal | undefined {
  const { context, name, subject, handovers } = plan;
  const pushes = [subject.origin.site, ...handovers.filter(({ how }) => how === 'pushed').map(({ site }) => site)];
  const [[pop, count] = [], another] = pushes.flatMap((push) => [...(context.analysis.popsOf.get(push) ?? [])]);
  if (!pop || another || count !== 'one' || pop.isInMacro || !isCallTo(pop.statement, 'Pop')) return undefined;
  const editor = new StatementEditor(context).remove(pop.statement);
  // The existing item may do something other than this style would, so an ending must not become a `PopAndDestroy`.
  const keeping = { ...plan, style: { ...plan.style, replaces: [] } };
  const later = handovers.filter(({ site, how }) => site.span.start > pop.span.start && how !== 'escaped');
  if (
    later.some(({ how }) => ['lost', 'resized'].includes(how)) ||
    !later.every((handover) => popAt(keeping, editor, handover))
  )
    return undefined;
  return later.length > 0
    ? propose(plan, editor, { title: `Keep \`${name}\` on the cleanup stack longer`, writes: 'pops' })
    : undefined;
}

/** Whether a range holds the push of another item but not its pops, or the other way round. */
function reordersItems({ analysis }: RuleContext, own: Site, range: Span): boolean {
  const isInside = ({ span }: Site): boolean => contains(range, span);
  const isNeverPopped = ({ site }: { site: Site }): boolean =>
    site !== own && isInside(site) && !analysis.popsOf.has(site);
  return (
    nodesOfKind(analysis.graph, 'push').some(isNeverPopped) ||
    [...analysis.popsOf].some(
      ([push, pops]) => push !== own && [...pops.keys()].some((pop) => isInside(pop) !== isInside(push)),
    )
  );
}

/** The usual shape: it stays pushed until it is deleted, returned or handed on. */
function pushUntilHandover(plan: Plan, anchor: Anchor): Proposal | undefined {
  const { handovers } = plan;
  if (handovers.some(({ how }) => how === 'pushed')) return undefined;
  const editor = withPush(plan, anchor);
  const later = handovers.filter(({ site, how }) => site.span.start >= offsetOf(anchor) && how !== 'escaped');
  return later.every((handover) => popAt(plan, editor, handover))
    ? propose(plan, editor, { doubt: doubtOfLosses(plan, later) })
    : undefined;
}

/**
 * Pops it straight after the last call that can leave.
 * This serves when other items get in the way, or its end is unknown.
 */
function pushUntilLastLeave(plan: Plan, anchor: Anchor): Proposal | undefined {
  const run = exposedRun(plan, anchor);
  const [first, last] = [run.at(0), run.at(-1)];
  if (!first || !last) return undefined;
  const inside = plan.handovers.filter(({ site }) => contains({ start: first.start, end: last.end }, site.span));
  const isPoppedAnyway = ({ how, site }: Handover): boolean =>
    how === 'escaped' || (how === 'given-last' && site.statement === last);

  const editor = withPush(plan, anchor);
  if (!inside.every((handover) => isPoppedAnyway(handover) || popAt(plan, editor, handover))) return undefined;
  if (!isJump(last)) editor.insertAfter(last, popCode(plan, false));
  return propose(plan, editor, { doubt: doubtOfLosses(plan, inside) });
}

/**
 * The fix also destroys the object where it used to leak, which changes what the program does even when nothing fails.
 */
function doubtOfLosses({ context, name, handovers, subject }: Plan, popped: readonly Handover[]): string | undefined {
  if (!popped.some(({ how }) => how === 'lost')) return undefined;
  const mayBeKept =
    !handovers.some(({ how }) => ENDINGS.includes(how)) ||
    (subject.origin.kind === 'heap' && context.names.ownsItself(subject.origin.type?.name ?? '')) ||
    context.analysis.hazards.some(
      (each) => each.kind === 'lost' && each.subject.origin.site === subject.origin.site && each.subject.isShared,
    );
  return mayBeKept
    ? `it also ends \`${name}\` where the function lets go of it, and something may still use it`
    : undefined;
}

function pushAroundEachLeave(plan: Plan): Proposal | undefined {
  const statements = new Set(plan.exposures.map(({ statement }) => statement));
  if (statements.size > 2 || plan.style.code.length > 1) return undefined;
  if ([...statements].some(({ kind }) => kind !== 'expression' && kind !== 'declaration')) return undefined;
  const editor = new StatementEditor(plan.context);
  for (const statement of statements)
    editor.insertBefore(statement, ...plan.style.code).insertAfter(statement, popCode(plan, false));
  return propose(plan, editor);
}

/**
 * Creates the object after the calls that can leave. If those push items of their own, as before a dialog's
 * `ExecuteLD`, no pop could be placed.
 */
function createLater({ context, tree, name, subject: { holder } }: Plan): Proposal | undefined {
  const creation = holder?.site.statement;
  if (creation?.kind !== 'declaration' || creation.variables.length > 1) return undefined;
  const firstUse = tree
    .siblingsOf(creation)
    ?.find(
      (statement) =>
        statement.start > creation.start && holds(statement, (part) => part.kind === 'name' && part.name === name),
    );
  const editor = new StatementEditor(context).remove(creation).insertBefore(firstUse, context.layout.slice(creation));
  return {
    title: `Create \`${name}\` just before it is used`,
    doubt: 'it changes the order of the statements',
    edits: editor.edits(),
  };
}
