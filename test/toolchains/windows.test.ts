/** The recorder for Windows, in programs from MinGW-w64 that run under Wine. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { landingpad } from '../support/cli';
import {
  assertRefused,
  bareName,
  flags,
  lineOf,
  onSmallDisk,
  programSource,
  record,
  recorderEnv,
  stepsIn,
} from '../support/recording';
import { scratchFolder } from '../support/scratch';
import { compileForWindows, runUnderWine, startWine, stopWine, wine, wineEnv } from '../support/wine';

const source = programSource('windows.cpp');
const library = programSource('windows-library.cpp');
const programs = new Map<string, string>();

function program(level = '-O0') {
  if (!programs.has(level)) programs.set(level, compileForWindows([source], [level, ...flags('windows')]));
  return programs.get(level)!;
}

const env = () => ({ ...recorderEnv, ...wineEnv() });
const show = (...args: string[]) => JSON.parse(landingpad(['show', ...args, '--format', 'json']).stdout);
const ownFrames = (stack) => stack.filter(({ file }) => file === source).map((frame) => bareName(frame.function));
const endings = ({ unwinds }) => unwinds.map(({ cause, outcome }) => `${cause} ${outcome}`);

/** Records a scenario, whose output and status must be those of an unrecorded run. */
function recorded(scenario: string, file = program()) {
  const plain = runUnderWine([file, scenario]);
  const run = record([file, scenario], { env: env() });
  const ownLines = (text: string) => text.replace(/^landingpad: .*\n/gm, '').replace(/\(thread \w+\)/, '');
  assert.deepEqual(
    [run.status, run.stdout, ownLines(run.stderr)],
    [plain.status, plain.stdout, ownLines(plain.stderr)],
  );
  return run;
}

/** Runs a program with no wrapper, and gives the folder of its log. */
function alone(command: string[], more = {}) {
  const logs = path.join(scratchFolder(), 'lögs');
  runUnderWine(command, { env: { LANDINGPAD_LOG_DIR: logs, ...more } });
  return logs;
}

