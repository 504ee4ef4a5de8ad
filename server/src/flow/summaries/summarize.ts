// Reduces what a function's paths showed to what its callers need to know.
import { escapingTypes } from '../../domain/outcomes';
import { ANYTHING, join, meet, ZERO } from '../../domain/scalars';
import {
  BORROWS,
  commonBuilds,
  NO_EFFECT,
  SHARES,
  UNKNOWN_USE,
  type StackEffect,
  type Summary,
  type Use,
} from '../../domain/summary';
import { isHandle, isInteger, isPointer } from '../../domain/types';
import type { Trait } from '../../platform/api';
import { looksLike } from '../../platform/guesses';
import { suffixOf } from '../../platform/suffixes';
import type { FunctionModel } from '../../syntax/model';
import {
  countedBy,
  isDeferred,
  isSetjmp,
  nodesOfKind,
  type CallOperation,
  type Graph,
  type NodeOf,
  type Place,
} from '../graph/graph';
import type { Exploration } from '../interpret/explore';
import type { Return } from '../interpret/path-log';
import type { Reach } from './reach';

const CLOSES_DESCRIPTOR: Use = { onReturn: 'destroys', onLeave: 'unknown' };

export interface Evidence {
  readonly model: FunctionModel;
  readonly graph: Graph;
  readonly reach: Reach;
  readonly isOfQtClass: boolean;
  /** Absent if the paths were not all followed. */
  readonly exploration?: Exploration;
  readonly summaryOf: (call: CallOperation) => Summary;
}

export function summarize(evidence: Evidence): Summary {
  const { model, graph, reach, exploration } = evidence;
  const returns = exploration?.log.returns ?? [];
  const mayPopCallers = exploration?.log.popsCallersItem === true;
  return {
    leaves: reach.leaves.length === 0 ? 'never' : reach.returns ? 'maybe' : 'always',
    leavesIf: reach.leavesIf,
    leavesIn: commonBuilds(reach.leaves.map(({ site }) => site.builds)),
    leavesFromQt: reach.leaves.length > 0 && (evidence.isOfQtClass || reach.leaves.every(({ isFromQt }) => isFromQt)),
    returns: reach.returns,
    throws: escapingTypes(reach.behaviour),
    behaviour: reach.behaviour,
    traits: traitsOf(evidence),
    stack: stackEffects(model, returns, mayPopCallers),
    mayPopCallers,
    result: resultOwnership(returns),
    fillsArguments: returns[0]?.filled.filter((index) => returns.every(({ filled }) => filled.includes(index))) ?? [],
    makesArray: returns.some(({ isArray }) => isArray),
    isNeverNull:
      returns.length > 0 && isPointer(model.returns) && returns.every(({ value }) => (value.signs & ZERO) === 0),
    returnsUnchecked: returns.some(({ isUnchecked }) => isUnchecked),
    canReturnNull: returns.some(({ exit }) => exit.returnsNull),
    receiver: exploration && receiverUse(exploration, graph),
    args: exploration
      ? graph.parameters.map((place) =>
          place
            ? (closingOf(place, evidence) ?? withoutPreconditionLeaves(parameterUse(exploration, place, model), reach))
            : BORROWS,
        )
      : [],
    needsCleanupStack: reach.pushesWithoutStack.length > 0,
    needsTrap: reach.pushesWithoutTrap.length > 0,
    installsCleanupStack: reach.installsCleanupStack,
    clearsMembers: clearedMembers(evidence),
  };
}

function traitsOf({ graph, reach }: Evidence): Trait[] {
  const traits = new Set(reach.traits.filter(({ node }) => !isDeferred(node)).flatMap((call) => call.traits));
  // A jump is taken to go no further than the nearest `setjmp`.
  if (traits.has('long-jumps') && graph.nodes.some(isSetjmp)) traits.delete('long-jumps');
  return [...traits].sort();
}

/** The effect on the cleanup stack that a function's suffix promises. */
export function effectOfSuffix(name: string): StackEffect {
  const { letters, pushes } = suffixOf(name) ?? { letters: '', pushes: 0 };
  if (pushes <= 0) return { ...NO_EFFECT, pops: -pushes || 0 };
  const others = Array.from({ length: pushes - 1 }, () => 'other' as const);
  return { ...NO_EFFECT, pushes: pushes === 1 && letters.startsWith('LC') ? ['result'] : ['other', ...others] };
}

