// The audit of a fix that makes the cleanup stack end an object.
//
// The analysis that finds a leak is quiet about what it does not know, so its silence after a fix shows little. The
// audit asks the opposite question of the fixed function: is it shown that running the cleanup is valid at every leave
// that the item covers, and that it does what the function itself would? What is not shown is a doubt.
import type { RuleContext } from '../../diagnostics/context';
import { nodesOfKind, type Cleanup, type Node, type Site } from '../../flow/graph/graph';
import type { Pushed } from '../../flow/interpret/observations';
import { suffixOf } from '../../platform/suffixes';
import { contains } from '../../syntax/model';
import { doubt, harm, type Audit, type FixedFunction, type Objection } from '../editing/proposal';
import { objectionsToAliases, objectionToResult } from './aliases';
import { AuditedObject, type CleanupSteps } from './audited-object';
import { pairsUp } from './balance';
import { objectionsToBorrowedContents } from './borrowed-contents';
import { objectionsToState } from './object-state';
import { objectionsToOmissions } from './omissions';
import { objectionsToOtherOwners } from './other-owners';
import { PointsTo, type TrackedItem } from './points-to';
import { nodesAfter } from './successors';
import { Usages } from './usage';

const STEPS_OF_ITEMS: Partial<Record<Cleanup, string[]>> = {
  close: ['Close'],
  'destroy-elements': ['ResetAndDestroy'],
};

export interface AuditedPush {
  /** The variable that is pushed. */
  readonly name: string;
  readonly steps: CleanupSteps;
  /** Set if the fix does not write both the push and its pops. With `kind`, it changes only what the item does. */
  readonly writes?: 'push' | 'pops' | 'kind';
}

/** Audits the pushes of a variable that a fix adds or changes. */
export function auditPush(context: RuleContext, push: AuditedPush): Audit {
  return (fixed) => mostSerious(objectionsToPush(context, push, fixed));
}

/**
 * Audits a fix that ends an object at some exits, as other paths already do. That is like a cleanup which runs where
 * the paths part, or at the exits themselves, so those places are audited as a leave would be.
 */
export function auditEnding(
  context: RuleContext,
  origin: Site,
  name: string,
  steps: CleanupSteps,
  exits: readonly Site[],
): Audit {
  return () => {
    const { analysis } = context;
    const pointsTo = PointsTo.of(analysis);
    const object = pointsTo.objectBornAt(origin);
    const push = pointsTo.nodeAt(origin);
    if (!object || !push) return doubt(`\`${name}\` could not be followed`);
    const branchPoints = exits.flatMap(({ guards }) => guards).filter(({ start }) => start > origin.span.start);
    const covered = new Set([
      ...branchPoints.flatMap((test) => analysis.graph.nodes.find(({ site }) => contains(test, site.span)) ?? []),
      ...exits.flatMap((exit) => pointsTo.nodeAt(exit) ?? []),
    ]);
    const item = { push, objects: new Set([object]), covered, pops: new Set<Node>() };
    const audited = new AuditedObject(context, new Usages(context), analysis, item, object, `\`${name}\``, steps);
    if (mostSerious(objectionsTo(audited)))
      return doubt(`the paths that end \`${name}\` may find it in another state, or do more than this`);
    return mostSerious(exits.map((exit) => objectionToResult(audited, exit)));
  };
}

/** Like `auditEnding`, for an object that the function already pushes. */
export function auditEndingOfItem(
  context: RuleContext,
  { site, name = site.label, cleanup }: Pushed,
  exit: Site,
): Audit {
  return (fixed) => {
    const pointsTo = PointsTo.of(context.analysis);
    const [object = pointsTo.objectBornAt(site)] = pointsTo.items.get(site)?.objects ?? [];
    // An item that is not an object only undoes something, and its author has made it fit for any leave.
    if (!object || cleanup === 'custom') return undefined;
    const steps = { methods: STEPS_OF_ITEMS[cleanup] ?? [], deletes: !(cleanup in STEPS_OF_ITEMS) };
    return auditEnding(context, object.origin.site, name, steps, [exit])(fixed);
  };
}

function mostSerious(objections: Iterable<Objection | undefined>): Objection | undefined {
  let first: Objection | undefined;
  for (const objection of objections) {
    if (objection?.isCertain) return objection;
    first ??= objection;
  }
  return first;
}

function* objectionsTo(audited: AuditedObject): Generator<Objection | undefined> {
  yield* objectionsToOtherOwners(audited);
  yield* objectionsToAliases(audited);
  yield* objectionsToState(audited);
  yield* objectionsToBorrowedContents(audited);
  yield* objectionsToOmissions(audited);
}

function* objectionsToPush(
  context: RuleContext,
  push: AuditedPush,
  fixed: FixedFunction,
): Generator<Objection | undefined> {
  const { name, steps, writes } = push;
  const { analysis, isAdded } = fixed;
  const pointsTo = PointsTo.of(analysis);
  const isWritten = ({ site }: Node): boolean => isAdded(site.span);
  const isOurs = ({ push, pops }: TrackedItem): boolean =>
    writes === 'pops'
      ? [...pops].some(isWritten)
      : isWritten(push) && push.operation.kind === 'push' && push.operation.operand.place?.name === name;
  const items = [...pointsTo.items.values()];
  const ours = items.filter(isOurs);
  const pops = ours.flatMap((item) => [...item.pops]);

  if (ours.length === 0) yield doubt('no path that was followed reaches the push');
  if (!writes && !pops.every(isWritten)) yield harm('another pop would take the item');
  if (!writes && items.some((item) => !isOurs(item) && [...item.pops].some(isWritten)))
    yield harm('the pop would take another item');
  if (pops.some((pop) => pointsTo.misnamedPops.has(pop)))
    yield harm(`\`${name}\` has another value by the time that it is popped`);
  if (writes !== 'pops' && context.runsWithoutCleanupStack())
    yield harm('`E32Main` reaches this function with no cleanup stack or no TRAP, where a push panics');

  const pairing = {
    pushes: new Set(ours.map(({ push }) => push)),
    pops: new Set([...pops, ...nodesOfKind(analysis.graph, 'pop').filter(isWritten)]),
    mayStayPushed: writes === 'push' && (suffixOf(analysis.model.name)?.pushes ?? 0) > 0,
  };
  if (writes !== 'kind' && !pairsUp(analysis, pairing))
    yield doubt('the push and its pops pair up only if some conditions are as they seem');

  if (
    writes !== 'kind' &&
    analysis.graph.hasOpaqueCalls &&
    analysis.exits.some(({ excessPops }) => excessPops.length > 0)
  )
    yield doubt('the function pops an item that it is not seen to push');

  const usages = new Usages(context);
  for (const item of ours) {
    for (const object of item.objects) {
      const audited = new AuditedObject(context, usages, analysis, item, object, `\`${name}\``, steps);
      yield* objectionsTo(audited);
      for (const exit of exitsAtWhichEnded(context, item, isWritten)) yield objectionToResult(audited, exit);
    }
  }
}

/** The returns before which the fix has put a `PopAndDestroy`, in a function that lost the object there. */
function exitsAtWhichEnded(
  { analysis }: RuleContext,
  { pops }: TrackedItem,
  isWritten: (node: Node) => boolean,
): Site[] {
  if (!analysis.hazards.some(({ kind }) => kind === 'lost')) return [];
  return [...pops]
    .filter((pop) => pop.operation.kind === 'pop' && pop.operation.destroys && isWritten(pop))
    .flatMap((pop) => [...nodesAfter([pop], undefined)])
    .flatMap(({ operation, site }) => (operation.kind === 'return' ? site : []));
}
