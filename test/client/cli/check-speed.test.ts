import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { LEAK } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

/** A project that is large enough to be kept in the cache, and whose findings cross files. */
function setUp(more = {}) {
  const cwd = scratchFolder({
    'store.cpp': `${LEAK}\n/* ${'padding '.repeat(15_000)} */`,
    'flush.cpp': 'void Flush() { WriteL(); }',
    'app.cpp': 'void Exit() { Flush(); Later(); }\nvoid Broken() { if ( }',
    'binary.cpp': new Uint8Array(100),
    ...more,
  });
  const home = scratchFolder();
  const check = (...args) => {
    const { status, stdout, stderr } = landingpad(['check', ...args], {
      cwd,
      env: { ...process.env, XDG_CACHE_HOME: home },
    });
    return { status, stdout, stderr };
  };
  const folder = path.join(home, 'landingpad', 'checks');
  const entry = (kind = 'checks') => path.join(folder, '..', kind, readdirSync(folder)[0]);
  return { cwd, home, folder, check, entry };
}

describe('check in several threads', () => {
  it('reports what one thread does', () => {
    // Long enough for the other threads to start while there are files left.
    const body = 'HBufC* text = aName.AllocL(); Next(); delete text;';
    const functions = (file) =>
      Array.from(
        { length: 6 },
        (_, n) => `void F${file}x${n}() { ${body.replace('Next', `F${(file * 7 + 1) % 40}x${(n + 1) % 6}`)} }\n`,
      );
    const { check } = setUp(
      Object.fromEntries(Array.from({ length: 40 }, (_, file) => [`f${file}.cpp`, functions(file).join('')])),
    );
    const alone = check('--no-cache', '--format', 'json', '--jobs', '1');
    assert.ok(JSON.parse(alone.stdout).findings.length > 400);
    assert.deepEqual(check('--no-cache', '--format', 'json', '--jobs', '3'), alone);
  });
});

