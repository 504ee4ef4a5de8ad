// Chooses the model for a call into the standard library.
import { applied, isWellFormed, type Term } from '../../domain/terms';
import { changesObject, familyOf } from '../../platform/standard-values';
import type { CallOperation } from '../graph/graph';
import { construct } from './constructions';
import { noteKeptInMember } from './kept';
import { type Result } from './modelled-call';
import { type Path } from './path';
import { callFunction } from './standard-functions';
import { callMethod, measure } from './standard-methods';
import { type Step } from './step';
import { valueOf } from './values';

/** Gives the paths on which the call returns, or undefined if it is none that is modelled. */
export function callLibrary(step: Step, call: CallOperation, given: readonly Term[]): Path[] | undefined {
  const { callee, receiver, result: place, isConstructor } = call;
  if (callee.definitions.length + callee.overrides.length > 0) return undefined;
  // A class of the project may inherit a container's methods.
  const family = familyOf(isConstructor || callee.parameters ? callee.lineage[0] : callee.lineage.find(familyOf));
  // What a task is made from is thrown by its future, and not by whoever takes the task out and runs it.
  const makesTask =
    callee.name.startsWith('emplace') && familyOf(receiver?.type?.templateArguments[0]?.name) === 'task';
  const args = makesTask ? [] : given;
  const method = receiver && { ...step, name: callee.name, call, object: valueOf(step, receiver), args };
  if (family && family !== 'task' && (isConstructor || changesObject(callee.name)))
    noteKeptInMember(step, receiver?.place, args);
  let result: Result | undefined;
  if (callee.validates && args[0]) result = isWellFormed(step.path.stateOf(args[0]));
  else if (method && isConstructor) result = construct(method, family);
  else if (method && family) result = callMethod(method, family);
  else if (method && callee.name === 'is_open') result = applied('is_open()', [step.path.stateOf(method.object)]);
  else if (method && (callee.lineage.length === 0 || (callee.isOwnMethod && !callee.parameters)))
    result = measure(method);
  else if (!callee.parameters) result = callFunction(step, call, args);
  if (result === undefined || result === 'throws') return result && [];
  if (place) step.path.values.set(place, result);
  return [step.path];
}
