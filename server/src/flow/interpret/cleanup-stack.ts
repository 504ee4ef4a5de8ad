import { numberOf, ZERO } from '../../domain/scalars';
import { isHandle } from '../../domain/types';
import { isPlainData } from '../../platform/known-types';
import { contains } from '../../syntax/model';
import type { Cleanup, Operand, PopOperation, Site } from '../graph/graph';
import type { PopCount } from './observations';
import {
  careFor,
  checkAlive,
  close,
  confirmOwnership,
  destroy,
  dropIfUnreachable,
  escape,
  follow,
  give,
  markParameterEscaped,
} from './ownership';
import { addTo } from './path-log';
import { isAddressOfPointer, isItem, isOwn, type Entry, type Item, type Resource } from './state';
import type { Step } from './step';

/** How often one push is followed round a loop that never pops its item. */
const MAX_PILE = 2;
const MAX_EXCESS_POPS = 4;

/** Returns false if a loop has piled up so many of these items that the path need not be followed further. */
export function pushItem({ state, log, site }: Step, item: Omit<Item, 'kind' | 'site'>): boolean {
  const pile = state.stack.filter((entry) => isItem(entry) && entry.site === site).length;
  if (pile >= MAX_PILE) log.pilingPushes.add(site);
  state.stack = [...state.stack, { kind: 'item', site, name: undefined, ...item }];
  return pile < MAX_PILE;
}

export function pushOperand(step: Step, operand: Operand, cleanup: Cleanup, isSelfPushed = false): boolean {
  if (isAddressOfPointer(operand)) guardVariable(step, operand);
  checkAlive(step, operand);
  const isNull = step.state.scalarOf(operand).signs === ZERO;
  const resource = follow(step, operand);
  addTo(
    step.log.pushed,
    step.site,
    isNull ? 'null' : resource?.origin.isArray && !isPlainArray(resource) ? 'array' : 'other',
  );
  if (resource) {
    if (resource.origin.kind === 'heap' ? deletes(cleanup) : cleanup !== 'custom') confirmOwnership(step, resource);
    step.log.handOver(resource, 'pushed', step.node);
  }
  const { place } = operand;
  return pushItem(step, {
    resource: resource?.id,
    place,
    cleanup,
    name: place?.kind === 'temporary' ? undefined : place?.name,
    isSelfPushed,
    releases: resource && isReleasedBy(step, resource, cleanup),
  });
}

function isReleasedBy(
  { node: { operation }, names, summaryOf }: Step,
  { origin }: Resource,
  cleanup: Cleanup,
): boolean {
  if (cleanup === 'close') return names.ownsItself(origin.type?.name ?? '');
  const use = operation.kind === 'push' && operation.itemCall ? summaryOf(operation.itemCall).args[0] : undefined;
  return use?.onReturn === 'destroys' || use?.onReturn === 'releases';
}

/** Symbian's `new[]` puts nothing before an array of numbers or pointers, so `User::Free` is as good as `delete[]`. */
function isPlainArray({ origin: { type } }: Resource): boolean {
  return type !== undefined && (type.pointers > 1 || isPlainData(type.name));
}

/** An item that holds a pointer's address is taken to free whatever the pointer holds, now or later. */
function guardVariable(step: Step, operand: Operand): void {
  escape(step, operand);
  const resource = step.state.resourceIn(operand.place);
  if (resource) give(step, resource, 'foreign', 'escaped');
}

export function deletes(cleanup: Cleanup): boolean {
  return cleanup === 'by-overload' || cleanup === 'delete' || cleanup === 'array-delete';
}

/** Forgets the items above the innermost TRAP's mark. From here on, there may be any number of them. */
export function forgetLevel(step: Step): void {
  forgetEntries(step, step.state.levelStart);
}

/** Replaces the items from an index up by unknown ones. The marks of TRAPs stay. */
function forgetEntries(step: Step, from: number): void {
  const { state } = step;
  const [kept, forgotten] = [state.stack.slice(0, from), state.stack.slice(from)];
  const items = forgotten.filter(isItem);
  const marks = forgotten.filter(({ kind }) => kind === 'trap');
  state.stack = [...kept, { kind: 'unknown' }, ...marks.flatMap((mark): Entry[] => [mark, { kind: 'unknown' }])];
  for (const resource of items.map((item) => state.resourceOfItem(item))) {
    if (!resource) continue;
    if (resource.origin.kind === 'parameter') markParameterEscaped(step, resource);
    state.update(resource, { status: 'foreign', unconfirmed: [] });
    dropIfUnreachable(step, resource);
  }
}

