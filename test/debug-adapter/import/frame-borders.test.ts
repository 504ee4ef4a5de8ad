/** Where one frame ends, and which stack and which cause it belongs to. */
import assert from 'node:assert/strict';
import { eventsOf, readLog } from '../../support/logs';

const framesOf = async (...lines: string[]) => (await eventsOf(...lines)).flatMap((event) => event.slice(1));

describe('a frame that was wrapped between words', () => {
  const name = 'Till::pay(int, Coin const&)';
  const wrapped = name.replace(' Coin', '\nCoin');

  for (const [printer, log] of Object.entries({
    macOS: (name: string) => `0   Till  0x0000000100001a20 ${name} + 8`,
    lldb: (name: string) => `frame #0: 0x0000000100001a20 till\`${name} + 8`,
    glog: (name: string) => `    @     0x550000001a20  ${name}`,
    Android: (name: string) => `#00 pc 00001a20  /data/libtill.so (${name}+8)`,
    Boost: (name: string) => ` 0# 0x0000550000001A20 in till\n 1# ${name} in till`,
    backward: (name: string) => `#0    Object "till", at 0x1a20, in ${name}`,
  })) {
    it(`is whole in a stack of ${printer}`, async () => {
      const second = printer === 'macOS' ? '1   Till  0x0000000100001b20 main + 8' : '';
      assert.ok((await framesOf(log(wrapped), second)).includes(name));
    });
  }

  it('is whole wherever a frame of macOS breaks', async () => {
    const frame = '1   Till  0x0000000100001b20 -[Till payWith:change:] + 52 (Till.m:12)';
    for (const word of ['-[', 'payWith', '+ 52', '52', '(Till.m']) {
      const frames = await framesOf('0   Till  0x0000000100001a20 pay + 8', frame.replace(` ${word}`, `\n${word}`));
      assert.deepEqual({ word, frames }, { word, frames: ['pay', '-[Till payWith:change:] Till.m:12'] });
    }
  });

  it("is whole where gdb's pager stopped inside a word", async () => {
    const pager = '---Type <return> to continue, or q <return> to quit---';
    assert.deepEqual(await framesOf(`#0  0x0000000000401136 in pay_${pager}`, 'all () at till.c:3'), [
      'pay_all till.c:3',
    ]);
  });

  it('is marked as cut if its rest never comes', async () => {
    const frames = ['    @     0x550000001a20  Till::pay(int, Co', '    @     0x550000001b20  main'];
    assert.deepEqual(await framesOf(...frames), ['Till::pay(int, Co…', 'main']);
  });
});

describe('the text around a frame', () => {
  const first = '    #0 0x401136 in pay /shop/till.cpp:3';

  for (const next of ['AddressSanitizer can not provide additional info.', '```\nThanks', '==7==ABORTING']) {
    it(`is not taken into a name that has no place: ${next.slice(0, 20)}`, async () => {
      assert.deepEqual(await framesOf(first, '    #1 0x401236 in fill', next), ['pay /shop/till.cpp:3', 'fill']);
    });
  }

  it("is no frame of gdb's where a sentence cites a number", async () => {
    const sentence = 'It is the same as in comment #1 from last week.';
    assert.deepEqual(await framesOf('#0  0x0000000000401136 in pay () at till.c:3', sentence), ['pay till.c:3']);
  });

  it('holds no last words where a debugger shows them as an argument', async () => {
    const frames = [
      '#0  0x00007ffff7a287f3 in abort () at abort.c:79',
      '#1  0x00007ffff7a2871b in __assert_fail_base (',
      '    fmt=0x7ffff7bdd130 "Assertion `%s\' failed.", line=3) at assert.c:92',
      '#2  0x0000000000401136 in pay () at till.c:3',
    ];
    assert.deepEqual(await eventsOf(...frames), [
      ['SIGABRT', 'abort abort.c:79', '__assert_fail_base assert.c:92', 'pay till.c:3'],
    ]);
  });

  it("is left out where it is a pane's edge or Markdown's bold", async () => {
    const frames = [
      '0   libc.dylib  0x0000000100001a20 **pthread_kill + 8',
      '1   Till  0x0000000100001b20 __PAY** + 8',
    ];
    assert.deepEqual(await framesOf(...frames.map((frame) => `${frame}    │`)), ['__pthread_kill', '__PAY__']);
  });

  it("is no part of the name where it is cpptrace's mark of an inlined call", async () => {
    const stack = [
      '#0 0x000055d1a3b1c2d3 in count() at till.cpp:1:5',
      '#1 (inlined)          in pay() at till.cpp:3:5',
      '#2 0x000055d1a3b1c3d3 in main at main.cpp:9:3',
    ];
    assert.deepEqual(await framesOf(...stack), ['count() till.cpp:1', 'pay() till.cpp:3 +', 'main main.cpp:9']);
  });

  it("does not lend a lambda's place to the frame", async () => {
    const name = 'each<(lambda at ../shop/till.cpp:9:5)>';
    assert.deepEqual(await framesOf(`    #0 0x401136 in ${name} shop/each.h:3:7`), [`${name} shop/each.h:3`]);
  });
});

