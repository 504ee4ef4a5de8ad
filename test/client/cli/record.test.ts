import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { cliPath, landingpad } from '../../support/cli';
import { assertRefused, compile, programSource, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

const small = programSource('inlined.cpp');

describe('landingpad record', () => {
  it("passes on the program's streams, options and exit status, and leaves no logs behind", () => {
    const env = { ...recorderEnv, TMPDIR: scratchFolder() };
    const run = record(['sh', '-c', 'cat; echo "$1" >&2; exit 7', 'sh', '--help'], { input: 'in', env });
    assert.deepEqual([run.stdout, run.stderr.split('\n')[0], run.status], ['in', '--help', 7]);
    assert.equal(run.shown.processes[0].exitCode, 7);
    assert.deepEqual(readdirSync(env.TMPDIR), []);
  });

  it('forwards a signal and still writes the trace', async () => {
    const trace = path.join(scratchFolder(), 'run.unwind');
    const command = [cliPath, 'record', '-o', trace, compile(programSource('scenarios.cpp')), 'wait'];
    const recording = spawn(process.execPath, command, { env: recorderEnv });
    await once(recording.stdout, 'data');
    recording.kill('SIGTERM');
    assert.deepEqual(await once(recording, 'exit'), [143, null]);
    assert.match(landingpad(['show', trace]).stdout, /was ended by SIGTERM[^]*#1 throw/);
  });

  it('forwards a signal that comes the moment the program has started', () => {
    const cwd = scratchFolder({
      'signal-at-start.cjs': `
        const processes = require('node:child_process');
        const { spawn } = processes;
        processes.spawn = (program, ...rest) => {
          const child = spawn(program, ...rest);
          if (program === 'sleep') process.kill(process.pid, 'SIGTERM');
          return child;
        };`,
    });
    const env = { ...recorderEnv, NODE_OPTIONS: '--require ./signal-at-start.cjs' };
    const run = record(['sleep', '20'], { cwd, env });
    assert.deepEqual([run.status, run.signal], [143, null]);
    assert.match(landingpad(['show', run.trace]).stdout, /was ended by SIGTERM/);
  });

  it('builds the recorder once, for two first uses at a time, in a cache whose path has a space', async () => {
    const cwd = scratchFolder();
    const env = { ...recorderEnv, XDG_CACHE_HOME: path.join(cwd, 'my cache') };
    const use = (output) =>
      promisify(execFile)(process.execPath, [cliPath, 'record', '-o', output, compile(small)], { cwd, env });
    for (const { stderr } of await Promise.all([use('a'), use('b')])) assert.match(stderr, /recorded 1 unwind /);

    const folder = path.join(env.XDG_CACHE_HOME, 'landingpad', 'recorder');
    const cached = () => readdirSync(folder).map((name) => statSync(path.join(folder, name)).ino);
    const before = cached();
    await use('c');
    assert.equal(before.length, 1);
    assert.deepEqual(cached(), before);
  });

  describe('hunts a rare failure:', () => {
    const failsThirdTime = ['sh', '-c', 'echo >> runs; echo "run $(wc -l < runs)"; [ "$(wc -l < runs)" -ne 3 ]'];
    const hunt = (...options: string[]) => {
      const cwd = scratchFolder();
      const run = landingpad(['record', '-o', 'run-%p.unwind', ...options, '--', ...failsThirdTime], {
        cwd,
        env: recorderEnv,
      });
      const traces = readdirSync(cwd).filter((name) => /^run-\d+\.unwind$/.test(name));
      return { ...run, told: traces.map((name) => landingpad(['show', name], { cwd }).stdout) };
    };

    it('repeats until a run fails, and keeps that one', () => {
      const { status, stdout, stderr, told } = hunt('--repeat-until-fail', '9');
      assert.deepEqual([status, stdout], [1, 'run 1\nrun 2\nrun 3\n']);
      assert.match(stderr, /run 3 of 9 failed/);
      assert.match(told.join(), /exited with 1[^]*│ run 3\n$/);
    });

    it('keeps the last of runs that all pass, unless told to keep only a failure', () => {
      assert.match(hunt('--repeat-until-fail', '2').told.join(), /│ run 2\n$/);
      const { status, stderr, told } = hunt('--keep', 'on-failure');
      assert.deepEqual([status, stderr, told], [0, '', []]);
    });

    it('leaves out the output on request, and refuses a size that is none', () => {
      assert.doesNotMatch(hunt('--skip-output', '--max-size', '1M').told[0], /│/);
      assert.match(hunt('--max-size', 'large').stderr, /such as 500K/);
    });
  });

  describe('never gives a silently empty trace of', () => {
    it('a static program', () => {
      const run = landingpad(['record', '-o', 'a', compile(small, ['g++', '-static'])], { cwd: scratchFolder() });
      assertRefused(run, /statically linked.*landingpad flags link/);
    });

    it('a static child', () => {
      assert.match(record(['env', compile(small, ['g++', '-static'])]).stderr, /statically linked child/);
    });

    it('a stripped program with a static runtime', () => {
      const { stderr, shown } = record([compile(small, ['g++', '-s', '-static-libstdc++', '-static-libgcc'])]);
      assert.match(stderr, /C\+\+ runtime linked in statically.*landingpad flags link/);
      assert.equal(shown.complete, false);
    });
  });

  describe('refuses, and keeps an older trace, given', () => {
    const cases: [string, string[], object, RegExp][] = [
      ['a missing program', ['-o', 'old', './absent'], {}, /cannot start \.\/absent: no such file/],
      ['a file that is not executable', ['-o', 'old', './old'], {}, /cannot start \.\/old: permission denied/],
      ['a missing folder', ['-o', 'absent/new', 'true'], {}, /cannot write absent\/new: no such file/],
      ['a folder as the output', ['-o', '.', 'true'], {}, /cannot write \.: it is a folder/],
      ['a missing compiler', ['-o', 'old', 'true'], { CC: 'absent-cc' }, /no C compiler "absent-cc"/],
      ['a failing compiler', ['-o', 'old', 'true'], { CC: 'cc --absent' }, /cannot build the recorder.*--absent/],
    ];
    for (const [name, args, env, cause] of cases) {
      it(name, () => {
        const cwd = scratchFolder({ old: 'precious' });
        assertRefused(landingpad(['record', ...args], { cwd, env: { ...recorderEnv, ...env } }), cause);
        assert.equal(readFileSync(path.join(cwd, 'old'), 'utf8'), 'precious');
      });
    }
  });
});
