import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { cliPath, landingpad } from '../../support/cli';
import { Debugger } from '../../support/debugger';
import { compileE32, engineFolder, sourcesIn } from '../../support/e32';
import { assertRefused, compile, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { leavesSource } from '../launch/leave-behaviours';
import { describeSweeps, place, plainSource, sweep } from './behaviours';

describeSweeps(['g++', '-g']);

describe('landingpad sweep', () => {
  const plain = (...args: string[]) => [compile(plainSource), ...args];
  const run = (...args: string[]) => landingpad(['sweep', '-o', scratchFolder(), ...args], { env: recorderEnv });

  it('finds a leak with no leave, a fault and a panic in an e32 program', () => {
    assert.deepEqual(sweep([compileE32([leavesSource]), 'fragile']).places, [
      place('leak', leavesSource, '// unchecked append'),
      place('fault', leavesSource, '// null pointer'),
      place('panic', leavesSource, '// pop after the leave'),
    ]);
  });

  it('gives a trace that opens at the cause, past the harmless leaves before it', async () => {
    const { trace } = sweep([compileE32(sourcesIn(engineFolder))]).failures.at(-1);
    const debug = new Debugger();
    const stop = await debug.begin({ trace }, ['leave']).finally(() => debug.end());
    assert.match(stop, /^exception \| leave KErrNoMemory \(-4\) \| CPlaylist::LineLC < CPlaylist::PrintL/);
  });

  it('says where a program hangs', () => {
    assert.deepEqual(sweep(plain('hang'), '--timeout', '2').places, [place('hang', plainSource, '// for ever')]);
  });

  it('mentions an uncaught std::bad_alloc once, and fails on it only when asked', () => {
    const { status, stdout } = run(...plain('uncaught'));
    assert.match(
      stdout,
      /^std::bad_alloc goes uncaught, first at allocation 1, in careful.*\n\n\d+ runs, 0 failures, but \d+ runs died of an uncaught std::bad_alloc and unwound nothing\n$/,
    );
    assert.equal(status, 0);
    const kinds = sweep(plain('uncaught'), '--fail-on-uncaught').failures.map(({ kind }) => kind);
    assert.deepEqual(kinds, ['uncaught', 'uncaught', 'uncaught']);
  });

  it('reports once what goes wrong with no injected failure', () => {
    const { failures, places } = sweep(plain('always-leak'));
    assert.deepEqual([failures[0].allocation, places], [0, [place('leak', plainSource, '// never freed')]]);
    const { status, stdout } = run(...plain('abort'));
    assert.match(stdout, /^fault in main at .*, with no injected failure\n {2}the program was ended by SIGABRT\n/);
    assert.equal(status, 1);
  });

  it('follows a program that a script starts', () => {
    assert.equal(sweep(['sh', '-c', '"$0" leak; true', compile(plainSource)]).failures.length, 1);
  });

  it('counts the runs that never reach their allocation, and does not exit with 0', () => {
    const script = '[ -e "$1" ] || { touch "$1"; "$0" careful 1; }';
    const command = ['sh', '-c', script, compile(plainSource), path.join(scratchFolder(), 'done')];
    const { status, stdout } = run('--allow-writes', '--format', 'json', ...command);
    const { runs, failures, unreachedRuns } = JSON.parse(stdout);
    assert.deepEqual([status, failures, unreachedRuns], [2, [], runs - 1]);
    assert.ok(runs > 2);
  });

  it('says that a program is older than its sources, whether or not it fails', () => {
    const source = path.join(scratchFolder(), 'edited.cpp');
    copyFileSync(plainSource, source);
    const program = compile(source);
    assert.deepEqual(sweep([program, 'leak']).staleSources, []);
    utimesSync(program, 0, 0);
    assert.equal(sweep([program, 'leak']).failures[0].stale, true);
    const { stdout, stderr } = run(program, 'careful', '1');
    assert.match(stdout, /0 failures, but the program is older than its sources\n$/);
    assert.match(stderr, /is older than .*edited\.cpp/);
  });

  it('refuses what it cannot sweep', () => {
    assertRefused(run(...plain('refuse')), /fails with no injected failure: it exits with 3/);
    assertRefused(run('true'), /true allocates nothing/);
    assertRefused(run('./no-such-program'), /cannot start .*no such file/);
    assert.match(run('--jobs', '0', 'true').stderr, /whole number above 0/);
  });

  it('gives each failure a message in JSON, with its progress apart on standard error', () => {
    const { stdout, stderr } = run('--format', 'json', ...plain('leak'));
    assert.match(JSON.parse(stdout).failures[0].message, /^a cell of \d+ bytes is lost/);
    assert.match(stderr, /\d+ of \d+ allocations failed/);
  });

  for (const [signal, status] of [
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const) {
    it(`ends its runs and removes its logs on ${signal}`, async () => {
      const env = { ...recorderEnv, TMPDIR: scratchFolder() };
      const child = spawn(process.execPath, [cliPath, 'sweep', ...plain('careful', '5000')], { env });
      await once(child.stderr, 'data');
      child.kill(signal);
      assert.deepEqual([(await once(child, 'exit'))[0], readdirSync(env.TMPDIR)], [status, []]);
    });
  }
});