describe('the cause of a stack', () => {
  const caught = (thread: number, signal: string) => `[node:${thread}:0:${thread}] Caught signal ${signal}`;
  const stackOf = (thread: number, name: string) => [
    `==== backtrace (tid:      ${thread}) ====`,
    ` 0 0x0000000000401136 ${name}()  ???:0`,
    ' 1 0x0000000000401236 main()  ???:0',
  ];
  const [segv, fpe] = [caught(7, '11 (Segmentation fault)'), caught(8, '8 (Floating point exception)')];
  const gdbStack = (start: number, ...names: string[]) =>
    names.map((name, at) => `#${start + at}  0x000000000040113${at} in ${name} () from /shop/libtill.so`);

  it("is that of UCX's own thread", async () => {
    assert.deepEqual(await eventsOf(segv, fpe, ...stackOf(8, 'split'), ...stackOf(7, 'pay')), [
      ['SIGFPE', 'split', 'main'],
      ['SIGSEGV', 'pay', 'main'],
    ]);
  });

  it("is not another process's signal", async () => {
    assert.deepEqual(await eventsOf(segv, ...stackOf(9, 'pay'), fpe), [[undefined, 'pay', 'main']]);
  });

  it('is not last words, if a debugger shows no abort on it', async () => {
    const words = "till: till.c:3: pay: Assertion `coins' failed.";
    assert.deepEqual(await eventsOf(words, ...gdbStack(0, 'count', 'pay', 'fill', 'main')), [
      ['SIGABRT'],
      [undefined, 'count', 'pay', 'fill', 'main'],
    ]);
  });

  it("is a sanitizer's, though the frames look like gdb's", async () => {
    const head = '==7==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000008';
    assert.deepEqual(await eventsOf(head, '  #0 0x0000000000401136 in pay() at till.cpp:3:5'), [
      ['SIGSEGV', 'pay() till.cpp:3'],
    ]);
  });

  it('is found above a long list of registers', async () => {
    const registers = Array.from({ length: 20 }, (_, at) => `R${at}: 0x${at}`);
    const stack = ['Stack trace:', '[0] till.exe+0x1136', '[1] till.exe+0x1236'];
    assert.equal(
      (await eventsOf('EXCEPTION_ACCESS_VIOLATION', ...registers, ...stack))[0][0],
      'EXCEPTION_ACCESS_VIOLATION',
    );
  });

  it('does not pass to a later piece of another stack', async () => {
    const first = [
      'Program received signal SIGSEGV, Segmentation fault.',
      ...gdbStack(0, 'pay', 'fill', 'open', 'main'),
    ];
    const whole = ['SIGSEGV', 'pay', 'fill', 'open', 'main'];
    assert.deepEqual(await eventsOf(...first, 'And then:', ...gdbStack(2, 'count', 'close', 'leave')), [
      whole,
      [undefined, 'count', 'close', 'leave'],
    ]);
    assert.deepEqual(await eventsOf(...first, 'Note these:', ...gdbStack(1, 'fill', 'open', 'main')), [whole]);
  });

  it("is a throw where only the last exception's backtrace was copied", async () => {
    const frames = ['0   libobjc.A.dylib  0x185b58528 objc_exception_throw + 56', '1   Till  0x100001b20 pay + 8'];
    const { events } = await readLog(['Last Exception Backtrace:', ...frames].join('\n'));
    assert.deepEqual(
      events.map(({ kind, outcome, stack }) => [kind, outcome, stack.length]),
      [['throw', 'unknown', 2]],
    );
  });
});