describe('recording on Windows', () => {
  before(startWine);

  it("calls a program's own what() only once the program is done with the exception", () => {
    const messages = recorded('lazy-message').shown.unwinds.map(({ message }) => message);
    assert.deepEqual(messages, ['line 12: bad number', 'bad number']);
  });

  for (const level of ['-O0', '-O2']) {
    describe(`at ${level}`, () => {
      it('gives both phases of a throw, and links what follows from it', () => {
        const { shown, stdout } = recorded('translate', program(level));
        assert.equal(stdout, 'destroyed\r\n1234 33\r\n');
        assert.deepEqual(
          shown.unwinds.map(({ kind, type, message, origin, outcome }) => [kind, type, message, origin, outcome]),
          [
            ['throw', 'std::runtime_error', 'guarded', null, 'caught'],
            ['rethrow', 'std::runtime_error', 'guarded', 1, 'caught'],
            ['throw', 'int', null, 1, 'caught'],
            ['throw', 'int', null, null, 'caught'],
          ],
        );
        const [first] = shown.unwinds;
        const search = ['search fail', 'search guarded', 'search picky', 'find-handler rethrow'];
        assert.deepEqual(stepsIn(source, first), [
          ...search,
          'pass fail',
          'clean-up guarded',
          'pass picky',
          'catch rethrow',
        ]);
        assert.deepEqual(
          first.steps.filter(({ mismatch }) => mismatch).map(({ depth }) => depth),
          [2],
        );
        assert.deepEqual(
          first.cleanups.map((cleanup) => cleanup.function),
          ['Guard::~Guard()'],
        );
        assert.equal(first.handler.line, lineOf(source, 'catch (const std::runtime_error &)'));
        assert.deepEqual([shown.complete, shown.processes.map(({ exitCode }) => exitCode)], [true, [0]]);
      });

      it('says how each thread began, and which frames its exit abandoned', () => {
        const { shown, stdout } = recorded('threads', program(level));
        const [thrown, rethrown, ...exits] = shown.unwinds;
        assert.deepEqual([thrown.thread, rethrown.thread, rethrown.origin, stdout], ['wörker', null, 1, '']);
        const birthOf = ({ threadId }) => shown.threads.find(({ id }) => id === threadId).created.stack;
        assert.deepEqual(
          exits.map((exit) => [
            exit.cause,
            exit.steps,
            ownFrames(exit.stack)[0],
            birthOf(exit)[0].function,
            ownFrames(birthOf(exit))[0],
          ]),
          [
            ['ExitThread', [], 'exitsThread', 'CreateThread', 'create'],
            ['_endthreadex', [], 'endsThread', '_beginthreadex', 'begin'],
          ],
        );
      });
    });
  }

  it('unwinds nothing for an uncaught exception, nor at a noexcept border', () => {
    const [uncaught, stopped] = ['uncaught', 'noexcept'].map((name) => recorded(name).shown);
    assert.deepEqual(
      [uncaught, stopped].map(({ unwinds }) => unwinds.map(({ outcome }) => outcome)),
      [['uncaught'], ['terminated']],
    );
    assert.deepEqual(stepsIn(source, uncaught.unwinds[0]), ['search fail', 'search guarded', 'search main']);
    assert.deepEqual(stepsIn(source, stopped.unwinds[0]), [
      'search fail',
      'search guarded',
      'find-border border',
      'terminate border',
    ]);
  });

  it('gives a fault its code, address, flags and stack', () => {
    const { unwinds, processes } = recorded('null').shown;
    assert.deepEqual(
      unwinds.map(({ type, code, cause, address, message, outcome }) => [type, code, cause, address, message, outcome]),
      [['EXCEPTION_ACCESS_VIOLATION', 0xc0000005, 'null-pointer', '0x8', 'writing, flags 0x0', 'ended']],
    );
    const { stack } = unwinds[0];
    assert.deepEqual([stack[0].file, stack[0].line], [source, lineOf(source, 'nowhere[2]')]);
    assert.match(stack[0].module, /^Z:\\.*\\windows\.exe$/);
    assert.deepEqual([stack.at(-1).function, processes[0].exitCode], ['RtlUserThreadStart', 0xc0000005]);
  });

  it("tells each exception once, whether the program's handlers survive it or not", () => {
    const { shown, stdout } = recorded('survives');
    assert.equal(stdout, '1\r\nreported\r\n');
    assert.deepEqual(
      shown.unwinds.map(({ code, message, outcome, handler }) => [code, message, outcome, bareName(handler?.function)]),
      [
        [0xe0001234, 'flags 0x0', 'caught', undefined],
        [0xe0001234, 'flags 0x0', 'caught', undefined],
        [0xe0001234, 'flags 0x0', 'caught', 'resume'],
        [0xe0001235, 'flags 0x1 (noncontinuable)', 'ended', 'report'],
      ],
    );
  });

  it('folds the frames of an overflow, in any thread', () => {
    const runs = ['overflow', 'overflow-in-thread'].map((name) => recorded(name).shown);
    assert.deepEqual(runs.map(endings), [['stack-overflow ended'], ['stack-overflow unknown']]);
    for (const { stack, folds } of runs.map(({ unwinds }) => unwinds[0])) {
      assert.equal(ownFrames(stack)[0], 'recurse');
      assert.ok(folds[0].omitted > 1000 && stack.length < 20);
    }
  });

  it('keeps a fault on a corrupt stack, and a failed assertion', () => {
    const runs = ['corrupt', 'asserts'].map((name) => recorded(name).shown);
    assert.deepEqual(runs.map(endings), [['illegal-instruction ended'], ['abort ended']]);
    assert.deepEqual(
      runs.map(({ unwinds }) => unwinds[0].stack[0].line),
      [lineOf(source, 'ud2'), lineOf(source, 'assert(!yes)')],
    );
  });

  it('names the frames of a DLL that is loaded twice, and says that its own throws are missing', () => {
    renameSync(compileForWindows([library], ['-shared']), path.join(path.dirname(program()), 'library.dll'));
    const { unwinds, gaps } = record([wine, program(), 'library'], { env: env() }).shown;
    assert.deepEqual(
      unwinds.map(({ stack }) => [stack[0].function, stack[0].file]),
      [['crashes', library]],
    );
    assert.match(gaps.join(), /^A DLL of process \d+ has a C\+\+ runtime of its own/);
  });

  it('refuses a program without the recorder, and one that no Wine can run', () => {
    const refusal = (file: string, more = {}) =>
      landingpad(['record', '-o', path.join(scratchFolder(), 'a'), file], { env: { ...env(), ...more } });
    assertRefused(refusal(compileForWindows([library], ['-shared'])), /landingpad flags windows/);
    assertRefused(refusal(program(), { WINE: 'no-wine' }), /"no-wine" is not there/);
    assertRefused(landingpad(['sweep', program()], { env: env() }), /cannot sweep .* a Windows program/);
  });

  describe('with no wrapper', () => {
    it('is imported elsewhere: with the unstripped program, never with another', () => {
      const [stripped, sysroot] = [path.join(scratchFolder(), 'my shop.exe'), scratchFolder()];
      execFileSync('x86_64-w64-mingw32-strip', [program(), '-o', stripped]);
      const logs = alone([stripped, 'uncaught']);
      assert.equal(show(logs).unwinds[0].stack[0].function, null);
      copyFileSync(program(), path.join(sysroot, 'my shop.exe'));
      assert.equal(
        show(logs, '--sysroot', sysroot).unwinds[0].stack[0].line,
        lineOf(source, 'throw std::runtime_error'),
      );
      copyFileSync(program('-O2'), path.join(sysroot, 'my shop.exe'));
      assertRefused(landingpad(['show', logs, '--sysroot', sysroot]), /my shop\.exe: its build id differs/);
    });

    it('has from DbgHelp the names of a fatal stack, with no program at hand', () => {
      const [top] = show(alone([program(), 'null']), '--sysroot', scratchFolder()).unwinds[0].stack;
      assert.deepEqual(
        [top.function, path.win32.basename(top.file), top.line],
        ['store', 'windows.cpp', lineOf(source, 'nowhere[2]')],
      );
    });

    it('loses nothing from eight threads', () => {
      const { unwinds, complete } = show(alone([program('-O2'), 'many-threads', '500']));
      assert.deepEqual([complete, unwinds.filter(({ outcome }) => outcome === 'caught').length], [true, 4000]);
    });

    it('keeps everything when the program is killed', async () => {
      const logs = scratchFolder();
      const running = spawn(wine, [program(), 'killed', '300'], { env: { ...env(), LANDINGPAD_LOG_DIR: logs } });
      await once(running.stdout, 'data');
      running.kill('SIGKILL');
      await once(running, 'exit');
      const { unwinds, gaps } = show(logs);
      assert.equal(unwinds.filter(({ outcome }) => outcome === 'caught').length, 300);
      assert.match(gaps.join(), /had been killed/);
    });

    it('keeps the first throw of a live exception at the size limit, and counts what it dropped', () => {
      const logs = alone([program('-O2'), 'keeps-one', '4000'], { LANDINGPAD_MAX_SIZE: '128K' });
      assert.ok(statSync(path.join(logs, readdirSync(logs)[0])).size <= 128 << 10);
      const { unwinds, gaps } = show(logs);
      assert.equal(unwinds.length + Number(/dropped (\d+) unwinds/.exec(gaps.join())[1]), 4002);
      assert.equal(unwinds[unwinds.at(-1).origin - 1].message, 'kept');
    });

    // Wine's server opens the files, so this needs one that sees the small disk.
    it('runs on when the disk is full', () => {
      const [disk, logs] = [scratchFolder(), scratchFolder()];
      const [tool, ...args] = onSmallDisk(disk, logs, [wine, program('-O2'), 'many-threads', '500']);
      stopWine();
      execFileSync(tool, args, { env: { ...env(), LANDINGPAD_LOG_DIR: disk }, stdio: 'ignore' });
      stopWine();
      const { gaps, unwinds } = show(logs);
      assert.match(gaps.join(), /could not extend its log/);
      assert.ok(unwinds.length > 100 && unwinds.length < 4000);
    });
  });
});
