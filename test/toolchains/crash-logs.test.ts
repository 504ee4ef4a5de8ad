import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Frame } from '../../debug-adapter/src/trace/model';
import { siteOf } from '../../debug-adapter/src/trace/own-code';
import { explain } from '../../debug-adapter/src/replay/wording/explanations';
import { landingpad } from '../support/cli';
import { assertSurvivesSaving, readLog, savedLog } from '../support/logs';
import { bareName, compile, lineOf } from '../support/recording';
import { scratchFolder } from '../support/scratch';
import { toolPath } from '../support/tools';
import { compileForWindows, runUnderWine } from '../support/wine';
import { crashes, gdbLog, printedLog, sanitizerLog, valgrindLog } from './crashes/logs';

/** The frames in the program, each as its name and the comment that marks its line. */
function own(stack: Frame[], source = crashes) {
  const lines = readFileSync(source, 'utf8').split('\n');
  return stack
    .filter(({ file }) => file?.endsWith(path.basename(source)))
    .map((frame) => [
      bareName(frame.function),
      /\/\/ (\w+)$/.exec(lines[frame.line - 1])?.[1],
      frame.inlined && 'inlined',
    ])
    .map((parts) => parts.filter(Boolean).join(' '));
}

const filling = ['shop::Basket::add adds inlined', 'shop::fill fills'];

