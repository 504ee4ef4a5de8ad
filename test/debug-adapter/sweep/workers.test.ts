import assert from 'node:assert/strict';
import { landingpad } from '../../support/cli';
import { compile, programSource, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { place, sweep } from './behaviours';

describe('a sweep of several processes', () => {
  const source = programSource('workers.cpp');
  const scenario = (name: string) => sweep([compile(source), name]);
  const leak = place('leak', source, '// lost by the worker');

  for (const [name, expectedRuns] of [
    ['exec', 5],
    ['in-turn', 7],
    ['kill-on-failure', 7],
  ] as const) {
    it(`tests a worker that a failure of the same number in another process would stop (${name})`, () => {
      const { places, runs, unreachedRuns } = scenario(name);
      assert.deepEqual([places, runs, unreachedRuns], [[leak], expectedRuns, 0]);
    });
  }

  it('waits for a worker that outlives main', () => {
    const { places, unreachedRuns } = scenario('outlive');
    assert.deepEqual([places, unreachedRuns], [[leak], 0]);
  });

  for (const name of ['daemon', 'stall']) {
    it(`does not exit with 0 if it had to kill a worker untested (${name})`, () => {
      const args = ['sweep', '--format', 'json', '--timeout', '1', '-o', scratchFolder(), compile(source), name];
      const { status, stdout, stderr } = landingpad(args, { env: recorderEnv });
      const { failures, unreachedRuns } = JSON.parse(stdout);
      assert.deepEqual([status, failures, unreachedRuns], [2, [], 1]);
      assert.match(stderr, /outlived its parent and was killed untested/);
    });
  }

  for (const [name, signal] of [
    ['crash', 'SIGSEGV'],
    ['orphan-crash', 'SIGSEGV'],
    ['kill-itself', 'SIGKILL'],
  ]) {
    it(`reports a worker that dies with no last words (${name})`, () => {
      const { places, failures } = scenario(name);
      assert.deepEqual(places, [place('fault', source, '// may be null')]);
      assert.match(failures[0].message, new RegExp(`child process was ended by ${signal}`));
    });
  }

  for (const name of ['always-die', 'supervise', 'supervise-group', 'abandon']) {
    it(`finds nothing in a worker whose end is the program's own doing (${name})`, () => {
      const { status, runs, failures } = scenario(name);
      assert.deepEqual([status, runs, failures], [0, 2, []]);
    });
  }
});
