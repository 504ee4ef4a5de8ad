// What a function's earlier calls on a container show about its later ones.
import type { Use } from '../../domain/summary';
import { looksLike } from '../../platform/guesses';
import { familyOf } from '../../platform/standard-values';
import type { Callee } from '../../semantics/names';
import type { Name, Type } from '../../syntax/model';
import type { Operand } from '../graph/graph';
import type { Builder } from './builder';
import { constructFrom } from './conversions';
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
  if (place && looksLike.reserving(method.name)) place.hasRoom = true;
  if (type && method.name.includes('emplace')) emplace(builder, method, type, args);
  return type && looksLike.givingElement(method.name) ? elementType({ ...type, pointers: 0 }) : undefined;
}

/** A standard container builds its new element from the arguments that follow a position or a key. */
function emplace(builder: Builder, method: Name, container: Type, args: readonly Operand[]): void {
  const family = familyOf(container.name);
  if (family !== 'sequence' && family !== 'keyed' && family !== 'optional') return;
  const isMap = looksLike.standardMap(container.name);
  // With three arguments, a map's `emplace` takes tuples.
  if (isMap && method.name !== 'try_emplace' && (method.name !== 'emplace' || args.length !== 2)) return;
  const hasPosition =
    /^emplace_(hint|after)$/.test(method.name) ||
    (method.name === 'emplace' && /^(vector|deque|list)$/.test(container.name));
  const element = elementType({ ...container, pointers: 0 });
  const given = isMap || hasPosition ? args.slice(1) : args;
  if (isThread(element) && !isThread(given[0]?.type)) start(builder, method, method.name, given, { what: 'thread' });
  else constructFrom(builder, element, given, { span: method });
}

/** Adding to an array in which room has been reserved is taken not to fail, so the added object is not at risk. */
export function withReservedRoom(callee: Callee, { place }: Operand): Callee {
  // The project's own class may do anything under that name.
  const isPlatforms = callee.stated !== undefined || callee.definitions.length === 0;
  return place?.hasRoom && isPlatforms && looksLike.adding(callee.name)
    ? { ...callee, stated: { ...callee.stated, args: [FINDS_ROOM, FINDS_ROOM] } }
    : callee;
}