/**
 * Callers are written against the function's name. If the body breaks that promise, the function itself is reported and
 * its effect is taken as unknown, since its callers may or may not make up for it.
 */
function stackEffects(model: FunctionModel, returns: readonly Return[], mayPopCallers: boolean): StackEffect[] {
  const promised = effectOfSuffix(model.name);
  const isFree = looksLike.usingCleanupStack(model.name) || suffixOf(model.name)?.letters === 'LD';
  if (mayPopCallers && !isFree && promised.pops === 0) return [];
  // An LC function that returns null may have pushed nothing. Its callers are followed with an object only.
  const telling = returns.filter(
    ({ exit, pushes }) => !(promised.pushes.length > 0 && exit.returnsNull && pushes?.length === 0),
  );
  const byDepth = new Map<string, StackEffect>();
  for (const { pushes, exit, value } of telling) {
    if (!pushes) continue;
    const key = depthOf({ pops: exit.excessPops.length, pushes, when: value });
    const other = byDepth.get(key);
    // A null result may be pushed too, as an item that names nothing.
    const merged = pushes.map((item, index) => (item === 'other' ? (other?.pushes[index] ?? item) : item));
    byDepth.set(key, { pops: exit.excessPops.length, pushes: merged, when: other ? join(value, other.when) : value });
  }

  const [first, second, third] = byDepth.values();
  const kept = byDepth.get(depthOf(promised));
  // An LC function that returns no object may push one for each of its arguments.
  const isVague = isFree || (promised.pushes.length > 0 && !isPointer(model.returns));
  if (!first) return isVague && telling.length > 0 ? [] : [promised];
  if (!second) return kept || isFree ? [{ ...first, when: ANYTHING }] : [];
  // If its result tells whether it pushed, both effects are kept, since callers are written to test that.
  if (!third && promised.pushes.length > 0 && !meet(first.when, second.when) && isInteger(model.returns))
    return [first, second];
  return kept && promised.pushes.length + promised.pops === 0 && !isFree ? [{ ...kept, when: ANYTHING }] : [];
}

function depthOf({ pops, pushes }: StackEffect): string {
  return `${pops} ${pushes.length}`;
}

function resultOwnership(returns: readonly Return[]): Summary['result'] {
  const kinds = new Set(returns.map(({ result }) => result));
  kinds.delete('null');
  if (kinds.has('presumed')) kinds.delete('owned');
  const [only] = kinds;
  if (kinds.size === 0) return returns.length > 0 ? 'borrowed' : 'unknown';
  return kinds.size === 1 && only && only !== 'null' ? only : 'shared';
}

function receiverUse(exploration: Exploration, { self, nodes, parameters }: Graph): Use {
  const { log, origins } = exploration;
  const origin = origins.get(self);
  const statuses = log.returns.map((each) => origin && each.parameters.get(origin));
  const onLeave = onLeaveOf(exploration, self);
  if (statuses.length > 0 && statuses.every((status) => status === 'destroyed'))
    return { onReturn: 'destroys', onLeave: onLeave === 'either' ? 'unknown' : onLeave };
  if (statuses.includes('destroyed'))
    return nodes.some((node) => countedBy(node, -1)) ? { onReturn: 'releases', onLeave: 'unknown' } : UNKNOWN_USE;
  // A method that hands out `this` is registering an observer far more often than giving itself away.
  const isShared = (origin && log.escapedParameters.has(origin)) === true || statuses.includes('given');
  const retains = !isShared && parameters.length === 0 && nodes.some((node) => countedBy(node, 1));
  return {
    onReturn: isShared ? 'shares' : retains ? 'retains' : 'borrows',
    onLeave: onLeave === 'takes' && !isShared ? 'unknown' : 'borrows',
  };
}

function onLeaveOf({ log, origins }: Exploration, place: Place): Use['onLeave'] {
  const origin = origins.get(place);
  const fates = [...((origin && log.parametersOnLeave.get(origin)) ?? [])];
  if (fates.includes('opens')) return 'opens';
  return fates.includes('unknown') ? 'unknown' : fates.length > 1 ? 'either' : (fates[0] ?? 'borrows');
}

