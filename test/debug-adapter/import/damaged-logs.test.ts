import assert from 'node:assert/strict';
import { outline, readLog } from '../../support/logs';
import { samples } from './samples';

const stacksOf = async (log: string) => (await readLog(log)).events.map(({ stack }) => stack.map(outline));

describe('a log that was pasted', () => {
  const log = `Program received signal SIGSEGV, Segmentation fault.
#0  0x0000000000401136 in shop::Box<int>::__take (this=0x0) at box.h:3
#1  0x0000000000401150 in pay (basket=0x0) at till.cpp:12
#2  0x0000000000401170 in main () at till.cpp:20`;

  const damages: Record<string, string> = {
    'lost its line ends': log.replaceAll('\n', ' '),
    'stands in a string': JSON.stringify({ stderr: log }),
    'has the entities of HTML': `<pre><code>${log.replace('<', '&lt;').replace('>', '&gt;')}</code></pre>`,
    "has Markdown's escapes": log.replace(/[#_<>]/g, '\\$&'),
    'has each line between backticks': log.replace(/^.*$/gm, '`$&`'),
    'has its numbers as links': log.replace(/#(\d)/g, '[#$1](https://example.org/shop/issues/$1)'),
    'lost the signs before its numbers': log.replaceAll('#', ''),
    'is a table': log.replace(/^(#\d) +(.*)$/gm, '| $1 | $2 |'),
    'is an indented table': log.replace(/^.*$/gm, '  | $& |  '),
    'has the rest of a frame between fences': log.replace(' at till.cpp:12', '\n\n```\nat till.cpp:12\n```'),
    'was cut inside an address': `${log}\n#3  0x00007ffff7`,
  };
  for (const [damage, damaged] of Object.entries(damages)) {
    it(`reads the same if it ${damage}`, async () =>
      assert.deepEqual(await readLog(`${damaged}\n`), await readLog(`${log}\n`)));
  }

  it("keeps lldb's names where Markdown took the backticks", async () => {
    const frames = 'frame #0: 0x1a20 libtill.dylibpay + 10\nframe #1: 0x1b20 till main + 20 at till.cpp:9';
    assert.deepEqual(await stacksOf(frames), [['pay', 'main till.cpp:9']]);
  });

  it("goes on with a stack past a frame that looks like another printer's", async () => {
    const frames =
      '#0 0x00007f0000001a20 pay (till+0x1a20)\n#1 0x00007f0000002000\n#2 0x00007f0000001b20 main (till+0x1b20)';
    assert.deepEqual(await stacksOf(frames), [['pay', '0x7f0000002000', 'main']]);
  });

  it("says that a copy of Valgrind's stack lacks its innermost frames", async () => {
    const { gaps } = await readLog('==7==    by 0x401136: pay (till.cpp:12)\n==7==    by 0x401170: main (till.cpp:20)');
    assert.match(gaps.join(), /innermost frames of a stack are missing/);
  });

  it('gives no address that a number cannot hold', async () => {
    const [[, frame]] = await stacksOf('#0  0x0000000000401136 in pay ()\n#1  0xdeadbeefdeadbeef in ?? ()');
    assert.equal(frame, '');
  });
});

describe('a log whose lines are out of order', () => {
  it('reads a journal that has the newest line first', async () => {
    const lines = samples.systemd.split('\n').filter((line) => line.trim() !== '');
    const stamped = lines.map((line) => `Mar 01 10:00:00 host systemd-coredump[9]: ${line.trim()}`);
    assert.deepEqual(await readLog(stamped.toReversed().join('\n')), await readLog(stamped.join('\n')));
  });

  it("tells writers apart by their launcher's tags", async () => {
    const frame = (rank: number, number: number, name: string) =>
      `[rank${rank}]: #${number}  0x0000000000401136 in ${name} ()`;
    const log = [frame(0, 0, 'pay'), frame(1, 0, 'fill'), frame(1, 1, 'shop'), frame(0, 1, 'main')].join('\n');
    assert.deepEqual(await stacksOf(log), [
      ['pay', 'main'],
      ['fill', 'shop'],
    ]);
  });

  describe('from Open MPI', () => {
    const heads = [7, 8]
      .map((pid) => `[node:${pid}] *** Process received signal ***\n[node:${pid}] Signal: Bus error (7)\n`)
      .join('');
    const slot = (pid: number, number: number) => `[node:${pid}] [ ${number}] `;
    const frame = (name: string) => `./till(${name}+0x2d)[0x561e8b26edc2]\n`;

    it('gives each process its own frames', async () => {
      const lines = [
        slot(7, 0),
        frame('pay'),
        slot(8, 0),
        frame('fill'),
        slot(8, 1),
        frame('shop'),
        slot(7, 1),
        frame('main'),
      ];
      const { events, gaps } = await readLog(heads + lines.join(''));
      const told = events.map(({ pid, stack }) => [pid, ...stack.map(outline)]);
      assert.deepEqual(
        [told, gaps],
        [
          [
            [7, 'pay', 'main'],
            [8, 'fill', 'shop'],
          ],
          [],
        ],
      );
    });

    it('gives no stack to last words that either process may have said', async () => {
      const words = ['Late', 'Empty'].map((type) => `terminate called after throwing an instance of '${type}'\n`);
      const log = words.join('') + heads.replaceAll('Bus error (7)', 'Aborted (6)') + slot(7, 0) + frame('pay');
      const { events } = await readLog(log);
      assert.deepEqual(
        events.map(({ type, stack }) => [type, stack.length]),
        [
          ['Late', 0],
          ['Empty', 0],
          ['SIGABRT', 1],
          ['SIGABRT', 0],
        ],
      );
    });

    it('leaves out the frames that either process may have written, unless they are alike', async () => {
      const both = (number: number) => slot(7, number) + slot(8, number);
      const log = heads + [both(0), frame('pay'), frame('pay'), both(1), frame('fill'), frame('shop')].join('');
      assert.deepEqual(await stacksOf(log), [['pay'], ['pay']]);
      assert.match((await readLog(log)).gaps.join(), /cannot be told apart/);
    });
  });

  it('ends a list of frames where two writers who kept step differ', async () => {
    const names = ['pay', 'pay', 'fill', 'shop', 'main', 'main'];
    const log = names.map((name, at) => `[${at >> 1}] ./till(${name}+0x2d) [0x561e8b26edc2]`).join('\n');
    assert.deepEqual(await stacksOf(log), [['pay']]);
  });
});
