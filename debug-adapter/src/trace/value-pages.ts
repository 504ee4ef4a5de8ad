/** The tables of values. They are added to a finished trace, since which unwinds matter is known only then. */
import { remember } from '../../../common/remember';
import type { Trace } from './model';
import { encodePage, endTag, listPages, type ByteSource, type Page } from './pages';
import { TableReader } from './table-reader';
import { tableTags, type Row } from './tables';
import type { LoadedModule, Snapshot, Values } from './values';

const copiedAtOnce = 1 << 20;

export function readValues(
  source: ByteSource,
  pages: readonly Page[],
): Pick<Trace, 'unwindsWithValues' | 'snapshot' | 'values'> {
  const listings = new TableReader(source, pages, 'listings', ({ modules }) => modules);
  const snapshots = new TableReader(source, pages, 'snapshots', ({ listing, ...row }, follow): Snapshot => {
    return { ...row, modules: follow(listings, listing) };
  });
  const values = new TableReader(source, pages, 'values', (row): Values => row);
  const owners = new TableReader(source, pages, 'valueIndex', ({ unwind, ...rows }, follow) => ({
    unwind,
    snapshot: () => follow(snapshots, rows.snapshot),
    values: () => (rows.values === undefined ? undefined : follow(values, rows.values)),
  }));
  const byUnwind = new Map(owners.all().map((owner) => [owner.unwind, owner]));
  return {
    unwindsWithValues: new Set(byUnwind.keys()),
    snapshot: (id) => byUnwind.get(id)?.snapshot(),
    values: (id) => byUnwind.get(id)?.values(),
  };
}

/** Copies a trace, and adds snapshots and values to it. Both are keyed by the ids of their unwinds. */
export function copyWithValues(
  source: ByteSource,
  snapshots: ReadonlyMap<number, Snapshot>,
  values: ReadonlyMap<number, Values>,
  write: (bytes: Buffer) => void,
): void {
  const end = listPages(source).find(({ tag }) => tag === endTag)?.offset ?? source.size;
  for (let offset = 0; offset < end; offset += copiedAtOnce)
    write(source.read(offset, Math.min(copiedAtOnce, end - offset)));

  const listings = new Map<LoadedModule[], number>();
  const index: Row<'valueIndex'>[] = [];
  let valueCount = 0;
  // Each row is large, and is read by itself, so it gets a page of its own.
  for (const [unwind, { modules, ...snapshot }] of snapshots) {
    const listing = remember(listings, modules, () => {
      write(encodePage(tableTags.listings, [{ modules }]));
      return listings.size;
    });
    write(encodePage(tableTags.snapshots, [{ ...snapshot, listing }]));
    const own = values.get(unwind);
    if (own) write(encodePage(tableTags.values, [own]));
    index.push({ unwind, snapshot: index.length, values: own && valueCount++ });
  }
  for (const rows of inPages(index)) write(encodePage(tableTags.valueIndex, rows));
  write(encodePage(endTag, []));
}

function* inPages<T>(rows: readonly T[]): Generator<T[]> {
  const rowsInPage = 2048;
  for (let first = 0; first < rows.length; first += rowsInPage) yield rows.slice(first, first + rowsInPage);
}
