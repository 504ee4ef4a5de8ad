// Protecting a resource with a push, and a pop on every way out.
import type { Site } from '../../flow/graph';
import type { Handover, Sighting, Subject } from '../../flow/observations';
import { contains, type Statement } from '../../syntax/model';
import { holds } from '../../syntax/walk';
import type { Fix, RuleContext } from '../rule';
import { pushStyleFor, type PushStyle } from './push-styles';
import { StatementEditor } from './statement-editor';
import { isCallTo, Tree } from './tree';
import { firstThatWorks, type Proposal, type Target } from './trial';

interface Plan {
  readonly context: RuleContext;
  readonly tree: Tree;
  readonly name: string;
  readonly title: string;
  readonly style: PushStyle;
  /** The statements that can leave while it is unprotected. */
  readonly exposures: readonly Statement[];
  readonly handovers: readonly Handover[];
  readonly isOwnershipKnown: boolean;
  /** Nothing else can have a hold on it, so it may be destroyed where it is now lost. */
  readonly mayDestroy: boolean;
}

/** Where the push goes. */
interface Anchor {
  readonly statement: Statement;
  readonly side: 'before' | 'after';
}

export function pushFix(
  context: RuleContext,
  target: Target,
  sightings: readonly Sighting<'exposed'>[],
): Fix | undefined {
  const subjects = sightings.map(({ subject }) => subject);
  const [subject] = subjects;
  const place = subject?.holder?.place;
  if (!subject?.holder || !place || place.kind !== 'local' || subject.holder.site.isInMacro) return undefined;

  const { analysis } = context;
  const births = new Set(subjects.map(({ birth }) => birth.site));
  const handovers = [...births].flatMap((site) => analysis.handovers.get(site) ?? []);
  const style = pushStyleFor(context, subject, place.name, place.type, handovers);
  const exposures = sightings.map((sighting) => sighting.at.statement).filter((statement) => statement !== undefined);
  if (!style || exposures.length < sightings.length) return undefined;

  const isPresumed = subjects.some(({ birth }) => birth.isPresumed);
  const isShared = analysis.sightings.some(
    (sighting) => sighting.kind === 'lost' && births.has(sighting.subject.birth.site) && sighting.subject.isShared,
  );
  const plan: Plan = {
    context,
    tree: new Tree(analysis.model),
    name: place.name,
    title: `Push \`${place.name}\` on the cleanup stack`,
    style,
    exposures,
    handovers,
    isOwnershipKnown:
      style.isCertain &&
      !(isShared && subject.birth.kind === 'heap') &&
      (!isPresumed || handovers.some(({ how }) => how !== 'lost' && how !== 'lent')),
    mayDestroy:
      (!isPresumed || handovers.some(({ how }) => how === 'deleted' || how === 'closed')) &&
      !context.names.ownsItself(subject.birth.type?.name ?? ''),
  };
  return firstThatWorks(context, target, proposals(plan, subject));
}

/** From the way that an author would write it, to ways that are merely right. */
function* proposals(plan: Plan, subject: Subject): Generator<Proposal | undefined> {
  const anchors = anchorsFor(plan, subject);
  for (const anchor of anchors) yield movePush(plan, anchor);
  for (const anchor of anchors) yield pushUntilHandover(plan, anchor);
  for (const anchor of anchors) yield pushUntilLastLeave(plan, anchor);
  yield pushAroundEachLeave(plan);
  yield createLater(plan, subject);
}

