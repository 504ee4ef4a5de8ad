import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK, withLeakFixed } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

/** Kills the process at the worst moment: the new text of b.cpp is on the disk, and has yet to take its name. */
const killer = `
  const fs = require('node:fs');
  const { rename } = fs;
  fs.rename = (from, to, done) => (to.endsWith('b.cpp') ? process.kill(process.pid, 'SIGKILL') : rename(from, to, done));
`;

describe('landingpad check --fix, killed midway', () => {
  it('leaves each file whole, and nothing in the way of the next run', () => {
    const names = ['a.cpp', 'b.cpp', 'c.cpp'];
    const cwd = scratchFolder({ 'killer.cjs': killer, ...Object.fromEntries(names.map((name) => [name, LEAK])) });
    const texts = () => names.map((name) => readFileSync(path.join(cwd, name), 'utf8'));
    const fixed = withLeakFixed(LEAK);

    const env = { ...process.env, NODE_OPTIONS: '--require ./killer.cjs' };
    assert.equal(landingpad(['check', '--fix'], { cwd, env }).signal, 'SIGKILL');
    assert.deepEqual(texts(), [fixed, LEAK, LEAK]);

    const { status, report } = checkIn(cwd, '--fix');
    assert.deepEqual([status, report.stats.files, texts()], [0, names.length, [fixed, fixed, fixed]]);
  });
});
