// From what a function's paths showed, to what its callers need to know.
import type { FunctionModel } from '../syntax/model';
import type { CallOperation, Graph, Place } from './graph';
import type { Exploration } from './interpret/explore';
import type { Return } from './interpret/journal';
import { isHandle, isInteger, isPointer, suffixOf } from './naming';
import type { Reach } from './reach';
import { ANY_SIGN, ZERO } from './scalars';
import {
  BORROWS,
  commonBuilds,
  NO_EFFECT,
  SHARES,
  UNKNOWN_USE,
  type StackEffect,
  type Summary,
  type Use,
} from './summary';

export interface Evidence {
  readonly model: FunctionModel;
  readonly graph: Graph;
  readonly reach: Reach;
  /** Absent if the paths were not all followed. */
  readonly exploration?: Exploration;
  readonly summaryOf: (call: CallOperation) => Summary;
}

export function summarize(evidence: Evidence): Summary {
  const { model, graph, reach, exploration } = evidence;
  const returns = exploration?.journal.returns ?? [];
  return {
    leaves: reach.leaves.length === 0 ? 'never' : reach.returns ? 'maybe' : 'always',
    leavesIn: commonBuilds(reach.leaves.map(({ site }) => site.builds)),
    returns: reach.returns,
    throws: reach.escapingThrows,
    stack: stackEffects(model, returns),
    result: resultOwnership(returns),
    receiver: exploration && receiverUse(exploration, graph.self),
    args: exploration
      ? graph.parameters.map((place) => (place ? parameterUse(exploration, place, model) : BORROWS))
      : [],
    needsCleanupStack: reach.pushesWithoutStack.length > 0,
    needsTrap: reach.pushesWithoutTrap.length > 0,
    installsCleanupStack: reach.installsCleanupStack,
    clearsMembers: clearedMembers(evidence),
  };
}

/** What the name promises. */
export function effectOfSuffix(name: string): StackEffect {
  const { letters, pushes } = suffixOf(name) ?? { letters: '', pushes: 0 };
  if (pushes <= 0) return { ...NO_EFFECT, pops: -pushes || 0 };
  const others = Array.from({ length: pushes - 1 }, () => 'other' as const);
  return { ...NO_EFFECT, pushes: pushes === 1 && letters === 'LC' ? ['result'] : ['other', ...others] };
}

function stackEffects(model: FunctionModel, returns: readonly Return[]): StackEffect[] {
  const promised = effectOfSuffix(model.name);
  const known = returns.flatMap(({ pushes, exit, signs }) =>
    pushes ? { pops: exit.excessPops.length, pushes, when: signs } : [],
  );
  if (known.length === 0) return /Push|Pop/.test(model.name) && returns.length > 0 ? [] : [promised];

  const byDepth = new Map<string, StackEffect>();
  for (const effect of known) {
    const key = `${effect.pops} ${effect.pushes.length}`;
    const other = byDepth.get(key) ?? effect;
    // A null result is pushed too, as an item that names nothing.
    const pushes = effect.pushes.map((item, index) => (item === 'other' ? (other.pushes[index] ?? item) : item));
    byDepth.set(key, { ...effect, pushes, when: effect.when | other.when });
  }
  const effects = [...byDepth.values()];
  const [first, second, third] = effects;
  if (first && !second) return [{ ...first, when: ANY_SIGN }];
  // The result tells whether it pushed, and callers are written to look.
  if (first && second && !third && promised.pushes.length > 0 && (first.when & second.when) === 0) return effects;
  // Otherwise the fault is reported here, and not again in every caller.
  const intended = byDepth.get(`${promised.pops} ${promised.pushes.length}`);
  return intended && promised.pushes.length === 0 && !/Push|Pop/.test(model.name)
    ? [{ ...intended, when: ANY_SIGN }]
    : [];
}

function resultOwnership(returns: readonly Return[]): Summary['result'] {
  const kinds = new Set(returns.map(({ result }) => result));
  kinds.delete('null');
  if (kinds.has('presumed')) kinds.delete('owned');
  const [only] = kinds;
  if (kinds.size === 0) return returns.length > 0 ? 'borrowed' : 'unknown';
  return kinds.size === 1 && only && only !== 'null' ? only : 'shared';
}

function receiverUse(exploration: Exploration, self: Place): Use {
  const { journal, births } = exploration;
  const birth = births.get(self);
  const statuses = journal.returns.map(({ parameters }) => birth && parameters.get(birth));
  const onLeave = onLeaveOf(exploration, self);
  if (statuses.includes('destroyed'))
    return statuses.every((status) => status === 'destroyed') ? { onReturn: 'destroys', onLeave } : UNKNOWN_USE;
  // A method that hands out `this` is registering an observer far more often than giving itself away.
  const isShared = (birth && journal.lentParameters.has(birth)) === true || statuses.includes('given');
  return { ...(isShared ? SHARES : BORROWS), onLeave: onLeave === 'takes' && !isShared ? 'unknown' : 'borrows' };
}

function onLeaveOf({ journal, births }: Exploration, place: Place): Use['onLeave'] {
  const birth = births.get(place);
  const fates = [...((birth && journal.parametersOnLeave.get(birth)) ?? [])];
  if (fates.includes('opens')) return 'opens';
  return fates.length > 1 ? 'unknown' : (fates[0] ?? 'borrows');
}

function parameterUse(exploration: Exploration, place: Place, model: FunctionModel): Use | undefined {
  const { journal, births } = exploration;
  const birth = births.get(place);
  if (!birth) return place.type?.isReference && !isPointer(place.type) ? BORROWS : undefined;
  const seen = journal.returns.flatMap(({ parameters, signs }) => {
    const status = parameters.get(birth);
    return status ? { status, signs } : [];
  });
  const onLeave = onLeaveOf(exploration, place);
  const isLent = journal.lentParameters.has(birth);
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
    return isLent ? UNKNOWN_USE : BORROWS;
  }

  const taken = where('given', 'destroyed');
  if (taken.length === 0)
    return !isLent && onLeave === 'borrows' ? BORROWS : isPointer(place.type) || isLent ? UNKNOWN_USE : BORROWS;
  const onReturn = where('destroyed').length === taken.length ? 'destroys' : 'takes';
  const use = { onReturn, onLeave: isLent && onLeave === 'borrows' ? 'unknown' : onLeave } as const;
  if (taken.length === seen.length) return place.type?.isReference && isPointer(place.type) ? UNKNOWN_USE : use;
  const outcomes = { success: signsOf(taken), failure: signsOf(where('foreign')) };
  return isLent || (outcomes.success & outcomes.failure) !== 0 ? UNKNOWN_USE : { ...use, outcomes };
}

function clearedMembers({ graph, summaryOf }: Evidence): string[] {
  const cleared = graph.nodes.flatMap(({ operation }) => {
    if (operation.kind === 'call') return operation.callee.isOwnMethod ? summaryOf(operation).clearsMembers : [];
    const isCleared =
      operation.kind === 'assign' && operation.target.kind === 'member' && operation.value.constant?.signs === ZERO;
    return isCleared ? [operation.target.name] : [];
  });
  return [...new Set(cleared)].sort();
}