describe('what gdb prints', () => {
  it('gives a fault, however the stack was asked for', async () => {
    const log = gdbLog('null');
    const { events } = await readLog(log);
    assert.deepEqual(
      events.map(({ kind, type, steps, stack }) => [kind, type, steps, own(stack)]),
      [['fault', 'SIGSEGV', [], [...filling, 'main']]],
    );
    for (const commands of [['bt full'], ['set width 40', 'bt'], ['bt 1', 'up', 'down', 'bt', 'frame 2', 'continue']]) {
      assert.deepEqual((await readLog(gdbLog('null', commands))).events, events, String(commands));
    }
    await assertSurvivesSaving(log);
  });

  it('joins the words of std::terminate to the stack', async () => {
    for (const [compiler, how, outcome] of [
      [['g++', '-g'], 'throw', 'uncaught'],
      [['g++', '-g'], 'noexcept', 'terminated'],
      [['clang++', '-g', '-stdlib=libc++'], 'throw', 'uncaught'],
    ] as const) {
      const log = gdbLog(how, ['bt'], [...compiler]);
      const { events } = await readLog(log);
      assert.deepEqual(
        events.map((event) => [event.kind, event.type, event.message, event.outcome, own(event.stack)[0]]),
        [['throw', 'std::runtime_error', 'the basket is empty', outcome, 'shop::pay throws']],
      );
      await assertSurvivesSaving(log);
    }
  });

  it('tells how the program ended from the frames alone', async () => {
    for (const [how, told, remark] of [
      ['throw', 'throw uncaught shop::pay throws', /but not its type/],
      ['destructor', 'throw terminated shop::pay throws', /nearest destructor on the stack is shop::Till::~Till/],
      ['rethrow', 'rethrow uncaught shop::payAgain rethrows', /thrown again/],
      ['pure', 'fault ended shop::Scale::tare weighs', /pure virtual/],
      ['joinable', 'fault ended shop::forgetClerk forgets', /still joinable/],
    ] as const) {
      const [route] = (await readLog(gdbLog(how).match(/^#.*/gm).join('\n'))).events;
      assert.equal([route.kind, route.outcome, ...own([siteOf(route)])].join(' '), told);
      assert.match(JSON.stringify(explain({ route } as never)), remark);
    }
  });

  it('gives the thread that crashed once, and the others as snapshots', async () => {
    const log = gdbLog('thread', ['bt', 'thread apply all bt', 'thread 1', 'bt']);
    const { events } = await readLog(log);
    assert.deepEqual(
      events.map(({ kind, stack }) => [kind, own(stack)]),
      [
        ['fault', filling],
        ['snapshot', ['main']],
      ],
    );
    assert.ok(events[0].systemId > events[1].systemId);
    await assertSurvivesSaving(log);
  });

  it('is led into the sources by name when the program has no debug information', () => {
    const sources = scratchFolder({ 'src/crashes.cpp': readFileSync(crashes) });
    const { stdout } = landingpad(['show', savedLog(gdbLog('throw', ['bt'], ['g++']))], { cwd: sources });
    const line = lineOf(crashes, 'void pay(');
    assert.match(stdout, new RegExp(`shop::pay\\(.*\\) \\(found by name\\) at src/crashes.cpp:${line}\n`));
  });
});

describe('what the sanitizers print', () => {
  for (const compiler of ['g++', 'clang++']) {
    const log = (how: string, kind = 'address', env = {}) =>
      sanitizerLog(how, [compiler, '-g', `-fsanitize=${kind}`], env);

    it(`gives a use after free with its other stacks, from ${compiler}`, async () => {
      const text = log('freed');
      const [event, ...others] = (await readLog(text)).events;
      assert.deepEqual(
        [event.kind, event.cause, event.message, own(event.stack), others],
        ['fault', 'heap-use-after-free', 'read of size 4', ['shop::useAfterFree uses', 'main'], []],
      );
      assert.deepEqual(
        event.related.map(({ label, stack }) => [label, own(stack)[0]]),
        [
          ['freed by thread T0', 'shop::useAfterFree frees'],
          ['previously allocated by thread T0', 'shop::useAfterFree allocates'],
        ],
      );
      await assertSurvivesSaving(text);
    });

    it(`gives a null pointer and a leak, from ${compiler}`, async () => {
      const [fault] = (await readLog(log('null'))).events;
      assert.deepEqual([fault.type, fault.cause, own(fault.stack)], ['SIGSEGV', 'null-pointer', [...filling, 'main']]);
      const { leaks } = await readLog(log('leak'));
      assert.deepEqual(
        leaks.map(({ bytes, stack, depth }) => [bytes, ...own([stack[depth]])]),
        [[4, 'shop::leak leaks']],
      );
    });
  }

  it('gives a race with the other access', async () => {
    const text = sanitizerLog('race', ['clang++', '-g', '-fsanitize=thread']);
    const [{ cause, outcome, stack, related }] = (await readLog(text)).events;
    assert.deepEqual(
      [cause, outcome, own(stack)[1], own(related[0].stack)[1]],
      ['data-race', 'unknown', filling[1], filling[1]],
    );
    await assertSurvivesSaving(text);
  });

  it('keeps the stack of a sleep apart from those of a race, and reads a deadlock', async () => {
    const compiler = ['g++', '-g', '-fsanitize=thread'];
    const race = await readLog(sanitizerLog('sleep', compiler));
    assert.deepEqual([race.gaps, race.events[0].related[1].label], [[], 'As if synchronized via sleep']);
    assert.equal(own(race.events[0].related[0].stack).length, 2);
    const { events, gaps } = await readLog(sanitizerLog('deadlock', compiler));
    const locking = ['shop::lockBoth locks', 'main'];
    assert.deepEqual(
      [events[0].cause, own(events[0].stack), own(events[0].related[0].stack), gaps],
      ['lock-order-inversion', locking, locking, []],
    );
  });

  it('gives undefined behaviour, and says how to get its stack', async () => {
    const compiler = ['g++', '-g', '-fsanitize=undefined'];
    const bare = await readLog(sanitizerLog('overflow', compiler));
    assert.match(bare.events[0].message, /^signed integer overflow/);
    assert.deepEqual(own(bare.events[0].stack.map((frame) => ({ ...frame, function: '' }))), ['adds']);
    assert.match(bare.gaps[0], /print_stacktrace=1/);
    const whole = await readLog(sanitizerLog('overflow', compiler, { UBSAN_OPTIONS: 'print_stacktrace=1' }));
    assert.deepEqual([own(whole.events[0].stack), whole.gaps], [[...filling, 'main'], []]);
  });

  it('is named from the program if it was printed without names', async () => {
    const compiler = ['g++', '-g', '-fsanitize=address'];
    const text = sanitizerLog('null', compiler, { ASAN_OPTIONS: 'symbolize=0' });
    const [{ stack }] = (await readLog(text, {}, { symbols: [compile(crashes, compiler)] })).events;
    assert.deepEqual(own(stack), [...filling, 'main']);
  });
});

describe('what a program prints of its own stack', () => {
  const printers = {
    glibc: () => ['g++', '-g', '-rdynamic'],
    boost: () => ['g++', '-g', '-DBOOST_STACKTRACE_USE_BACKTRACE', '-lbacktrace'],
    standard: () => [toolPath('gxx', 'bin', 'g++'), '-g', '-std=c++23', '-lstdc++exp'],
  };
  for (const [printer, compiler] of Object.entries(printers)) {
    it(`gives the throw, and not the handler, from ${printer}`, async () => {
      const log = printedLog('noexcept', printer, compiler());
      const { events } = await readLog(log);
      assert.deepEqual(
        events.map((event) => [event.type, event.message, event.outcome, bareName(siteOf(event).function)]),
        [['std::runtime_error', 'the basket is empty', 'terminated', 'shop::pay']],
      );
      await assertSurvivesSaving(log);
    });
  }
});

describe('what Valgrind prints', () => {
  it('gives a use after free with its other stacks', async () => {
    const log = valgrindLog('freed');
    const [{ cause, stack, related }, ...others] = (await readLog(log)).events;
    assert.deepEqual([cause, own(stack), others], ['invalid-read', ['shop::useAfterFree uses', 'main'], []]);
    assert.deepEqual(
      related.map((other) => [other.label, own(other.stack)[0]]),
      [
        ['freed', 'shop::useAfterFree frees'],
        ['allocated', 'shop::useAfterFree allocates'],
      ],
    );
    await assertSurvivesSaving(log);
  });

  it('gives the signal, a throw and a leak', async () => {
    const fault = (await readLog(valgrindLog('null'))).events.at(-1);
    assert.deepEqual([fault.type, fault.address, own(fault.stack)[0]], ['SIGSEGV', '0x0', 'add adds inlined']);
    const [thrown] = (await readLog(valgrindLog('throw'))).events;
    assert.deepEqual([thrown.type, own(thrown.stack)], ['std::runtime_error', ['shop::pay throws', 'main']]);
    const { leaks } = await readLog(valgrindLog('leak'));
    assert.deepEqual(
      leaks.map(({ bytes, stack, depth }) => [bytes, ...own([stack[depth]])]),
      [[4, 'shop::leak leaks']],
    );
  });
});

describe('what a DbgHelp handler prints under Wine', () => {
  it('gives the exception by name, and a stack in the sources that are here', async () => {
    const handler = path.join(__dirname, 'crashes', 'handler.cpp');
    const built = path.join(scratchFolder(), 'my shop', 'handler.cpp');
    mkdirSync(path.dirname(built));
    copyFileSync(handler, built);
    const program = compileForWindows([built], ['-ldbghelp']);
    const log = ['null', 'zero'].map((how) => runUnderWine([program, how]).stdout).join('');

    const { stdout } = landingpad(['show', '--format', 'json', savedLog(log), '--sources', path.dirname(handler)]);
    const { unwinds } = JSON.parse(stdout);
    assert.deepEqual(
      unwinds.map(({ type, code, stack }) => [type, code, stack[0].file, own(stack, handler)]),
      [
        ['EXCEPTION_ACCESS_VIOLATION', 0xc0000005, handler, ['share shares', 'main asks']],
        ['EXCEPTION_INT_DIVIDE_BY_ZERO', 0xc0000094, handler, ['share shares', 'main asks']],
      ],
    );
    assert.deepEqual(unwinds[1].explanation, ['A number was divided by zero.']);
    await assertSurvivesSaving(log);
  });
});