describe('the cache of check', () => {
  it('gives the same report again, in any format, and is not written anew', () => {
    const { check, entry } = setUp();
    const cold = check('--list-skipped');
    assert.match(cold.stderr, /cannot read binary\.cpp[^]*skipped Broken/);
    const { ino } = statSync(entry('answers'));
    assert.deepEqual(check('--list-skipped'), cold);
    assert.deepEqual(check('--format', 'sarif'), check('--format', 'sarif', '--no-cache'));
    assert.equal(statSync(entry('answers')).ino, ino);
  });

  it('keeps its snapshot through small edits, and writes another once they have added up', () => {
    const { cwd, check, entry } = setUp();
    const checkWith = (functions) => {
      const text = Array.from({ length: functions }, (_, at) => `void Added${at}() { StopL(); }\n`).join('');
      writeFileSync(path.join(cwd, 'added.cpp'), text);
      assert.deepEqual(check(), check('--no-cache'));
      return readFileSync(entry());
    };
    const first = checkWith(0);
    assert.deepEqual([checkWith(1), checkWith(2)], [first, first]);
    assert.notDeepEqual(checkWith(200), first);
  });

  const changes = {
    'an edit that keeps the size and the time': (cwd) => {
      const file = path.join(cwd, 'flush.cpp');
      const { atime, mtime } = statSync(file);
      writeFileSync(file, 'void Flush() { Writes(); }');
      utimesSync(file, atime, mtime);
    },
    'a file that can now be read': (cwd) => writeFileSync(path.join(cwd, 'binary.cpp'), 'void Later() { StopL(); }'),
    'a new file': (cwd) => writeFileSync(path.join(cwd, 'later.cpp'), 'void Later() { StopL(); }'),
    'a file that has gone': (cwd) => rmSync(path.join(cwd, 'flush.cpp')),
    'new settings': (cwd) => writeFileSync(path.join(cwd, 'landingpad.json'), '{ "rules": { "missing-l": "off" } }'),
    'a new baseline': (cwd) => landingpad(['check', '--update-baseline', '--no-cache'], { cwd }),
  };
  for (const [what, change] of Object.entries(changes)) {
    it(`notices ${what}`, () => {
      const { cwd, check } = setUp();
      const before = check();
      change(cwd);
      const after = check();
      assert.notEqual(after.stdout, before.stdout);
      assert.deepEqual(after, check('--no-cache'));
    });
  }

  it('notices when a file that is no source comes to name a function, alone or with an edit', () => {
    const { cwd, check } = setUp({ 'binary.cpp': '', 'run.lua': '' });
    assert.match(check().stdout, /fix: Rename to `FlushL`/);
    writeFileSync(path.join(cwd, 'run.lua'), 'Flush()');
    assert.match(check().stdout, /`Flush` is also named in run\.lua:1\)\n +not renamed: run\.lua:1\n/);
    const { fixes } = JSON.parse(check('--format', 'json').stdout).findings.find((each) => each.function === 'Flush');
    assert.deepEqual(fixes[0].leftAlone, [{ file: 'run.lua', line: 1, column: 1 }]);

    writeFileSync(path.join(cwd, 'run.lua'), '');
    writeFileSync(path.join(cwd, 'binary.cpp'), '// Edited.');
    assert.match(check().stdout, /fix: Rename to `FlushL`/);
  });

  it('adds the fixes to a check whose format showed none', () => {
    const { check } = setUp();
    check('--format', 'sarif');
    assert.match(check().stdout, /fix: Push `/);
    assert.deepEqual(check(), check('--no-cache'));
  });

  it('lends the outlines of one check to that of another file, unless their macros have changed', () => {
    const { cwd, home, check } = setUp({
      'log.h': '#define HEAD(name) void name##L()',
      'run.cpp': '#include "log.h"\nHEAD(Run) { Flush(); }',
    });
    check('app.cpp');
    const folder = path.join(home, 'landingpad', 'outlines');
    const written = () => readdirSync(folder).map((name) => statSync(path.join(folder, name)).ino);
    const before = written();
    assert.doesNotMatch(check('run.cpp').stdout, /can leave/);
    writeFileSync(path.join(cwd, 'log.h'), '#define HEAD(name) void name()');
    assert.match(check('./run.cpp', 'log.h').stdout, /`Run` can leave/);
    assert.deepEqual(written(), before);
  });

  it('is not that of a check of other rules', () => {
    const { check } = setUp();
    const all = check();
    assert.doesNotMatch(check('--rule', 'unpushed-allocation', '--jobs', '2').stdout, /missing-l/);
    assert.deepEqual(check(), all);
  });

  it('goes on from a check that ran in several threads', () => {
    // Each file has a thread of its own, so only a worker knows that `Close` depends on `Flush`.
    const { cwd, check } = setUp({ 'window.cpp': 'void Close() { Flush(); }' });
    const before = check('--jobs', '4');
    writeFileSync(path.join(cwd, 'flush.cpp'), 'void Flush() { Write(); }');
    const after = check();
    assert.match(before.stdout, /so Close can leave/);
    assert.doesNotMatch(after.stdout, /Close/);
    assert.deepEqual(after, check('--no-cache'));
  });

  it('notices an edit in a header that was read for one file', () => {
    const { cwd, check } = setUp({
      'store.cpp': `#include "log.h"\nvoid Run() { LOG(); } // ${'.'.repeat(100_000)}`,
      'log.h': '',
    });
    assert.equal(check('store.cpp', '--format', 'carbide').stdout, '');
    writeFileSync(path.join(cwd, 'log.h'), '#define LOG() User::Leave(KErrGeneral)');
    assert.match(check('store.cpp', '--format', 'carbide').stdout, /`Run` can leave/);
  });

  it('ignores an entry that is damaged', () => {
    const { check, entry } = setUp();
    const cold = check();
    const whole = readFileSync(entry('answers'));
    // Stored without compression, so that only the checksum can show the change.
    const altered = gzipSync(gunzipSync(whole), { level: 0 });
    altered.write('may leave', altered.indexOf('can leave'));
    for (const damaged of [whole.subarray(0, -9), altered, gzipSync('something else')]) {
      for (const kind of ['answers', 'checks']) writeFileSync(entry(kind), damaged);
      assert.deepEqual(check(), cold);
    }
  });

  it('is not written with --no-cache, and need not be writable', () => {
    const { home, folder, check } = setUp();
    const uncached = check('--no-cache');
    assert.equal(existsSync(folder), false);
    writeFileSync(path.join(home, 'landingpad'), 'in the way');
    assert.deepEqual(check(), uncached);
  });
});
