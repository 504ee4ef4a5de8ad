// What one call does. In rising order of authority, that comes from the callee's name, the platform's conventions, the
// callee's body and the API table.
import {
  commonBuilds,
  NO_EFFECT,
  DEFAULT_SUMMARY,
  SHARES,
  type StackEffect,
  type Summary,
  type Use,
} from '../../domain/summary';
import { isHandle, isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { isHeapDescriptor } from '../../platform/known-types';
import { suffixOf } from '../../platform/suffixes';
import type { FunctionId } from '../../semantics/names';
import type { CallOperation } from '../graph/graph';
import { eitherBody } from './dispatch';
import { effectOfSuffix } from './summarize';

/** Undefined while a function's own summary is still being worked out. */
export type SummaryLookup = (id: FunctionId) => Summary | undefined;

const TAKES_LATER: Use = { onReturn: 'takes', onLeave: 'unknown' };

export function summaryOfCall(call: CallOperation, lookUp: SummaryLookup): Summary {
  const { callee } = call;
  const named = overlaid(summaryOfName(call), callee.conventional);
  if (callee.definitions.length + callee.overrides.length === 0)
    return overlaid(callee.isNoReturn ? { ...named, returns: false } : named, callee.stated);
  const bodiesOf = (ids: readonly FunctionId[]): Summary[] => ids.map(lookUp).filter((body) => body !== undefined);
  const overloads = bodiesOf(callee.definitions);
  const overrides = bodiesOf(callee.overrides);
  const [first, second] = [...overloads, ...overrides];
  if (!first) return overlaid(named, callee.stated);

  // It is unknown which overload is meant, so the call leaves only if they all do. If only some overrides leave, the
  // fault is in those, and not in the caller.
  const leaving = [...ifAllLeave(overloads), ...ifAllLeave(overrides)];
  const body = second ? eitherBody(overloads, overrides) : first;
  return overlaid(withBody(call, named, body, leaving), callee.stated);
}

function overlaid(summary: Summary, known: Partial<Summary> | undefined): Summary {
  return known ? { ...summary, ...known } : summary;
}

function ifAllLeave(bodies: Summary[]): Summary[] {
  return bodies.every(({ leaves }) => leaves !== 'never') ? bodies : [];
}

function summaryOfName(call: CallOperation): Summary {
  const { callee, isConstructor } = call;
  const suffix = isConstructor ? undefined : suffixOf(callee.name);
  // `text.CopyLC(other)` copies in lower case.
  if (callee.name === 'CopyLC' && call.args.length === 1 && !call.result) return DEFAULT_SUMMARY;
  if (suffix && looksLike.literal(callee.name) && call.args.length === 0) return DEFAULT_SUMMARY;
  if (!suffix)
    return looksLike.macro(callee.name) && looksLike.usingCleanupStack(callee.name)
      ? { ...DEFAULT_SUMMARY, stack: [] }
      : DEFAULT_SUMMARY;
  const effect = effectOfSuffix(callee.name);
  const pushes = suffix.pushes > 0 || pushesItself(call);
  return {
    ...DEFAULT_SUMMARY,
    leaves: 'maybe',
    stack: pushesItself(call)
      ? [{ ...NO_EFFECT, pushes: ['this'] }]
      : hasUnknownDepth(call, suffix.pushes)
        ? []
        : [pushedObject(call, effect)],
    result:
      looksLike.twoPhaseConstructor(callee.name) && !call.receiver
        ? 'owned'
        : seemsToCreate(call)
          ? 'presumed'
          : 'unknown',
    isNeverNull: looksLike.neverReturningNull(callee.name),
    receiver: suffix.letters.endsWith('D') ? endOfReceiver(call) : undefined,
    needsCleanupStack: pushes,
    needsTrap: pushes,
  };
}

/** Whether it is a call like `stream.PushL()`. With an argument, it would be a push onto some other stack. */
function pushesItself({ callee, receiver, args }: CallOperation): boolean {
  return looksLike.pushOfItself(callee.name) && receiver !== undefined && args.length === 0;
}

/**
 * Whether the name cannot tell how many items are pushed. That is so for a helper of the cleanup stack, and for an LC
 * function that hands back several objects.
 */
function hasUnknownDepth({ callee, args, result }: CallOperation, pushes: number): boolean {
  if (pushes === 0) return looksLike.usingCleanupStack(callee.name) && callee.name.includes('Cleanup');
  return !result && args.filter(({ type, form }) => isPointer(type) && form !== 'pointee').length > 1;
}

function endOfReceiver({ receiver, callee, args }: CallOperation): Use | undefined {
  // With no declaration in sight, `FinishLD(job)` may be no method at all, and destroy its argument.
  const isGivenObject = args.some(({ type, place }) => (type ? isPointer(type) : place?.kind === 'temporary'));
  if (callee.isOwnMethod && !callee.parameters && isGivenObject) return undefined;
  // Behind an interface there is often a command that lives on until its work is done.
  return looksLike.mClass(receiver?.type?.name ?? '') ? TAKES_LATER : { onReturn: 'destroys', onLeave: 'takes' };
}

/** An LC function that returns no pointer has pushed something else. */
function pushedObject({ result, callee }: CallOperation, effect: StackEffect): StackEffect {
  const type = callee.returns ?? result?.type;
  const returnsObject = type ? isPointer(type) || (isHandle(type) && !type.isReference) : result !== undefined;
  return effect.pushes[0] === 'result' && !returnsObject ? { ...effect, pushes: ['other'] } : effect;
}

function seemsToCreate({ result, callee, receiver }: CallOperation): boolean {
  const type = result?.type;
  if (suffixOf(callee.name)?.pushes !== 0 || (type && (!isPointer(type) || type.isConst))) return false;
  if (type && isHeapDescriptor(type.name)) return true;
  return (
    looksLike.factory(callee.name) &&
    (looksLike.bareFactory(callee.name) ||
      (type !== undefined && (!receiver || looksLike.factoryMethod(callee.name)) && !callee.isOwnMethod))
  );
}

function withBody(
  { callee, isConstructor, receiver }: CallOperation,
  named: Summary,
  body: Summary,
  leaving: readonly Summary[],
): Summary {
  const suffix = isConstructor ? undefined : suffixOf(callee.name);
  const isPromised = suffix !== undefined && !suffix.isDoubtful;
  const returns = body.returns || callee.overrides.length > 0 || callee.definitions.length === 0;
  return {
    ...body,
    leaves: leaving.length > 0 ? (returns ? 'maybe' : 'always') : isPromised ? 'maybe' : 'never',
    leavesIf:
      isPromised || leaving.some(({ leavesIf }) => !leavesIf)
        ? undefined
        : leaving.flatMap(({ leavesIf = [] }) => leavesIf),
    leavesIn: isPromised ? [] : commonBuilds(leaving.map(({ leavesIn }) => leavesIn)),
    leavesFromQt: !isPromised && leaving.length > 0 && leaving.every(({ leavesFromQt }) => leavesFromQt),
    returns,
    // The destructor of a guard pops what its constructor pushed.
    stack: isConstructor ? [NO_EFFECT] : body.stack,
    result: body.result === 'unknown' ? named.result : body.result,
    // An override outside the project may keep a pointer to what the known ones only borrow.
    args:
      callee.overrides.length > 0 ? body.args.map((use) => (use?.onReturn === 'borrows' ? SHARES : use)) : body.args,
    receiver: isHandle(receiver?.place?.type) ? named.receiver : receiverUse(suffix?.letters, named, body),
  };
}

/** An LD function that does not end its object's life at once arranges to do so later. */
function receiverUse(letters: string | undefined, named: Summary, body: Summary): Use | undefined {
  if (body.receiver?.onReturn === 'destroys' || body.receiver?.onReturn === 'releases') return body.receiver;
  return letters === 'LD' ? TAKES_LATER : named.receiver?.onReturn === 'closes' ? named.receiver : body.receiver;
}
