import { LRUCache } from 'lru-cache';
import { countWhile } from '../../../common/search';
import { stackLimit } from './limits';
import { damaged, readRows, type ByteSource, type Page } from './pages';
import { rowSchemas, tableTags, type Row, type Table } from './tables';

const cachedPages = 32;

/** Follows a reference from the row being read into another table. */
export type Follow = <Target>(table: { get(index: number): Target; readonly length: number }, index: number) => Target;

/** Makes the error that says what is wrong with the row being read, and where it lies. */
export type Refuse = (problem: string) => Error;

interface LoadedPage<Value> {
  rows: unknown[];
  values: (Value | undefined)[];
}

/** Random access to one table. A page is unpacked, and a row checked and resolved, only when it is asked for. */
export class TableReader<T extends Table, Value> {
  readonly length: number = 0;
  private readonly pages: (Page & { firstRow: number })[] = [];
  private readonly loaded = new LRUCache<Page, LoadedPage<Value>>({ max: cachedPages });

  constructor(
    private readonly source: ByteSource,
    allPages: readonly Page[],
    private readonly table: T,
    private readonly resolve: (row: Row<T>, follow: Follow, index: number, refuse: Refuse) => Value,
  ) {
    for (const page of allPages.filter(({ tag }) => tag === tableTags[table])) {
      this.pages.push({ ...page, firstRow: this.length });
      this.length += page.rowCount;
    }
  }

  get(index: number): Value {
    const page = this.pageOf(index);
    const { rows, values } = this.load(page);
    const place = index - page.firstRow;
    return (values[place] ??= this.parse(rows[place], index, page));
  }

  all(): Value[] {
    const values: Value[] = [];
    for (let index = 0; index < this.length; index++) values.push(this.get(index));
    return values;
  }

  private pageOf(index: number): Page & { firstRow: number } {
    const page = this.pages[countWhile(this.pages.length, (at) => (this.pages[at]?.firstRow ?? 0) <= index) - 1];
    if (!page || index >= this.length) throw new RangeError(`There is no row ${index} in ${this.table}`);
    return page;
  }

  private load(page: Page): LoadedPage<Value> {
    let loaded = this.loaded.get(page);
    if (!loaded) {
      const rows = readRows(this.source, page);
      loaded = { rows, values: new Array<Value | undefined>(rows.length) };
      this.loaded.set(page, loaded);
    }
    return loaded;
  }

  private parse(row: unknown, index: number, page: Page): Value {
    const refuse = (problem: string): Error =>
      damaged(this.source, page.offset, `row ${index} of ${this.table} ${problem}`);
    const parsed = rowSchemas[this.table].safeParse(row);
    if (!parsed.success) {
      const isTooDeep = parsed.error.issues.some((issue) => issue.code === 'too_big' && issue.origin === 'array');
      throw refuse(isTooDeep ? `has a stack deeper than ${stackLimit}` : 'is malformed');
    }
    const follow: Follow = (table, target) => {
      if (target >= table.length) throw refuse('refers to a row that does not exist');
      return table.get(target);
    };
    return this.resolve(parsed.data, follow, index, refuse);
  }
}
