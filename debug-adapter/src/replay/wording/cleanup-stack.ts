/** Reads a cleanup stack, and puts its entries and its changes into words. */
import type { Change, CleanupEntry, Unwind } from '../../trace/model';
import { shortName } from '../../../../common/demangled-names';
import { siteOf } from '../../trace/own-code';
import { placeName } from './unwinds';

/** Lists a cleanup stack from its top entry down. */
export function entriesOf(top: CleanupEntry | undefined): CleanupEntry[] {
  const entries: CleanupEntry[] = [];
  for (let entry = top; entry; entry = entry.below) entries.push(entry);
  return entries;
}

/** The items that a leave destroys, in order. */
export function destroyedBy({ route, cleanupStack }: Unwind): CleanupEntry[] {
  const count = route.steps.filter(({ action }) => action === 'destroy').length;
  return count === 0 ? [] : entriesOf(cleanupStack).slice(0, count);
}

export function itemName({ type, cleanup, bytes }: CleanupEntry): string {
  if (type !== undefined) return shortName(type);
  if (bytes !== undefined) return `a cell of ${bytes} bytes`;
  return cleanup === undefined ? 'an item' : `an item for ${shortName(cleanup)}`;
}

/** For example, "CItem, pushed at store.cpp:12". */
export function describeEntry(entry: CleanupEntry): string {
  const place = placeName(siteOf(entry.stack));
  return entry.kind === 'trap' ? `the TRAP at ${place}` : `${itemName(entry)}, pushed at ${place}`;
}

/** A trace holds no addresses of items, so an item is identified by what it is, where it was pushed and its height. */
export function identityOf(item: CleanupEntry): string {
  const { file, line, function: pusher } = siteOf(item.stack);
  const what = item.type ?? item.bytes ?? item.cleanup;
  return JSON.stringify([item.kind, what, file ?? pusher, line, entriesOf(item).length]);
}

/** What `identityOf` compares, in words. */
export function describeIdentity(item: CleanupEntry): string {
  return `${describeEntry(item)}, at height ${entriesOf(item).length}`;
}

export function describeDestruction(item: CleanupEntry): string {
  const { type, cleanup, bytes } = item;
  if (cleanup === undefined) return `${itemName(item)} is destroyed`;
  const namesTheItem = type === undefined ? bytes === undefined : cleanup.startsWith(`${type}::`);
  return namesTheItem ? `${shortName(cleanup)} runs` : `${shortName(cleanup)} runs for ${itemName(item)}`;
}

export function describeChange({ action, entry }: Change): string {
  switch (action) {
    case 'trap':
      return 'a TRAP begins';
    case 'untrap':
      return 'the TRAP ends with no leave';
    case 'push':
    case 'pop':
      return `${action} ${itemName(entry)}`;
    case 'pop-and-destroy':
      return `pop and destroy ${itemName(entry)}`;
  }
}
