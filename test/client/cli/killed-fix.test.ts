import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK, withLeakFixed } from '../../support/check';
import { cliPath, landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

const leakIn = (name) => LEAK.replace('AddL', `Add${name[0]}L`);
const names = ['a.cpp', 'b.cpp', 'c.cpp'];
const original = names.map(leakIn);
const fixed = original.map(withLeakFixed);
const project = () => scratchFolder(Object.fromEntries(names.map((name) => [name, leakIn(name)])));
const textsIn = (cwd) => names.map((name) => readFileSync(path.join(cwd, name), 'utf8'));

/** Runs `check`, and this code just before the first write of some text. It has `fs`, `write` and `bytes` at hand. */
function interrupted(cwd, text, code, option = '--fix') {
  const hook = `
    const fs = require('node:fs');
    const { writeFileSync } = fs;
    fs.writeFileSync = (descriptor, bytes) => {
      const write = (part) => writeFileSync(descriptor, part);
      if (bytes.includes(${JSON.stringify(text)})) {
        fs.writeFileSync = writeFileSync;
        ${code};
      }
      write(bytes);
    };`;
  const env = { ...process.env, NODE_OPTIONS: `--require ${scratchFolder({ 'hook.cjs': hook })}/hook.cjs` };
  return landingpad(['check', option], { cwd, env });
}
const tearAndDie = `write(bytes.subarray(0, bytes.length - 60)); process.kill(process.pid, 'SIGKILL')`;

describe('landingpad check --fix, stopped midway', () => {
  it('finishes writing before it obeys Ctrl+C', () => {
    const cwd = project();
    assert.equal(interrupted(cwd, 'AddbL', `process.kill(process.pid, 'SIGINT')`).signal, 'SIGINT');
    assert.deepEqual([textsIn(cwd), readdirSync(cwd)], [fixed, names]);
  });

  it('is undone by the next check, if it was killed', () => {
    const cwd = project();
    assert.equal(interrupted(cwd, 'AddbL', tearAndDie).signal, 'SIGKILL');
    assert.deepEqual(
      textsIn(cwd).map((text, index) => [fixed[index], original[index]].indexOf(text)),
      [0, -1, 1],
    );

    const { stderr, places } = checkIn(cwd);
    assert.match(stderr, /killed while it wrote; its files are as they were/);
    assert.deepEqual([places.length, textsIn(cwd), readdirSync(cwd)], [3, original, names]);
  });

  it('is not undone over a later edit, though a torn file is mended', () => {
    const cwd = project();
    interrupted(cwd, 'AddbL', tearAndDie);
    appendFileSync(path.join(cwd, 'c.cpp'), '// Mine.\n');
    assert.match(checkIn(cwd).stderr, /is not undone: .*c\.cpp has changed since/);
    assert.deepEqual(textsIn(cwd), [fixed[0], original[1], `${original[2]}// Mine.\n`]);
  });

  it('is not undone from a journal that came with a copy', () => {
    const [cwd, copy] = [project(), scratchFolder()];
    interrupted(cwd, 'AddbL', `process.kill(process.pid, 'SIGKILL')`);
    cpSync(cwd, copy, { recursive: true });
    assert.match(checkIn(copy).stderr, /\.landingpad-journal: it was copied from elsewhere/);
    assert.deepEqual(textsIn(copy), textsIn(cwd));
  });

  it('changes nothing if a file is saved meanwhile, and reports what is on disk', () => {
    const cwd = project();
    const { status, stdout, stderr } = interrupted(cwd, 'AddaL', `writeFileSync('c.cpp', '// Mine.')`);
    assert.equal(stderr, 'landingpad: cannot write c.cpp: it has changed since it was read. No file was changed.\n');
    assert.deepEqual([status, textsIn(cwd), readdirSync(cwd)], [2, [original[0], original[1], '// Mine.'], names]);
    assert.match(stdout, /^2 findings in /m);
  });

  it('changes nothing if the system takes only a part of one file', () => {
    const cwd = project();
    const padded = original[1].padEnd(4096, ' ');
    appendFileSync(path.join(cwd, 'b.cpp'), padded.slice(original[1].length));
    // The limit is in blocks of 512 bytes.
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, cliPath, 'check', '--fix'];
    const { status, stdout, stderr } = spawnSync('/bin/sh', limited, { cwd, encoding: 'utf8' });
    assert.match(stderr, /cannot write b\.cpp: file too large\. No file was changed\./);
    assert.deepEqual([status, textsIn(cwd), readdirSync(cwd)], [2, [original[0], padded, original[2]], names]);
    assert.match(stdout, /^3 findings in /m);
  });
});

describe('landingpad check --update-baseline, stopped midway', () => {
  const accepted = (cwd) => readFileSync(path.join(cwd, 'landingpad-baseline.json'), 'utf8');

  it('leaves no baseline where there was none', () => {
    const cwd = project();
    const fillDisk = `write(bytes.subarray(0, 40)); throw new Error('no space left on device')`;
    const { status, stderr } = interrupted(cwd, '"findings"', fillDisk, '--update-baseline');
    assert.match(stderr, /cannot write .*landingpad-baseline\.json: no space left on device/);
    assert.deepEqual([status, readdirSync(cwd)], [2, names]);
  });

  it('gets the old one back after it was killed', () => {
    const cwd = project();
    checkIn(cwd, '--update-baseline', 'b.cpp');
    const before = accepted(cwd);
    interrupted(cwd, '"findings"', tearAndDie, '--update-baseline');
    assert.notEqual(accepted(cwd), before);
    assert.deepEqual([checkIn(cwd).places.length, accepted(cwd)], [2, before]);
  });
});