export function pop(step: Step, operation: PopOperation): void {
  const { state, log, site } = step;
  const { count: counted, expected, destroys } = operation;
  const count = counted ? numberOf(state.scalarOf(counted)) : 1;
  const level = state.level;
  const taken = count === undefined ? level : count > 0 ? level.slice(-count) : [];
  const last = taken[0] && isItem(taken[0]) && taken.length === count ? taken[0] : undefined;
  log.popsCallersItem ||= state.stack.length === 0;
  addTo(log.popped, site, last && nameOf(step, last));

  const howMany = !counted || count === 1 ? 'one' : counted.constant ? 'constant' : 'variable';
  for (const item of taken.filter(isItem)) {
    log.popsOf.set(item.site, (log.popsOf.get(item.site) ?? new Map<Site, PopCount>()).set(site, howMany));
  }
  if (
    count === undefined ||
    (taken.length < count && mayPopOnPurpose(step, expected)) ||
    (expected && last && !checkTop(step, last, expected, operation))
  )
    forgetLevel(step);
  else popItems(step, count, destroys);
  if (expected && !last) forgetNamed(step, expected);
}

/**
 * Whether a pop of more than the function pushed looks deliberate. It names a parameter, which the caller has pushed,
 * or it depends on a member, which may be how the author keeps count.
 */
function mayPopOnPurpose({ state, site }: Step, expected: Operand | undefined): boolean {
  if (expected?.place?.kind === 'parameter' && state.levelStart === 0) return true;
  const decision = state.decisions.at(-1);
  const guard = site.guards.at(-1);
  return (
    decision?.kind === 'branch' && decision.tests === 'field' && guard !== undefined && contains(guard, decision.span)
  );
}

/** The variable by which an item can be named here, with `&` if it needs one. */
function nameOf({ state }: Step, item: Item): string | undefined {
  const resource = state.resourceOfItem(item);
  const holder =
    resource && state.holdersOf(resource).find(({ kind, type }) => kind !== 'temporary' && type !== undefined);
  if (!holder || item.cleanup === 'custom' || holder.type?.name === 'TCleanupItem') return undefined;
  return holder.type?.pointers === 0 ? `&${holder.name}` : holder.name;
}

/** Reports a pop or a check that names an object other than the item's, and then returns false. */
export function checkTop(step: Step, item: Item, expected: Operand, operation?: PopOperation): boolean {
  const { state, log, site } = step;
  const [named, held] = [state.resourceOf(expected), state.resourceOfItem(item)];
  if (named ? named.id === held?.id : item.place === expected.place) return true;

  const isElsewhere = state.stack.some(
    (entry) =>
      isItem(entry) && (named ? entry.resource === named.id : expected.place && entry.place === expected.place),
  );
  const isDistinct = (resource: Resource | undefined): boolean =>
    resource !== undefined && resource.origin.kind !== 'foreign' && resource.status !== 'doubtful';
  const wasNull = item.resource === undefined && item.place === expected.place;
  if (isElsewhere || (isDistinct(named) && (isDistinct(held) || wasNull) && item.cleanup !== 'custom')) {
    log.report(state, { kind: 'wrong-pop', at: site, expected, found: withName(step, item), pop: operation });
    return false;
  }
  // They may be one object under two names.
  forgetNamed(step, expected);
  if (held) state.update(held, { status: 'foreign', unconfirmed: [] });
  return true;
}

function forgetNamed({ state }: Step, expected: Operand): void {
  const named = state.resourceOf(expected);
  if (named && isOwn(named)) state.update(named, { status: 'foreign', unconfirmed: [] });
}

/** An item pushed by a call is known by the variable that took the result. */
export function withName({ state }: Step, item: Item): Item {
  return item.name === undefined ? { ...item, name: state.resourceOfItem(item)?.holder?.place.name } : item;
}