function anchorsFor({ tree, exposures }: Plan, { birth, holder }: Subject): Anchor[] {
  const acquired = holder?.site.statement;
  const declaredAt = holder?.place.declaredAt;
  const [firstExposure] = exposures;
  if (!acquired || !declaredAt || !firstExposure) return [];
  const [declaration] = tree.find(
    (part): part is Statement => part.kind === 'declaration' && contains(part, declaredAt),
  );
  const isInScope = (statement: Statement): boolean => statement.start >= (declaration?.start ?? 0);

  const afterAcquiring = tree.listedAncestry(acquired).filter(isInScope);
  // An array can be pushed while it is still empty, which also covers the call that fills it.
  const isArray = birth.kind === 'handle' && /Array$|Hash/.test(birth.type?.name ?? '');
  const afterDeclaring = birth.kind === 'handle' && declaration ? [declaration] : [];
  const after = isArray ? [...afterDeclaring, ...afterAcquiring] : [...afterAcquiring, ...afterDeclaring];
  const before = tree
    .listedAncestry(firstExposure)
    .filter(({ start }) => start >= acquired.end)
    .reverse();
  return [
    ...after.map((statement) => ({ statement, side: 'after' as const })),
    ...before.map((statement) => ({ statement, side: 'before' as const })),
  ];
}

function withPush({ context, tree, style }: Plan, { statement, side }: Anchor): StatementEditor {
  const editor = new StatementEditor(context, tree);
  const code = `${context.layout.call(style.function, style.argument)};`;
  return side === 'after' ? editor.insertAfter(statement, code) : editor.insertBefore(statement, code);
}

function popCode({ context, style }: Plan, destroys: boolean): string {
  return `${context.layout.call(destroys ? 'CleanupStack::PopAndDestroy' : 'CleanupStack::Pop', style.item)};`;
}

/** It is pushed already, but too late. */
function movePush(plan: Plan, anchor: Anchor): Proposal | undefined {
  const [push, another] = plan.handovers.filter(({ how }) => how === 'pushed');
  const statement = push?.site.statement;
  if (
    !statement ||
    another ||
    push.site.isInMacro ||
    !isCallTo(statement, push.site.label) ||
    !push.site.label.endsWith('PushL') ||
    anchor.side !== 'after'
  )
    return undefined;
  const editor = new StatementEditor(plan.context, plan.tree)
    .remove(statement)
    .insertAfter(anchor.statement, plan.context.layout.slice(statement));
  return {
    title: `${plan.title} sooner`,
    doubt: !plan.handovers.some(({ how }) => how === 'lent') ? undefined : 'something else may own it',
    edits: editor.edits(),
  };
}

/** The statements that follow the push in its block. */
function statementsAfter({ tree }: Plan, { statement, side }: Anchor): readonly Statement[] {
  const siblings = tree.siblingsOf(statement) ?? [];
  return siblings.slice(siblings.indexOf(statement) + (side === 'after' ? 1 : 0));
}

/** The usual shape: it stays pushed until it is deleted, returned or handed on. */
function pushUntilHandover(plan: Plan, anchor: Anchor): Proposal | undefined {
  const { handovers } = plan;
  if (handovers.some(({ how }) => how === 'pushed')) return undefined;
  const editor = withPush(plan, anchor);
  const start = anchor.side === 'after' ? anchor.statement.end : anchor.statement.start;
  const later = handovers.filter(({ site, how }) => site.span.start >= start && how !== 'lent');
  const isPlaced = later.every((handover) => popAt(plan, editor, handover));
  const destroysLost = later.some(({ how }) => how === 'lost');
  return isPlaced
    ? {
        title: plan.title,
        doubt: plan.isOwnershipKnown && (!destroysLost || plan.mayDestroy) ? undefined : 'something else may own it',
        edits: editor.edits(),
      }
    : undefined;
}

/** For when other items get in the way, or its end is not known: it is popped as soon as the danger is past. */
function pushUntilLastLeave(plan: Plan, anchor: Anchor): Proposal | undefined {
  const following = statementsAfter(plan, anchor);
  const last = following.findLast((statement) => plan.exposures.some((exposure) => contains(statement, exposure)));
  const [first] = following;
  if (!first || !last) return undefined;
  const range = { start: first.start, end: last.end };
  const inside = plan.handovers.filter(({ site }) => contains(range, site.span));

  const editor = withPush(plan, anchor);
  const isPlaced = inside.every(
    (handover) =>
      handover.how === 'lent' ||
      (handover.how === 'given-last' && handover.site.statement === last) ||
      popAt(plan, editor, handover),
  );
  if (!isPlaced) return undefined;
  if (!isJump(last)) editor.insertAfter(last, popCode(plan, false));
  const isRisky = inside.some(
    ({ how }) =>
      (how === 'lent' && !plan.handovers.some((other) => other.how === 'deleted' || other.how === 'closed')) ||
      (how === 'lost' && !plan.mayDestroy),
  );
  return {
    title: plan.title,
    doubt: plan.isOwnershipKnown && !isRisky ? undefined : 'something else may own it',
    edits: editor.edits(),
  };
}

