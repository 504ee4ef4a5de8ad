// What happens at a point that can leave.
import type { Use } from '../../domain/summary';
import { catcherOfLeave, type Barrier } from '../graph/graph';
import { checkSingleOwner, runCleanup } from './cleanup-stack';
import { careFor } from './ownership';
import { addTo } from './path-log';
import { isItem, isOwn, type Item, type Resource, type State } from './state';
import type { Step } from './step';
import { dropUnwound, staysOwned } from './unwinding';

type Trap = Barrier & { kind: 'trap' };

export interface LeaveEffects {
  /** The resources that the callee takes, or may take, if it leaves. */
  readonly spared: ReadonlyMap<number, Exclude<Use['onLeave'], 'borrows' | 'opens'>>;
  /** Applies whatever else the callee has done by the time that it leaves. */
  readonly apply?: (step: Step) => void;
}

/** Checks what a leave from here would lose, and follows it if it is trapped in this function. The path itself goes on. */
export function mayLeave(step: Step, { spared, apply }: LeaveEffects = { spared: new Map() }): void {
  const catcher = catcherOfLeave(step.node);
  if (catcher && catcher.kind !== 'trap') return;
  const { state, log, site } = step;
  const pushed = new Set(state.stack.map((entry) => (isItem(entry) ? entry.resource : undefined)));

  for (const resource of state.resources.values()) {
    if (resource.origin.kind === 'parameter') {
      if (!catcher)
        addTo(log.parametersOnLeave, resource.origin, spared.get(resource.id) ?? fateOnLeave(state, resource));
    } else if (
      isOwn(resource) &&
      (spared.get(resource.id) ?? 'either') === 'either' &&
      !pushed.has(resource.id) &&
      !(catcher && staysOwned(state, resource, catcher)) &&
      !resource.failedInsertAt
    ) {
      if (resource.status === 'ours') log.report(state, { kind: 'exposed', at: site, subject: resource });
      if (resource.status === 'doubtful' || resource.borrow)
        state.update(resource, { unconfirmed: [...new Set([...resource.unconfirmed, site])] });
    }
  }
  for (const item of mayHaveOtherOwners(state)) checkSingleOwner(step, item, true);
  if (!catcher) checkMembers(step);

  if (catcher) {
    const unwinding = { ...step, state: state.clone() };
    apply?.(unwinding);
    land(unwinding, catcher);
  }
}

/** The items whose objects may have a second owner. This quick filter spares most items a search of the whole state. */
function mayHaveOtherOwners(state: State): Item[] {
  const held = new Set<number | undefined>();
  for (const [place, id] of state.references) if (place.kind === 'member') held.add(id);
  return state.level.filter(isItem).filter((item) => {
    const isSuspect = held.has(item.resource) || state.resourceOfItem(item)?.status !== 'ours';
    held.add(item.resource);
    return isSuspect;
  });
}

function fateOnLeave(state: State, resource: Resource): Use['onLeave'] {
  if (state.itemOf(resource) || resource.status === 'given' || resource.status === 'destroyed') return 'takes';
  return resource.status === 'ours' ? 'opens' : resource.isShared ? 'unknown' : 'borrows';
}

function checkMembers(step: Step): void {
  const { state, log, site, names, graph } = step;
  if (names.caller.role === 'destructor' || state.resourceIn(graph.self)?.status === 'destroyed') return;
  for (const member of state.references.keys()) {
    const resource = member.kind === 'member' ? state.resourceIn(member) : undefined;
    if (resource?.status === 'destroyed' && resource.since && !['ignores', 'shares'].includes(careFor(step, member))) {
      log.report(state, { kind: 'dangling', at: site, member, destroyedAt: resource.since });
    }
  }
}

function land(step: Step, trap: Trap): void {
  const { state, site } = step;
  for (const item of state.level.filter(isItem)) {
    const resource = state.resourceOfItem(item);
    if (resource) runCleanup(step, item, resource);
  }
  state.stack = state.stack.slice(0, Math.max(state.levelStart - 1, 0));
  dropUnwound(state, trap);
  state.decisions = [...state.decisions, { kind: 'trapped', span: site.span, label: site.label }];
  step.resume(state, trap.landing);
}
