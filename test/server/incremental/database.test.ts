import assert from 'node:assert/strict';
import { Database } from '../../../server/src/incremental/database';
import { Input, Memo, Query } from '../../../server/src/incremental/kinds';
import { restore, snapshotOf } from '../../../server/src/incremental/snapshot';

const NUMBER = new Input('test: number');
const PARITY = new Query('test: parity', (sheet: Sheet, name) => sheet.noting('parity', sheet.read(name) % 2));
/** Reads `odd` or `even`, as `which` says. */
const CHOICE = new Query('test: choice', (sheet: Sheet) =>
  sheet.noting('choice', sheet.read(sheet.database.get(PARITY, 'which') ? 'odd' : 'even')),
);
const LARGE = new Memo<number>('test: large');
const DOUBLE = new Query('test: double', (sheet: Sheet) => sheet.noting('double', 2 * sheet.large()));

class Sheet {
  readonly database: Database<Sheet> = new Database(this);
  private readonly numbers = { which: 1, odd: 10, even: 20 };
  private worked: string[] = [];

  read(name) {
    this.database.read(NUMBER, name);
    return this.numbers[name];
  }

  set(name, value) {
    this.numbers[name] = value;
    this.database.change(NUMBER, name);
  }

  large() {
    return this.database.memo(LARGE).get(() => this.noting('large', this.read('odd')));
  }

  noting(work, result) {
    this.worked.push(work);
    return result;
  }

  /** The answer, and the work that it took. */
  ask(query) {
    this.worked = [];
    return [this.database.get(query), ...this.worked];
  }
}

describe('the database', () => {
  it('works a result out again only when something that it read has changed', () => {
    const sheet = new Sheet();
    assert.deepEqual(sheet.ask(CHOICE), [10, 'parity', 'choice']);
    sheet.set('even', 21);
    assert.deepEqual(sheet.ask(CHOICE), [10]);
    sheet.set('odd', 11);
    assert.deepEqual(sheet.ask(CHOICE), [11, 'choice']);
  });

  it('stops a change at a query whose result stays equal', () => {
    const sheet = new Sheet();
    sheet.ask(CHOICE);
    sheet.set('which', 3);
    assert.deepEqual(sheet.ask(CHOICE), [10, 'parity']);
  });

  it('forgets what only an earlier run of the work read', () => {
    const sheet = new Sheet();
    sheet.ask(CHOICE);
    sheet.set('which', 2);
    assert.deepEqual(sheet.ask(CHOICE), [20, 'parity', 'choice']);
    sheet.set('odd', 11);
    assert.deepEqual(sheet.ask(CHOICE), [20]);
  });

  it('still follows changes through a result that has been freed', () => {
    const sheet = new Sheet();
    sheet.ask(DOUBLE);
    sheet.ask(CHOICE);
    sheet.database.memo(LARGE).evict();
    sheet.set('which', 2);
    assert.deepEqual(sheet.ask(DOUBLE), [20]);
    sheet.set('odd', 11);
    assert.deepEqual(sheet.ask(DOUBLE), [22, 'large', 'double']);
  });

  it('goes on from a snapshot, which holds the dependencies of results that it leaves out', () => {
    const [earlier, later] = [new Sheet(), new Sheet()];
    earlier.ask(DOUBLE);
    restore(later.database, structuredClone(snapshotOf(earlier.database)));
    assert.deepEqual(later.ask(DOUBLE), [20]);
    later.set('odd', 11);
    assert.deepEqual(later.ask(DOUBLE), [22, 'large', 'double']);
  });
});