function pushAroundEachLeave(plan: Plan): Proposal | undefined {
  const { context, tree, style, exposures } = plan;
  if (new Set(exposures).size > 2 || exposures.some(({ kind }) => kind !== 'expression' && kind !== 'declaration'))
    return undefined;
  const editor = new StatementEditor(context, tree);
  for (const statement of exposures) {
    editor
      .insertBefore(statement, `${context.layout.call(style.function, style.argument)};`)
      .insertAfter(statement, popCode(plan, false));
  }
  return {
    title: plan.title,
    doubt:
      plan.isOwnershipKnown && !plan.handovers.some(({ how }) => how === 'lent')
        ? undefined
        : 'something else may own it',
    edits: editor.edits(),
  };
}

/** Where the leaving calls push items of their own, as before a dialog's `ExecuteLD`, no pop can be placed. */
function createLater({ context, tree, name }: Plan, { holder }: Subject): Proposal | undefined {
  const creation = holder?.site.statement;
  if (creation?.kind !== 'declaration' || creation.variables.length > 1) return undefined;
  const firstUse = tree
    .siblingsOf(creation)
    ?.find(
      (statement) =>
        statement.start > creation.start && holds(statement, (part) => part.kind === 'name' && part.name === name),
    );
  const editor = new StatementEditor(context, tree)
    .remove(creation)
    .insertBefore(firstUse, context.layout.slice(creation));
  return {
    title: `Create \`${name}\` just before it is used`,
    doubt: 'it changes the order of the statements',
    edits: editor.edits(),
  };
}

/** False if no pop can stand there. */
function popAt(plan: Plan, editor: StatementEditor, { site, how }: Handover): boolean {
  const { statement } = site;
  switch (how) {
    case 'deleted':
    case 'closed':
      if (statement && !site.isInMacro && plan.style.replaces.includes(site.label) && isCallTo(statement, site.label))
        editor.replace(statement, popCode(plan, true));
      // `Close` and then `delete`: the pop belongs to the second.
      else if (how === 'deleted' || !plan.handovers.some((other) => other.how === 'deleted'))
        editor.insertBefore(statement, popCode(plan, false));
      return true;
    case 'given-first':
      editor.insertBefore(statement, popCode(plan, false));
      return true;
    case 'given-last':
      editor.insertAfter(statement, popCode(plan, false));
      return statement?.kind === 'expression' || statement?.kind === 'declaration';
    case 'lost':
      return destroyWhereLost(plan.context, plan.tree, editor, site, plan.name, popCode(plan, true));
    default:
      return false;
  }
}

/** Puts `code` on the way out on which a variable is lost. False if it is still needed there. */
export function destroyWhereLost(
  { analysis }: RuleContext,
  tree: Tree,
  editor: StatementEditor,
  { statement, span, isInMacro }: Site,
  name: string,
  code: string,
): boolean {
  const block = statement ?? analysis.model.body;
  if (isInMacro) return false;
  if (block.kind === 'block' && span.end === block.end) editor.appendTo(block, code);
  else if (
    statement &&
    isJump(statement) &&
    tree.parentOf(statement) &&
    !holds(statement, (part) => part.kind === 'name' && part.name === name)
  )
    editor.insertBefore(statement, code);
  else return false;
  // What a return computes may point into the object.
  return statement?.kind !== 'return' || !statement.value || !holds(statement.value, ({ kind }) => kind === 'call');
}

function isJump({ kind }: Statement): boolean {
  return kind === 'return' || kind === 'break' || kind === 'continue' || kind === 'goto';
}