describe('a list from an unknown printer', () => {
  for (const [shape, ...lines] of [
    ['a tag of its own', '~~chk~~ # 0 pay    [till.c:3]', '~~chk~~ # 1 main   [main.c:9]'],
    ['words before the number', 'stack dump [1]  pay at till.c:3', 'stack dump [2]  main at main.c:9'],
    [
      'padded places',
      '#  0 till.exe  0x00401136 pay()[ till.c : 3 ]',
      '#  1 till.exe  0x00401236 main()[ main.c : 9 ]',
    ],
    [
      'a last line that was cut',
      '#  0 till.exe  0x00401136 pay [till.c:3]',
      '#  1 till.exe  0x00401236 main [main.c:9]',
      '#  2 KERN',
    ],
    ['quoted names', 'Backtrace:', "till.c:3 'pay'", "main.c:9 'main'"],
    [
      'columns',
      'Call trace:',
      '0x001AF504 | till (0x00401136) | pay+0x7D | till.c:3',
      '0x001AF604 | till (0x00401236) | main+0x7D | main.c:9',
    ],
    [
      'lines before files',
      'Backtrace:',
      'till.exe  0000000000401136  pay   3  till.c',
      'till.exe  0000000000401236  main   9  main.c',
    ],
  ]) {
    it(`is read with ${shape}`, async () => {
      assert.deepEqual(await framesOf(...lines), ['pay till.c:3', 'main main.c:9']);
    });
  }

  it("needs no heading if the runtime's functions are in it", async () => {
    const lines = ['raise 0x00007ffff7a42476', 'abort 0x00007ffff7a287f3', 'Till::pay till.cpp:12'];
    assert.deepEqual(await eventsOf(...lines), [['SIGABRT', 'raise', 'abort', 'Till::pay till.cpp:12']]);
    assert.deepEqual(await framesOf('till!pay', 'till!fill', 'till!main'), ['pay', 'fill', 'main']);
  });

  it('keeps the place of a frame that has only an excuse for a name', async () => {
    const lines = ['Backtrace:', '[0] pay (till.c:3)', '[1] <could not find a name>', '[2] main (main.c:9)'];
    assert.deepEqual(await framesOf(...lines), ['pay till.c:3', '', 'main main.c:9']);
  });

  it('has one frame for all the answers under a number', async () => {
    const group = (name: string, at: number) => [
      `  #${at}`,
      `    (exports: @0x40113${at}[till.exe+0x113${at}]),`,
      `    (symbols: ${name}+0x16@0x40113${at}),`,
    ];
    assert.deepEqual(await eventsOf('Stack trace:', ...['pay', 'main'].flatMap(group)), [[undefined, 'pay', 'main']]);
  });

  it('is read where a section and an offset stand for each name', async () => {
    const rows = ['00401136  0019FE10  0001:00000136 C:\\till.exe', '10001236  0019FE40  0001:00000236 C:\\shop.dll'];
    assert.deepEqual(await framesOf('Call stack:', ...rows), ['C:\\till.exe', 'C:\\shop.dll']);
  });

  it('is not made of decimal numbers', async () => {
    await assert.rejects(readLog('Stack: (\n60348496,\n61506348,\n60357211\n)'), /nor a log that can be read/);
  });
});

describe('a frame in an unusual shape', () => {
  it("stays in a sanitizer's stack if it is cut where its module begins", async () => {
    const head = '==7==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000008';
    assert.deepEqual(
      await eventsOf(head, '    #0 0x401136 in pay /shop/till.cpp:3', '    #1 0x401236 in fill(int) ('),
      [['SIGSEGV', 'pay /shop/till.cpp:3', 'fill(int)']],
    );
  });

  it("is the handler's if it has no name, and comes before glog's program counter", async () => {
    const stack = [
      '    @     0x7f0000001a20 (unknown)',
      '    @     0x550000001a20 pay()',
      '    @     0x550000001b20 main',
    ];
    assert.deepEqual(await framesOf('PC: @     0x550000001a20 pay()', ...stack), ['pay()', 'main']);
  });

  it('may be of a program with a relative path', async () => {
    const { events } = await readLog('/lib/libc.so.6(abort+0x16)[0x7f0000001a20]\nshop/till[0x401136]');
    assert.equal(events[0].stack[1].module, 'shop/till');
  });

  it('does not take in an arrow that points at it', async () => {
    assert.deepEqual(await framesOf('till.exe!pay(void) C++ <-- here (this = 0)', 'till.exe!main() C++'), [
      'pay',
      'main',
    ]);
  });

  it("may have a header with no extension in Qt Creator's column of files", async () => {
    const rows = [
      '1  Till::pay          till.cpp      3    0x7ff6c59b7fcf',
      '2  std::invoke<Till &> type_traits   1586 0x7ff6c59973b4',
    ];
    assert.deepEqual(await framesOf(...rows), ['Till::pay till.cpp:3', 'std::invoke<Till &> type_traits:1586']);
  });
});

describe('a cause that only the stacks show', () => {
  const notesOf = async (...names: string[]) => {
    const frames = ['abort', ...names, 'pay'].map((name, at) => `#${at}  0x000000000040113${at} in ${name} ()`);
    return (await readLog(frames.join('\n'))).events[0].notes.join();
  };

  it('is named for the checks of the C library', async () => {
    assert.match(await notesOf('__stack_chk_fail'), /stack protector/);
    assert.match(await notesOf('malloc_printerr'), /heap damaged/);
    assert.doesNotMatch(await notesOf(), /stack protector|heap damaged/);
  });

  it('is a crash of its own for each thread that lldb gives a fault of its own', async () => {
    const threadAt = (number: number, name: string) => [
      `thread #${number}, stop reason = EXC_BAD_ACCESS (code=1, address=0x${number}0)`,
      `frame #0: 0x0000000100001a20 till\`${name} + 8`,
    ];
    assert.deepEqual(await eventsOf(...threadAt(1, 'pay'), ...threadAt(2, 'fill')), [
      ['EXC_BAD_ACCESS', 'pay'],
      ['EXC_BAD_ACCESS', 'fill'],
    ]);
  });
});
