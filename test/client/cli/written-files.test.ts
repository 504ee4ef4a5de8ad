import assert from 'node:assert/strict';
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK, RENAME, withLeakFixed } from '../../support/check';
import { scratchFolder } from '../../support/scratch';

const read = (...segments) => readFileSync(path.join(...segments), 'utf8');

describe('a file that --fix writes', () => {
  it('stays the same file, and so keeps its mode, owner and attributes', () => {
    const cwd = scratchFolder({ 'a.cpp': LEAK });
    chmodSync(path.join(cwd, 'a.cpp'), 0o751);
    const identity = () => [statSync(path.join(cwd, 'a.cpp'))].map(({ ino, mode, uid }) => [ino, mode, uid]);
    const before = identity();
    checkIn(cwd, '--fix');
    assert.deepEqual([read(cwd, 'a.cpp'), identity()], [withLeakFixed(LEAK), before]);
  });

  it('is fixed once, under all its names', () => {
    const cwd = scratchFolder({ 'a.cpp': LEAK });
    linkSync(path.join(cwd, 'a.cpp'), path.join(cwd, 'hard.cpp'));
    symlinkSync('a.cpp', path.join(cwd, 'soft.cpp'));
    const { status, stderr } = checkIn(cwd, '--fix');
    assert.match(stderr, /^Applied 1 fix /);
    assert.deepEqual([status, lstatSync(path.join(cwd, 'soft.cpp')).isSymbolicLink()], [0, true]);
    for (const name of ['a.cpp', 'hard.cpp', 'soft.cpp']) assert.equal(read(cwd, name), withLeakFixed(LEAK));
  });

  it('is not one that is read-only, and no fix that reaches such a file is begun', () => {
    const cwd = scratchFolder({ ...RENAME, 'a.cpp': LEAK });
    chmodSync(path.join(cwd, 'inc/log.h'), 0o444);
    const { status, stderr, places } = checkIn(cwd, '--fix');
    assert.match(stderr, /did not fix inc\/log\.h: it is read-only\nApplied 1 fix in 1 file/);
    assert.deepEqual([status, places], [1, ['src/log.cpp:2 missing-l']]);
    for (const [name, text] of Object.entries(RENAME)) assert.equal(read(cwd, name), text);
  });
});
