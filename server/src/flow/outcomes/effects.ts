// What a call may change, where that has not been followed.
import { callable } from '../../domain/outcomes';
import { inherited, isConstant, THIS, WORLD, type Term } from '../../domain/terms';
import { isPointer } from '../../domain/types';
import { looksLike } from '../../platform/guesses';
import { STARTERS } from '../../platform/threads';
import type { Type } from '../../syntax/model';
import { isLocal, type CallOperation, type Operand } from '../graph/graph';
import { made, type Step } from './step';
import { change, isObject, overwrite, valueOf } from './values';

/** Forgets what the callee's object and its arguments hold, as far as it can write them. */
export function disturbOperands(step: Step, call: CallOperation, from: readonly Term[]): void {
  const { receiver, callee } = call;
  // An object of another library, such as a stream, holds what the world gave it.
  const isFilled =
    receiver?.place !== step.walk.graph.self &&
    (call.isConstructor || callee.definitions.length + callee.overrides.length === 0);
  if (receiver && !callee.isConst && !STARTERS.has(callee.name))
    change(step, valueOf(step, receiver), isFilled ? from : []);
  call.args.forEach((argument, index) => {
    const type = callee.parameters?.[index]?.type;
    const value = valueOf(step, argument);
    const sources = isMeantToBeFilled(step, call, argument) ? from : from.map(inherited);
    if (isOutput(step, argument, type)) overwriteArgument(step, argument, sources);
    else if (isPointer(argument.type) || argument.type?.isArray) {
      // An object that hands out `this` does not expect to be filled from outside, nor its own thread to undo its work.
      const isKept =
        type?.isConst === true ||
        argument.type?.isConst === true ||
        (value.key === THIS.key && STARTERS.has(callee.name));
      if (!isKept) change(step, value, value.key === THIS.key ? [] : sources);
    }
  });
}

/** Most calls that are handed an object only print it or keep it, so what it then holds is no answer of theirs. */
function isMeantToBeFilled(step: Step, { callee }: CallOperation, { form, type }: Operand): boolean {
  return form === 'address' || !(isPointer(type) || isObject(step, type)) || looksLike.inputOrOutput(callee.name);
}

/** A callee's summary tells what it writes in objects, but not what it writes through a reference to a scalar. */
export function disturbScalars(step: Step, { args, callee }: CallOperation, from: readonly Term[]): void {
  args.forEach((argument, index) => {
    if (!isObject(step, argument.place?.type) && isOutput(step, argument, callee.parameters?.[index]?.type))
      overwriteArgument(step, argument, from);
  });
}

function overwriteArgument(step: Step, { place }: Operand, from: readonly Term[]): void {
  if (place) overwrite(step, place, from);
}

/** With no declaration to tell, a variable is taken for an output if it holds nothing that is worth passing. */
function isOutput(step: Step, argument: Operand, parameter: Type | undefined): boolean {
  const { place, form } = argument;
  if (!place || place.kind === 'temporary' || form === 'pointee' || (place.type?.isConst && !isPointer(place.type)))
    return false;
  if (form === 'address') return !parameter?.isConst || parameter.pointers > 1;
  if (parameter) return parameter.isReference && (!parameter.isConst || parameter.pointers > 0);
  const isUnset = place.kind === 'local' && !step.path.values.has(place);
  return isUnset || isConstant(valueOf(step, argument)) || (isLocal(place) && isObject(step, place.type));
}

/**
 * Unknown code may call back, so a constant that was put in a member or a global before it ran is not relied on. A
 * test of one still is, since that is why the function made it.
 */
export function forgetSharedConstants(step: Step): void {
  const { path } = step;
  for (const [key, { object, name, value }] of [...path.memory]) {
    const isShared = !object.key.startsWith('?');
    if (isShared && isConstant(value)) path.write(object, name, made(step, key));
  }
}

/** Any call may run a lambda of this function, or write through a pointer that was kept. */
export function forgetExposed(step: Step): void {
  for (const place of step.walk.exposed) {
    const stashed = step.walk.log.stashed.get(place);
    if (step.path.values.has(place)) overwrite(step, place, stashed ? [callable([], [...stashed])] : []);
  }
}

/** Stands for code of which nothing is known. */
export function forgetEverything(step: Step): void {
  for (const place of [...step.path.values.keys()]) if (place.kind !== 'parameter') overwrite(step, place, [WORLD]);
  forgetSharedConstants(step);
}