export function popItems(step: Step, count: number, destroys: boolean): void {
  const { state, log, site } = step;
  for (let remaining = count; remaining > 0; remaining--) {
    const top = state.stack.at(-1);
    if (top?.kind === 'unknown') return;
    if (top?.kind === 'trap') log.report(state, { kind: 'popped-past-trap', at: site, trap: top.site });
    if (top?.kind === 'trap' || state.excessPops.length >= MAX_EXCESS_POPS) return forgetEntries(step, 0);
    if (!top) {
      log.popsCallersItem = true;
      state.excessPops = [...state.excessPops, site];
      continue;
    }
    if (destroys) checkSingleOwner(step, top, false);
    state.stack = state.stack.slice(0, -1);
    const resource = state.resourceOfItem(top);
    if (!resource) continue;
    if (destroys) runCleanup(step, top, resource);
    else release(step, top, resource);
    dropIfUnreachable(step, resource);
  }
}

export function runCleanup(step: Step, { cleanup, releases }: Item, resource: Resource): void {
  if (releases) step.log.released.add(resource.origin);
  if (isHandle(resource.origin.type)) close(step, resource);
  else if (deletes(cleanup)) destroy(step, resource);
  else if (resource.origin.kind === 'parameter') markParameterEscaped(step, resource);
  else step.state.update(resource, { status: 'foreign', unconfirmed: [] });
}

/** A plain pop says that the author believes that the object has found an owner. */
function release(step: Step, item: Item, resource: Resource): void {
  const { state, log, site } = step;
  if (resource.status === 'collected' && resource.since) {
    for (const at of resource.unconfirmed) {
      log.report(state, {
        kind: 'destroyed-twice',
        at,
        item: withName(step, item),
        other: resource.since,
        cause: 'given',
        byLeave: true,
      });
    }
    state.update(resource, { unconfirmed: [] });
  } else if (resource.status === 'ours' && isOwn(resource)) {
    const mayHaveOwner = resource.isShared === true || (resource.origin.kind === 'heap' && !deletes(item.cleanup));
    const isDoubtful = mayHaveOwner && !resource.failedInsertAt;
    const borrow = isDoubtful && !resource.isShared ? 'ended' : undefined;
    state.update(resource, { status: isDoubtful ? 'doubtful' : 'ours', borrow, since: site });
  }
}

/** The cleanup stack is about to destroy an item. Reports it if something else has, or will. */
export function checkSingleOwner(step: Step, item: Item, byLeave: boolean): void {
  const { state, log, site } = step;
  const resource = state.resourceOfItem(item);
  if (!resource || !deletes(item.cleanup) || isHandle(resource.origin.type)) return;
  const twin = state.stack.find(
    (other): other is Item => isItem(other) && other.resource === item.resource && deletes(other.cleanup),
  );
  if (byLeave && twin && twin !== item && state.level.includes(twin)) {
    log.report(state, {
      kind: 'destroyed-twice',
      at: site,
      item: withName(step, twin),
      other: item.site,
      cause: 'pushed',
      byLeave,
    });
    return;
  }
  const report = (cause: 'deleted' | 'member' | 'given'): void => {
    // If an object is both pushed and assigned to a member, whichever comes later is the mistake.
    const isPushedLast = cause === 'member' && (resource.since?.span.start ?? 0) < item.site.span.start;
    const other = isPushedLast ? item.site : (resource.since ?? site);
    log.report(state, { kind: 'destroyed-twice', at: site, item: withName(step, item), other, cause, byLeave });
  };

  const member = state.holdersOf(resource).find(({ kind }) => kind === 'member');
  if (resource.status === 'destroyed') report('deleted');
  else if (member) {
    // A dialog that is kept in a member is given that member's address, to clear as it dies.
    if (byLeave && !item.isSelfPushed && !['ignores', 'shares'].includes(careFor(step, member))) report('member');
  } else if (resource.status === 'given') report('given');
  else if (resource.status === 'collected' && byLeave)
    state.update(resource, { unconfirmed: [...new Set([...resource.unconfirmed, site])] });
}

export function enterTrap({ state, site }: Step): void {
  state.stack = [...state.stack, { kind: 'trap', site }];
}

export function exitTrap(step: Step): void {
  const { state, log } = step;
  const mark = state.stack[state.levelStart - 1];
  if (mark?.kind !== 'trap') return;
  const { level } = state;
  if (level.length > 0 && level.every(isItem)) {
    log.report(state, { kind: 'left-in-trap', at: mark.site, items: level.map((item) => withName(step, item)) });
  }
  forgetLevel(step);
  // If items were left in the TRAP, later pops may be meant for them.
  // Forgetting the stack avoids a second finding for that.
  state.stack = state.stack.slice(0, -2);
  if (level.some(isItem)) forgetLevel(step);
}
