// Where the results of a call come from, if its body is not in the project.
import { ANSWER, readFrom, RELIABLE, sourcesOf, type Term } from '../../domain/terms';
import { looksLike } from '../../platform/guesses';
import { isInterruptible, isReliable } from '../../platform/libraries/reliable';
import { isStream, transfers } from '../../platform/libraries/streams';
import { ALSO_IN_STD, onlyComputes } from '../../platform/standard-values';
import { nodesOfKind, type CallOperation, type Operand } from '../graph/graph';
import type { Step } from './step';

/** `states` are those of its object and its arguments. */
export function sourcesOfOutsideCall(
  step: Step,
  call: CallOperation,
  args: readonly Term[],
  states: readonly Term[],
): readonly Term[] {
  if (isReliableCall(step, call, args)) return [RELIABLE];
  return asksWorld(call) ? [ANSWER, ...states] : readFrom(states);
}

/**
 * A plain function is taken for the system's or a C library's, and a global that the project does not declare for a device.
 * Most of what other C++ libraries offer only looks at the values that it is given.
 */
function asksWorld({ callee, receiver, isConstructor }: CallOperation): boolean {
  if (onlyComputes(callee.name)) return false;
  if (isStream(callee.lineage[0]) && transfers(callee.name)) return true;
  const isPlain = receiver ? callee.isOwnMethod : callee.lineage.length === 0 || ALSO_IN_STD.has(callee.name);
  const isOfDevice = receiver?.place?.kind === 'global' && !receiver.type;
  const isDeclared = callee.parameters !== undefined;
  return (!isConstructor && (isPlain || isOfDevice || isDeclared)) || looksLike.inputOrOutput(callee.name);
}

/** Whether it fails only if it is misused, or if memory runs out. */
function isReliableCall(step: Step, call: CallOperation, args: readonly Term[]): boolean {
  const { name } = call.callee;
  const spellings = args.map(({ key }) => key);
  return isInterruptible(name) ? testsErrno(step) : isReliable(name, spellings) || isWakeUp(step, call, args);
}

function testsErrno({ walk }: Step): boolean {
  return nodesOfKind(walk.graph, 'test').some(({ operation: { subject, against } }) =>
    [subject, ...against].some(({ place, constant }) => place?.name === 'errno' || constant?.is === 'EINTR'),
  );
}

/** Whether it closes a descriptor by which an object wakes its own thread, or passes a token of a fixed size through it. */
function isWakeUp(
  { walk }: Step,
  { callee: { name }, args: [descriptor] }: CallOperation,
  [, , size]: readonly Term[],
): boolean {
  const isToken = (name === 'write' || name === 'read') && size !== undefined && sourcesOf([size]).length === 0;
  const member = isToken || name === 'close' ? memberIn(descriptor) : undefined;
  return member !== undefined && walk.names.isWakeUpDescriptor(member);
}

function memberIn(operand: Operand | undefined): string | undefined {
  const place = operand?.place;
  return place?.kind === 'member' ? place.name : place?.whole && memberIn(place.whole.object);
}
