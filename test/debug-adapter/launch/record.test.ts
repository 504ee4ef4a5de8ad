import assert from 'node:assert/strict';
import { copyFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { unwindsOf } from '../../../debug-adapter/src/trace/model';
import { bareName, compile, programSource, record, stepsIn } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { envWithOnly, itNamesFrames, itRecordsUnwinds } from './behaviours';

const source = programSource('scenarios.cpp');
const scenario = (name: string, count = 1) => record([compile(source), name, String(count)]);

describe('the recorder', () => {
  itRecordsUnwinds(['g++', '-g']);

  it('does not link a made exception to an earlier one at the same address', () => {
    const [, made] = scenario('made').shown.unwinds;
    assert.deepEqual([made.kind, made.message, made.origin], ['rethrow', 'made', null]);
  });

  it('visits each frame of a recursion that spans several chunks', () => {
    const steps = stepsIn(source, scenario('deep', 2000).shown.unwinds[0]);
    assert.equal(steps.filter((step) => step === 'search recurse').length, 2001);
    assert.equal(steps.filter((step) => step === 'clean-up recurse').length, 2001);
  });

  it('loses nothing from eight threads that throw 100,000 times each, and stores a repeat in under 100 bytes', () => {
    const file = scenario('many-threads', 100_000).trace;
    const trace = openTrace(file);
    const caughtByThread = new Map<number, number>();
    let latest = 0;
    for (const { route, thread, time } of unwindsOf(trace)) {
      if (route.outcome === 'caught') caughtByThread.set(thread.id, (caughtByThread.get(thread.id) ?? 0) + 1);
      assert.ok(time >= latest);
      latest = time;
    }
    trace.close();
    assert.deepEqual([[...caughtByThread.values()], trace.gaps], [Array(8).fill(100_000), []]);
    assert.ok(statSync(file).size < 800_000 * 100);
  });

  it('keeps everything up to a SIGKILL, even half an unwind', () => {
    const { status, shown } = scenario('killed', 500);
    assert.deepEqual([status, shown.unwinds.length], [137, 501]);
    const last = shown.unwinds.at(-1);
    assert.deepEqual([last.outcome, last.steps.at(-1).action], ['ended', 'clean-up']);
  });

  it('lets the program run on when the log cannot grow, and says so', () => {
    const { stdout, status, shown } = scenario('limited-files', 2000);
    assert.deepEqual([stdout, status, shown.complete], ['still running\n', 0, false]);
    assert.match(shown.gaps[0], /could not extend its log/);
    assert.ok(shown.unwinds.length > 50 && shown.unwinds.length < 2000);
  });

  it('cuts a stack that is deeper than a trace holds, keeps its outcome, and says so', () => {
    const deep = ['sh', '-c', 'ulimit -s 65536 && exec "$0" deep 150000', compile(programSource('scenarios.cpp'))];
    const { stderr, shown } = record(deep);
    const [{ outcome, stack, folds, steps }] = shown.unwinds;
    assert.match(stderr, /cut at the limit of 100,000 frames/);
    assert.deepEqual([outcome, stack.length, steps, folds.length], ['caught', 100_000, [], 1]);
    assert.ok(folds[0].omitted > 50_000 && folds[0].omitted < 50_020);
  });

  it('does not mistake the exit of a thread for a throw', () => {
    const { status, shown } = scenario('thread-exit');
    assert.deepEqual([status, shown.complete, shown.unwinds.map(({ kind }) => kind)], [0, true, ['thread-exit']]);
  });

  it('records the child of a fork as a process of its own', () => {
    const { processes, unwinds } = scenario('fork').shown;
    const [parent, child] = processes.map(({ pid }) => pid);
    assert.deepEqual(
      unwinds.map(({ message, pid, stack }) => [message, pid, bareName(stack[0].function)]),
      [
        ['before', parent, 'fail'],
        ['child', child, 'fail'],
        ['after', parent, 'fail'],
      ],
    );
  });

  it('follows a script into the programs that it runs and becomes', () => {
    const { processes, unwinds } = record(['sh', '-c', '"$0" caught; exec "$0" uncaught', compile(source)]).shown;
    assert.deepEqual(
      processes.map(({ command, signal }) => [command[1], signal]),
      [
        ['-c', null],
        ['caught', null],
        ['uncaught', 'SIGABRT'],
      ],
    );
    assert.deepEqual(
      unwinds.map(({ pid }) => pid),
      [processes[1].pid, processes[0].pid],
    );
  });

  it("tells apart a C program's plug-ins that are loaded at one address in turn", () => {
    const plugin = (name) => compile(programSource('plugin.cpp'), ['g++', '-g', '-shared', '-fPIC', `-DNAME=${name}`]);
    const host = compile(programSource('host.c'), ['cc', '-ldl']);
    const { unwinds } = record([host, plugin('one'), plugin('two')]).shown;
    assert.deepEqual(
      unwinds.map(({ stack, outcome }) => `${bareName(stack[0].function)} ${outcome}`),
      ['one caught', 'two caught'],
    );
  });
});

describe('symbols from addr2line', () => {
  itNamesFrames('addr2line');
});

describe('frames that cannot be named', () => {
  const inlined = programSource('inlined.cpp');

  it('are explained when there is no symbolizer', () => {
    const { stderr, shown } = record([compile(inlined)], { env: envWithOnly() });
    assert.match(stderr, /neither llvm-symbolizer nor addr2line/);
    assert.deepEqual([shown.unwinds[0].outcome, shown.unwinds[0].stack[0].function], ['caught', null]);
  });

  it('get no names from a file that was rebuilt during the run', () => {
    const binary = path.join(scratchFolder(), 'app');
    copyFileSync(compile(inlined, ['g++', '-g', '-Wl,--build-id']), binary);
    const { stderr, shown } = record(['sh', '-c', '"$0"; cp "$1" "$0"', binary, compile(source)]);
    assert.match(stderr, /app have no names: its build id differs/);
    assert.equal(shown.unwinds[0].stack[0].function, null);
  });
});
