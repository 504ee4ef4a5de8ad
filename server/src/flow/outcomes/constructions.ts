// The constructors that have no body in the project: those of standard classes, numbers and aggregates.
import { LIST, number, operandsOf, readFrom, SIZE } from '../../domain/terms';
import { isNumberType } from '../../platform/known-types';
import { type Family } from '../../platform/standard-values';
import { noteKept } from './kept';
import { type Method, type Result } from './modelled-call';
import { CONTENTS } from './path';
import { sizeGiven } from './sizes';
import { made } from './step';
import { JOINABLE } from './threads';
import { change, converted, store } from './values';

/** The field that holds what a `packaged_task` runs. */
export const WORK = 'work()';

export function construct(method: Method, family: Family | undefined): Result | undefined {
  return family ? constructStandard(method, family) : (convertNumber(method) ?? fillAggregate(method));
}

function constructStandard(method: Method, family: Family): Result {
  const { path, object, args, call } = method;
  const [first, second] = args;
  const [operand] = call.args;
  const place = call.receiver?.place;
  if (family === 'thread') path.write(object, JOINABLE, operand?.type?.name === 'thread' ? made(method, 0) : number(1));
  else if (family === 'task') path.write(object, WORK, first ?? number(0));
  else if (first && place && family === 'holder') store(method, place, first);
  else if (operand && place && /^(optional|expected|variant)$/.test(call.callee.name))
    store(method, place, converted(method, operand, place.type, 0));
  else if (first && !second && (family !== 'sequence' || operandsOf(first, LIST).length > 0))
    path.write(object, CONTENTS, path.stateOf(first));
  else change(method, object, readFrom(args.map((argument) => path.stateOf(argument))));
  const size = family === 'sequence' || (family === 'text' && second) ? sizeGiven(method, family) : undefined;
  if (size) path.write(object, SIZE, size);
  return object;
}

/** An enumeration, or a standard alias such as `uint32_t`, looks like a class but is given its value as a number is. */
function convertNumber(method: Method): Result | undefined {
  const { walk, call, args } = method;
  const { place, type } = call.receiver ?? {};
  const [value] = args;
  if (!place || !type || !value || args.length > 1) return undefined;
  if (!isNumberType(type.name) && !walk.names.enumeratorsOf(type)) return undefined;
  store(method, place, value);
  return value;
}

/** A class that declares no constructor is given its fields in order. */
function fillAggregate(method: Method): Result | undefined {
  const { walk, path, call, object, args } = method;
  const model = call.callee.parameters ? undefined : walk.names.classModel(call.callee.name);
  const fields = model?.bases.length === 0 ? model.fields.filter(({ isStatic }) => !isStatic) : [];
  if (args.length === 0 || args.length > fields.length) return undefined;
  args.forEach((value, index) => {
    const name = fields[index]?.name.name ?? '';
    path.write(object, name, value);
    noteKept(method, call.callee.name, [name], [value]);
  });
  return object;
}
