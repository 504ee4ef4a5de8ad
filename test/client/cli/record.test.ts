import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { readTrace } from '../../../debug-adapter/src/trace/reader';
import { writeTrace } from '../../../debug-adapter/src/trace/replacement';
import { cliPath, landingpad } from '../../support/cli';
import { assertRefused, compile, programSource, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { pagesOf, sourceOf, useWhole } from '../../support/traces';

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
          if (program.endsWith('starter')) process.kill(process.pid, 'SIGTERM');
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

  it('says that a trace is incomplete if a daemon outlives the program, though it has logged nothing yet', () => {
    const cwd = scratchFolder();
    const daemon = '(until [ -e done ] || [ ! -e "$PWD" ]; do sleep 0.1; done) > /dev/null 2>&1 &';
    const { shown } = record(['sh', '-c', daemon], { cwd });
    writeFileSync(path.join(cwd, 'done'), '');
    assert.equal(shown.complete, false);
    assert.match(shown.gaps[0], /^Process \d+ was still running/);
  });

  it('counts binary output, copies text in any encoding, and ends by saying what the trace holds', () => {
    const { stderr, shown } = record(['sh', '-c', String.raw`head -c 100000 /dev/zero; printf 'caf\351\033[0m\n'`]);
    assert.deepEqual(
      shown.output.map(({ text }) => text),
      ['[100,000 bytes of binary output]\n', 'caf\ufffd\x1b[0m\n'],
    );
    assert.match(stderr, /holds command lines, exception messages and 9 bytes of output .*\n$/);
  });

  describe('writes a trace', () => {
    const recordTo = (cwd: string, output: string) =>
      landingpad(['record', '-o', output, compile(small)], { cwd, env: recorderEnv });

    it('for its owner alone, over an empty file or, through a link, over an older trace', () => {
      const cwd = scratchFolder({ trace: '' });
      symlinkSync('trace', path.join(cwd, 'link'));
      for (const output of ['trace', 'link']) {
        chmodSync(path.join(cwd, 'trace'), 0o644);
        assert.equal(recordTo(cwd, output).status, 0);
        assert.equal(statSync(path.join(cwd, 'trace')).mode & 0o777, 0o600);
      }
      assert.ok(lstatSync(path.join(cwd, 'link')).isSymbolicLink());
    });

    it('over no other file, and says so before the program runs', () => {
      const cwd = scratchFolder({ 'app.cpp': 'precious', 'crash.log': '#0  0x1 in parse () at parse.cpp:3' });
      assertRefused(landingpad(['record', '-o', 'app.cpp', 'touch', 'ran'], { cwd, env: recorderEnv }), /not a trace/);
      assertRefused(landingpad(['import', 'crash.log', '-o', 'app.cpp'], { cwd }), /not a trace/);
      assertRefused(landingpad(['record', '-o', 'new/', 'touch', 'ran'], { cwd, env: recorderEnv }), /is a folder/);
      assertRefused(landingpad(['record', '-o', '', 'touch', 'ran'], { cwd, env: recorderEnv }), /name is empty/);
      assert.equal(readFileSync(path.join(cwd, 'app.cpp'), 'utf8'), 'precious');
      assert.ok(!existsSync(path.join(cwd, 'ran')));
    });

    it('whole or not at all', () => {
      const { trace } = record([compile(small)]);
      const [cwd, old] = [path.dirname(trace), readFileSync(trace)];
      const log = path.join(scratchFolder({ log: '#0  0x1 in parse () at parse.cpp:3' }), 'log');
      const command = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, cliPath, 'import', log, '-o', trace];
      assertRefused(spawnSync('sh', command, { cwd, encoding: 'utf8' }), /cannot write .*too large/);
      assert.deepEqual([readFileSync(trace), readdirSync(cwd)], [old, ['run.unwind']]);
    });
  });

  describe('refuses, and keeps an older trace, given', () => {
    let old: Buffer;
    before(() => (old = readFileSync(record([compile(small)]).trace)));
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
        const cwd = scratchFolder({ old });
        assertRefused(landingpad(['record', ...args], { cwd, env: { ...recorderEnv, ...env } }), cause);
        assert.deepEqual(readFileSync(path.join(cwd, 'old')), old);
      });
    }
  });
});

describe('landingpad import --redact', () => {
  const redacted = (file: string) => {
    const copy = path.join(scratchFolder(), 'copy.unwind');
    assert.equal(landingpad(['import', file, '-o', copy, '--redact']).stderr, '');
    return readFileSync(copy);
  };

  it('leaves out output, arguments and messages, and keeps the rest', () => {
    const scenarios = compile(programSource('scenarios.cpp'));
    const { trace, shown } = record(['sh', '-c', 'echo secret; "$0" across-threads', scenarios, '--password=secret']);
    const copy = redacted(trace);
    assert.doesNotMatch(JSON.stringify(pagesOf(copy)), /secret|across-threads|from the worker/);
    assert.deepEqual(useWhole(readTrace(sourceOf(copy))), {
      ...shown,
      output: [],
      processes: shown.processes.map((process) => ({ ...process, command: process.command.slice(0, 1) })),
      unwinds: shown.unwinds.map((unwind) => ({ ...unwind, message: null })),
    });
  });

  it('takes them out of what a trace says that it lacks', () => {
    const trace = path.join(scratchFolder(), 'run.unwind');
    writeTrace(trace, (writer) => {
      writer.addProcess({ command: ['app', '--key', 'secret'] });
      writer.addProcess({ command: ['"C:\\my app.exe" /key:secret'] });
      writer.addGap('app --key secret left no log.');
    });
    const { gaps, processes } = readTrace(sourceOf(redacted(trace)));
    assert.deepEqual(
      [gaps, processes.map(({ command }) => command)],
      [['app left no log.'], [['app'], ['"C:\\my app.exe"']]],
    );
  });
});
