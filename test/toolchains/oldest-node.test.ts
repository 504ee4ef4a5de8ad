import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { plainSource } from '../debug-adapter/sweep/behaviours';
import { LEAK } from '../support/check';
import { cliPath } from '../support/cli';
import { assertRefused, compile, example, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';
import { toolPath } from '../support/tools';

describe('on the Node of the oldest VS Code that is supported', () => {
  const cwd = scratchFolder({ 'a.cpp': LEAK, 'crash.log': '#0  0x1 in parse () at parse.cpp:3' });
  const under = (limit: string, args: string[]) => {
    const command = [toolPath('nodejs', 'bin', 'node'), cliPath, ...args];
    const options = { cwd, env: recorderEnv, encoding: 'utf8' } as const;
    return spawnSync('sh', ['-c', `ulimit -v ${limit}; exec "$@"`, 'sh', ...command], options);
  };
  const landingpad = (...args: string[]) => under('unlimited', args);

  it('checks', () => assert.match(landingpad('check').stdout, /\[unpushed-allocation\]/));

  it('records, redacts and shows', () => {
    assert.match(landingpad('record', '-o', 'run.unwind', compile(example)).stderr, /recorded 2 unwinds/);
    assert.equal(landingpad('import', 'run.unwind', '--redact', '-o', 'copy.unwind').status, 0);
    assert.match(landingpad('show', 'copy.unwind').stdout, /throw OutOfStock/);
    assert.match(landingpad('show', 'crash.log').stdout, /parse at parse\.cpp:3/);
  });

  it('sweeps', () =>
    assert.match(landingpad('sweep', '-o', 'traces', compile(plainSource), 'leak').stdout, /1 failure/));

  it('builds the e32 runtime', () => assert.match(landingpad('flags', 'e32').stdout, /-I/));

  it('names a limit of address space that it cannot work under', () => {
    assertRefused(under('4000000', ['check', '--no-cache']), /ulimit -v/);
  });
});
