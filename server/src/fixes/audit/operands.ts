import type { Use } from '../../domain/summary';
import { isHandle } from '../../domain/types';
import type { Analysis } from '../../flow/analyse';
import type { CallOperation, Node, Operand, Operation, Place } from '../../flow/graph/graph';

export function operandsOf(operation: Operation): readonly Operand[] {
  if (operation.kind === 'call') return operation.receiver ? [operation.receiver, ...operation.args] : operation.args;
  if ('operand' in operation) return [operation.operand];
  const only = operation.kind === 'assign' || operation.kind === 'return' ? operation.value : undefined;
  return only ? [only] : [];
}

/** The places that an operation reads or writes, with those that they are parts of. */
export function placesOf(operation: Operation): Place[] {
  const places = new Set(operandsOf(operation).map(({ place }) => place));
  if (operation.kind === 'assign' || operation.kind === 'adjust') places.add(operation.target.whole?.object.place);
  if (operation.kind === 'assume') places.add(operation.place);
  for (const place of places) places.add(place?.whole?.object.place);
  return [...places].filter((place) => place !== undefined);
}

/** What a node hands to the function's caller, as its result or through a reference. */
export function handedOutAt({ operation }: Node): Place | undefined {
  const isOutput =
    operation.kind === 'assign' && operation.target.kind === 'parameter' && operation.target.type?.isReference;
  return operation.kind === 'return' || isOutput ? operation.value?.place : undefined;
}

/** Whether it is an object in the function's own frame, and not a handle to something that outlasts that. */
export function isAutomatic(operand: Operand | undefined): boolean {
  const type = operand?.place ? operand.place.type : operand?.type;
  const kind = operand?.place?.kind ?? 'temporary';
  return (kind === 'local' || kind === 'temporary') && type?.pointers === 0 && !type.isReference && !isHandle(type);
}

export function useOf({ summaryOf }: Analysis, call: CallOperation, operand: Operand): Use | undefined {
  const { receiver, args } = summaryOf(call);
  return operand === call.receiver ? receiver : args[call.args.indexOf(operand)];
}

/** Whether an operand hands on a pointer to something, rather than a reference or a copy. */
export function isByPointer({ form, type, place }: Operand): boolean {
  return form === 'address' || (form === 'value' && ((type ?? place?.type)?.pointers ?? 1) > 0);
}
