// What a function's earlier calls on a container show about its later ones.
import type { Use } from '../../domain/summary';
import { looksLike } from '../../platform/guesses';
import type { Callee } from '../../semantics/names';
import type { Name, Type } from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { elementType } from './operands';
import { isThread, start } from './threads';

const FINDS_ROOM: Use = { onReturn: 'collects', onLeave: 'unknown' };

/** Notes what a method of a container means, and gives the type of its result if it is an element. */
export function callContainer(
  builder: Builder,
  method: Name,
  { type, place }: Operand,
  args: readonly Operand[],
): Type | undefined {
  if (place && looksLike.examiningContainer(method.name)) place.isExamined = true;
  if (place && looksLike.reserving(method.name)) place.hasRoom = true;
  if (!type || !looksLike.givingElement(method.name)) return undefined;
  const element = elementType({ ...type, pointers: 0 });
  if (method.name === 'emplace_back' && isThread(element))
    start(builder, method, method.name, args[0], { what: 'thread' });
  return element;
}

/**
 * An `optional` that is assigned a plain value is not empty.
 * One that is assigned another `optional`, or an unknown result, may be.
 */
export function noteFilling({ place, type }: Operand, value: Operand): void {
  const isPlainValue = value.type
    ? !/^(optional|auto|nullopt_t)$/.test(value.type.name)
    : (value.constant ?? value.literal);
  if (place && type?.name === 'optional' && isPlainValue) place.isExamined = true;
}

/**
 * Drops the throws of a standard function whose precondition has been tested,
 * or that is given another way to report failure.
 */
export function withoutAvoidedThrows(callee: Callee, receiver: Operand | undefined, args: readonly Operand[]): Callee {
  if (!callee.conventional?.throws) return callee;
  const subject = (receiver ?? args[0])?.place;
  const [index] = callee.name === 'at' ? args : [];
  const isAvoided =
    (callee.name.startsWith('sto') ? args[0]?.literal === 'number' : subject?.isExamined === true) ||
    index?.place?.isExamined === true ||
    args.some(({ type, form }) => type?.name === 'error_code' || (callee.name === 'any_cast' && form === 'address'));
  return isAvoided
    ? {
        ...callee,
        conventional: {
          ...callee.conventional,
          throws: callee.conventional.throws.filter((type) => type === 'bad_alloc'),
        },
      }
    : callee;
}

/** Adding to an array in which room has been reserved is taken not to fail, so the added object is not at risk. */
export function withReservedRoom(callee: Callee, { place }: Operand): Callee {
  // The project's own class may do anything under that name.
  const isPlatforms = callee.stated !== undefined || callee.definitions.length === 0;
  return place?.hasRoom && isPlatforms && looksLike.adding(callee.name)
    ? { ...callee, stated: { ...callee.stated, args: [FINDS_ROOM, FINDS_ROOM] } }
    : callee;
}
