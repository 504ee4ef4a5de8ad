// What happens at a point that is known to throw a C++ exception.
import { isPointer } from '../../domain/types';
import { delegates, isMain, ownerOf } from '../../syntax/model';
import type { Graph, Node, Site } from '../graph/graph';
import type { Stop } from '../graph/handlers';
import { liesUnderGuardsOf } from '../graph/sites';
import { keepsFileDescriptor } from './file-descriptors';
import { addTo, type PathLog } from './path-log';
import { isOwn, type Resource } from './state';
import type { Step } from './step';
import { dropUnwound, survives } from './unwinding';

/**
 * Checks what the throw would lose, and follows it into a handler of this function. `spared` holds the resources that
 * the callee may take.
 */
export function mayThrow(step: Step, spared: ReadonlySet<number | undefined>): void {
  // A rethrow of an unknown exception has no known stop, but it still escapes if nothing in the function encloses it.
  const stops = step.throws?.map(({ stop }) => stop) ?? (step.node.barrier ? [] : [undefined]);
  for (const stop of new Map(stops.map((each) => [each?.catch ?? each?.barrier, each])).values()) {
    if (!endsProgram(step, stop)) unwind(step, stop, spared);
  }
}

function endsProgram({ names }: Step, stop: Stop | undefined): boolean {
  if (!stop) return names.isNoexcept || isMain(names.caller);
  return stop.barrier.kind === 'trap' || (stop.barrier.kind === 'border' && stop.barrier.border !== 'callback');
}

/** Whether every throw here happens only if making the resource has failed. */
function wasNeverMade({ state, throws }: Step, resource: Resource): boolean {
  return throws?.every(({ empty }) => empty?.some((place) => state.resourceIn(place) === resource)) ?? false;
}

function unwind(step: Step, stop: Stop | undefined, spared: ReadonlySet<number | undefined>): void {
  const { state, log, site } = step;
  for (const resource of state.resources.values()) {
    const isGone = resource.status === 'destroyed' || resource.status === 'given';
    if (resource.origin.kind === 'parameter' && isGone && !stop) addTo(log.parametersOnLeave, resource.origin, 'takes');
    if (!isOwn(resource) || spared.has(resource.id) || wasNeverMade(step, resource)) continue;
    if (!stop && isOrphanedMember(step, resource)) log.report(state, { kind: 'exposed', at: site, subject: resource });
    if (survives(state, resource, stop?.barrier)) continue;
    if (resource.status === 'ours') log.report(state, { kind: 'exposed', at: site, subject: resource });
    // A guard that refers to the variable may free the object, although the function does so itself if all goes well.
    const isGuarded = resource.holder !== undefined && log.watchedPlaces.has(resource.holder.place);
    if (resource.status !== 'doubtful' || isGuarded) continue;
    if (onlyThrows(step)) log.throwsInDoubt.push({ state: state.clone(), node: step.node, subject: resource });
    else state.update(resource, { unconfirmed: [...new Set([...resource.unconfirmed, site])] });
  }

  if (!stop?.catch || stop.isDoubtful) return;
  const landed = state.clone();
  dropUnwound(landed, stop.barrier);
  for (const resource of landed.resources.values())
    if (spared.has(resource.id)) landed.update(resource, { status: 'foreign', unconfirmed: [] });
  landed.decisions = [...landed.decisions, { kind: 'caught', span: site.span, label: site.label }];
  step.resume(landed, stop.catch.landing);
}

function onlyThrows({ node: { operation }, summaryOf }: Step): boolean {
  return operation.kind === 'call' ? !summaryOf(operation).returns : operation.kind === 'throw';
}

/**
 * In `if (!fill(buffer)) throw …; free(buffer);` no path both throws and frees. But the code after the `if` shows that
 * the callee does not take the object, so the throw loses it.
 */
export function reportThrowsInDoubt(log: PathLog, graph: Graph): void {
  for (const { state, node, subject } of log.throwsInDoubt) {
    const { span, guards } = node.site;
    const isAfterBranch = (end: Site): boolean =>
      end.span.start > span.start && end.guards.length < guards.length && liesUnderGuardsOf(node.site, end);
    const isOwned = [...(log.confirmations.get(subject.origin.site) ?? [])].some(isAfterBranch);
    // That says nothing of a function which is handed the object only on the way to the throw, and may free it there.
    const isTakenInBranch = log.handovers
      .get(subject.origin.site)
      ?.some(
        ({ node: { operation }, site }) =>
          operation.kind === 'call' && operation.callee.definitions.length > 0 && liesUnderGuardsOf(site, node.site),
      );
    if (isOwned && !isTakenInBranch && isKnownToExist(graph, subject, node))
      log.report(state, { kind: 'exposed', at: node.site, subject });
  }
}

/** What a call has handed out may be missing because that call has failed, until the function goes on to use it. */
function isKnownToExist({ nodes }: Graph, { origin, holder }: Resource, { index, site }: Node): boolean {
  const isUse = ({ operation, site: { span, guards } }: Node): boolean =>
    span.start > origin.site.span.end &&
    guards.length < site.guards.length &&
    (operation.kind === 'call' ? operation.args : operation.kind === 'dereference' ? [operation.operand] : []).some(
      ({ place }) => place === holder?.place,
    );
  return !origin.isPresumed || nodes.slice(0, index).some(isUse);
}

/**
 * Whether the resource is held by a raw member in a constructor. If that throws, the destructor never runs to free it.
 */
function isOrphanedMember({ state, names }: Step, resource: Resource): boolean {
  const { caller } = names;
  if (
    caller.role !== 'constructor' ||
    resource.status !== 'given' ||
    resource.origin.kind === 'handle' ||
    delegates(caller)
  )
    return false;
  // The destructor of a base does run.
  return state
    .holdersOf(resource)
    .some(
      (place) =>
        place.kind === 'member' &&
        (isPointer(place.type) || keepsFileDescriptor(place, resource)) &&
        names.variableNamed(place.name)?.owner === ownerOf(caller),
    );
}