/** A number is not followed as an object is, but a function that hands one to `close` is there to end that descriptor. */
function closingOf(parameter: Place, { graph, summaryOf }: Evidence): Use | undefined {
  const closes = ({ operation }: NodeOf<'call'>): boolean =>
    operation.args.some(
      ({ place, form }, index) =>
        place === parameter && form === 'value' && summaryOf(operation).args[index]?.onReturn === 'destroys',
    );
  return isInteger(parameter.type) && nodesOfKind(graph, 'call').some(closes) ? CLOSES_DESCRIPTOR : undefined;
}

function parameterUse(exploration: Exploration, place: Place, model: FunctionModel): Use | undefined {
  const { log, origins } = exploration;
  const origin = origins.get(place);
  if (!origin) return place.type?.isReference && !isPointer(place.type) ? BORROWS : undefined;
  const seen = log.returns.flatMap(({ parameters, value: { signs } }) => {
    const status = parameters.get(origin);
    return status ? { status, signs } : [];
  });
  const onLeave = onLeaveOf(exploration, place);
  const hasEscaped = log.escapedParameters.has(origin);
  const where = (...statuses: string[]): typeof seen => seen.filter(({ status }) => statuses.includes(status));
  const signsOf = (group: typeof seen): number => group.reduce((signs, entry) => signs | entry.signs, 0);

  if (isHandle(place.type)) {
    if (where('given').length > 0) return UNKNOWN_USE;
    if (where('ours').length > 0 && place.type?.isReference) {
      const outcomes = { success: signsOf(where('ours')), failure: signsOf(where('foreign', 'closed')) };
      return {
        onReturn: 'opens',
        onLeave: onLeave === 'opens' ? onLeave : 'borrows',
        outcomes: isInteger(model.returns) && outcomes.failure ? outcomes : undefined,
      };
    }
    if (where('closed').length > 0)
      return where('closed').length === seen.length ? { onReturn: 'closes', onLeave: 'unknown' } : UNKNOWN_USE;
    return hasEscaped ? UNKNOWN_USE : BORROWS;
  }

  const taken = where('given', 'destroyed');
  if (taken.length === 0) {
    if (isPointer(place.type) && log.released.has(origin) && !log.retained.has(origin))
      return { onReturn: 'releases', onLeave };
    // The object may go anywhere, but only after the last point at which the function can leave.
    if (hasEscaped && onLeave === 'borrows' && log.parametersOnLeave.has(origin))
      return { onReturn: 'unknown', onLeave };
    if (hasEscaped || (onLeave !== 'borrows' && isPointer(place.type))) return UNKNOWN_USE;
    return log.sharedParameters.has(origin) ? SHARES : BORROWS;
  }
  const onReturn = where('destroyed').length === taken.length ? 'destroys' : 'takes';
  // What is taken through a reference is more often only closed, as an observer closes its subject.
  const isVague = hasEscaped || (onLeave === 'either' && !isPointer(place.type));
  const use = { onReturn, onLeave: isVague && onLeave !== 'takes' ? 'unknown' : onLeave } as const;
  if (taken.length === seen.length) return place.type?.isReference && isPointer(place.type) ? UNKNOWN_USE : use;
  const outcomes = { success: signsOf(taken), failure: signsOf(where('foreign')) };
  return hasEscaped || (outcomes.success & outcomes.failure) !== 0 ? UNKNOWN_USE : { ...use, outcomes };
}

/**
 * An explicit leave before a function takes its argument is likely a precondition check,
 * so its callers are not blamed for it.
 */
function withoutPreconditionLeaves(use: Use | undefined, { leaves }: Reach): Use | undefined {
  const onlyChecksPreconditions = leaves.length > 0 && leaves.every(({ isExplicit }) => isExplicit);
  const isSpared =
    use?.onLeave === 'either'
      ? leaves.some(({ isExplicit }) => isExplicit)
      : onlyChecksPreconditions && (use?.onReturn === 'takes' || use?.onReturn === 'unknown');
  return use && isSpared ? { ...use, onLeave: 'unknown' } : use;
}

function clearedMembers({ graph, summaryOf }: Evidence): string[] {
  const cleared = new Set<string>();
  for (const { operation } of graph.nodes) {
    if (operation.kind === 'call' && operation.callee.isOwnMethod)
      for (const member of summaryOf(operation).clearsMembers) cleared.add(member);
    if (operation.kind === 'assign' && operation.target.kind === 'member' && operation.value.constant?.signs === ZERO)
      cleared.add(operation.target.name);
  }
  return [...cleared].sort();
}
