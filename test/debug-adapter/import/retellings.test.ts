/** One crash that a report tells several times, and several that only look like one. */
import assert from 'node:assert/strict';
import { eventsOf, readLog } from '../../support/logs';

const glibc = (...names: string[]) => names.map((name) => `./till(${name}+0x1b)[0x40101b]`);
const gdb = (...names: string[]) => names.map((name, at) => `#${at}  0x000000000040113${at} in ${name} ()`);
const stop = 'Program received signal SIGSEGV, Segmentation fault.';
const notesOf = async (...lines: string[]) =>
  (await readLog(lines.join('\n'))).events.flatMap(({ notes = [] }) => notes).join();

describe('a crash that is told twice', () => {
  it('counts once if a failed check prints its stack, and then the handler of the abort does', async () => {
    const check = ['till.c: 3: FAILED assert(coins > 0)', ...glibc('check', 'pay', 'main')];
    const abort = ['Caught signal 6', ...glibc('raise', 'abort', 'check', 'pay', 'main'), ''];
    const { events } = await readLog([...check, ...abort].join('\n'));
    assert.deepEqual(
      events.map(({ type, message, outcome, related }) => [type, message, outcome, related.length]),
      [['SIGABRT', 'FAILED assert(coins > 0)', 'ended', 1]],
    );
  });

  it("counts once if a debugger shows the calls that the program's handler printed", async () => {
    const events = await eventsOf(
      'Caught signal 11',
      ...glibc('pay', 'fill', 'main'),
      stop,
      ...gdb('pay', 'fill', 'main'),
    );
    assert.deepEqual(events, [['SIGSEGV', 'pay', 'fill', 'main']]);
  });

  it('counts once if a debugger names the addresses that the handler printed', async () => {
    const printed = ['Caught signal 11', './till[0x401130]', './till[0x401131]', './till(main+0x1b)[0x401132]'];
    assert.deepEqual(await eventsOf(...printed, '```', ...gdb('pay', 'fill', 'main')), [
      ['SIGSEGV', 'pay', 'fill', 'main'],
    ]);
    const elsewhere = printed.map((line) => line.replace('0x4011', '0x4022'));
    assert.equal((await eventsOf(...elsewhere, '```', ...gdb('pay', 'fill', 'main'))).length, 2);
  });

  it('counts once if a logger writes each line twice', async () => {
    const lines = [stop, ...gdb('pay', 'fill', 'main')];
    assert.deepEqual(await eventsOf(...lines.flatMap((line) => [line, line])), await eventsOf(...lines));
  });

  it('is two crashes if the calls differ, or the same printer prints them again', async () => {
    assert.equal(
      (await eventsOf('Caught signal 11', ...glibc('count', 'main'), stop, ...gdb('pay', 'main'))).length,
      2,
    );
    assert.equal((await eventsOf(stop, ...gdb('pay', 'main'), '```', stop, ...gdb('pay', 'main'))).length, 2);
  });

  it('is two findings if one tool reports them at the same calls', async () => {
    const leak = (size: string) => [
      `==7== ${size} bytes in 1 blocks are definitely lost in loss record 1 of 2`,
      '==7==    at 0x401136: pay (till.c:3)',
    ];
    assert.equal((await eventsOf(...leak('8'), ...leak('24 (16 direct, 8 indirect)'))).length, 2);
  });

  it('is not made of a title that names it loosely', async () => {
    const words = (type: string) => `terminate called after throwing an instance of '${type}'`;
    assert.deepEqual(await eventsOf(`# ${words('Error')}`, '', words('LateError')), [['LateError']]);
  });
});

describe('a cause from another part of a report', () => {
  it('is marked as such', async () => {
    assert.match(
      await notesOf(stop, 'Here is the stack that I got:', ...gdb('pay', 'main')),
      /another part of the report/,
    );
    assert.doesNotMatch(await notesOf(stop, '(gdb) bt', ...gdb('pay', 'main')), /another part of the report/);
  });

  it('yields to frames that show an abort', async () => {
    const stack = gdb('raise', 'abort', 'pay', 'main');
    assert.deepEqual(await eventsOf('# Segmentation fault at noon', ...stack), [
      ['SIGABRT', 'raise', 'abort', 'pay', 'main'],
    ]);
  });

  it("yields to the handler's own words", async () => {
    const events = await eventsOf('# SIGABRT at noon', '```', 'Caught signal 11', ...glibc('pay', 'main'), '```');
    assert.deepEqual(events, [['SIGSEGV', 'pay', 'main']]);
  });

  it('is not given to the end of a stack that comes before other threads', async () => {
    const piece = ['#5  0x0000000000401135 in rest ()', 'Thread 2 (LWP 9):', ...gdb('poll'), ''];
    assert.deepEqual(await eventsOf('# SIGSEGV at noon', ...piece), [
      [undefined, 'rest'],
      [undefined, 'poll'],
    ]);
  });

  it('is not given by a title to the end of a stack, or to one thread of many', async () => {
    const piece = ['#5  0x0000000000401135 in rest ()', '#6  0x0000000000401136 in start_thread ()', ''];
    assert.deepEqual(await eventsOf('# SIGSEGV at noon', ...piece), [[undefined, 'rest', 'start_thread']]);
    const thread = ['Thread 4A50:', 'till.exe!rest() Line 3', 'till.exe!work() Line 9', ''];
    assert.deepEqual(await eventsOf('# Access violation at noon', ...thread), [[undefined, 'rest 3', 'work 9']]);
  });

  it('is not given to a thread that its printer has not marked', async () => {
    const report = [
      'Exception Type:  EXC_BAD_ACCESS (SIGSEGV)',
      'Thread 0:',
      '0   Till  0x0000000100001a20 rest + 8',
      '',
    ];
    assert.deepEqual(await eventsOf(...report), [['SIGSEGV'], [undefined, 'rest']]);
  });
});

describe("an unknown printer's list beside a known format", () => {
  const known = [stop, ...gdb('pay', 'main')];
  const list = ['Stack trace:', 'Shop::count() at shop.cpp:3', 'Shop::close() at shop.cpp:9', 'main at main.cpp:4'];
  const listed = [undefined, 'Shop::count() shop.cpp:3', 'Shop::close() shop.cpp:9', 'main main.cpp:4'];

  it('is read, in a log of any size', async () => {
    for (const chatter of ['', 'served 3 requests in 12 ms\n'.repeat(170_000)])
      assert.deepEqual(await eventsOf(chatter, ...list, ...known), [listed, ['SIGSEGV', 'pay', 'main']]);
  });

  it("is not made of a script's stack, or of a dump of memory", async () => {
    const script = ['Backtrace:', 'File "a.py", line 3, in run', 'File "b.py", line 9, in start'];
    const dump = ['stack:', 'be8a1234  40012345  /lib/libc.so (pay+12)', 'be8a1238  40012399  /lib/libc.so (fill+8)'];
    assert.deepEqual(await eventsOf(...script, ...known, ...dump), [['SIGSEGV', 'pay', 'main']]);
  });
});
