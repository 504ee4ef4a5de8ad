import assert from 'node:assert/strict';
import { siteOf } from '../../../debug-adapter/src/trace/own-code';
import { eventsOf, outline, readLog } from '../../support/logs';

describe('the order of a list from an unknown printer', () => {
  const doubtsOrder = async (log: string) => (await readLog(log)).gaps.some((gap) => gap.includes('upside down'));
  const listOf = (...names: string[]) =>
    `Stack trace:\n${names.map((name, at) => `${'  '.repeat(at)}[1] 0x00000040113${at}:  till    ${name}`).join('\n')}`;

  it('is turned round if it begins where the program does', async () => {
    const log = listOf('_start', 'main', 'Till::fill(int)', 'pay');
    assert.deepEqual(await eventsOf(log), [[undefined, 'pay', 'Till::fill(int)', 'main', '_start']]);
    assert.equal(await doubtsOrder(log), false);
  });

  it('is in doubt if nothing shows it', async () => {
    assert.equal(await doubtsOrder(listOf('Shop::open()', 'Till::fill(int)', 'pay')), true);
  });
});

describe('last words that a report mentions', () => {
  const words = "terminate called after throwing an instance of 'Closed'";
  const log = `${words}\n  what():  late\nAborted`;
  const messagesOf = async (text: string) => (await readLog(text)).events.map(({ message }) => message);

  for (const mention of [`# Crash: ${words}`, `It fails with ${words}`, `"${words}" is all that I get.`]) {
    it(`count once beside ${mention}`, async () => {
      assert.deepEqual(await messagesOf(`${mention}\n\n${log}`), ['late']);
      assert.deepEqual(await messagesOf(`${log}\n\n${mention}`), ['late']);
      assert.deepEqual(await eventsOf(mention), [['Closed']]);
    });
  }

  const stack = '#0  0x00007ffff7a287f3 in abort () at abort.c:79\n#1  0x0000000000401136 in pay () at till.c:3';
  const crash = ['SIGABRT', 'abort abort.c:79', 'pay till.c:3'];
  const check = "till: till.c:3: pay: Assertion `coins' failed.";

  it('count once where a title changes their quotation marks', async () => {
    assert.deepEqual(await eventsOf("# Assertion 'coins' failed", check, stack), [crash]);
  });

  it('count once where a logger echoes them, or a reply quotes them', async () => {
    assert.deepEqual(await eventsOf(check, `fatal (logger) ${check}`, stack), [crash]);
    assert.deepEqual(await eventsOf(check, stack, '', `You wrote (on Monday) ${check}`), [crash]);
  });

  it('count once where an excerpt comes before the whole log', async () => {
    assert.deepEqual(await eventsOf('```', check, '```', 'All of it:', '```', check, stack, '```'), [crash]);
  });

  it('count each time that a service prints them', async () => {
    assert.deepEqual(await eventsOf(`[10:01] ${words}`, `[10:02] ${words}`), [['Closed'], ['Closed']]);
  });

  it('are another crash if they name another type', async () => {
    assert.deepEqual(await eventsOf(`It fails with ${words.replace('Closed', 'Empty')}`, log), [['Empty'], ['Closed']]);
  });

  it('count once where the title is any line of the log', async () => {
    const line = 'A/libc: Fatal signal 6 (SIGABRT), code -6 in tid 42';
    assert.deepEqual(await eventsOf(`# ${line}`, '', `${line} (till)`), [['SIGABRT']]);
  });
});

describe('a copy that ends inside a frame', () => {
  const gdb = '#0  0x0000000000401136 in pay () at till.cpp:3\n#1  0x0000000000401236 in ';
  const glog = '    @     0x550000001a20  Till::pay()\n    @     0x550000001b20  ';
  const sanitizer = '    #0 0x401136 in pay /shop/till.cpp:3\n    #1 0x401236 in ';
  const valgrind = '==7==    at 0x401136: pay (till.cpp:3)\n==7==    by 0x401236: ';
  const apple = '0   Till 2.app  0x0000000100001a20 pay + 8\n1   Till 2.app  0x0000000100001b20 ';

  for (const [log, last] of [
    [`${gdb}Till::fi`, 'Till::fi…'],
    [`${gdb}Till::fill (coins=3, no`, 'Till::fill'],
    [`${glog}Till::fi`, 'Till::fi…'],
    [`${glog}main`, 'main'],
    [`${apple}fill(int, bo`, 'fill(int, bo…'],
    [`${apple}fi`, 'fi…'],
    [`${gdb}fi`, 'fi…'],
    [`${gdb}fill (`, 'fill'],
    [`${gdb}__libc_start_ma`, '__libc_start_ma…'],
    [`${sanitizer}fi`, 'fi…'],
    [`${sanitizer}fill(int) (/shop/ti`, 'fill(int)'],
    [`${sanitizer}fill(int) /shop/ti`, 'fill(int) /shop/ti…'],
    [`${sanitizer}fill(int) /shop/till.c`, 'fill(int) /shop/till.c…'],
    [`${sanitizer}fill(int) /shop/till.c:5 (`, 'fill(int) /shop/till.c:5'],
    [`${valgrind}Till::`, 'Till::…'],
    [`${valgrind}fill (till.c`, 'fill'],
  ]) {
    it(`ends with ${last} for ${log.split('\n')[1]}`, async () => {
      assert.deepEqual(
        (await eventsOf(log)).map((event) => event.slice(2)),
        [[last]],
      );
    });
  }

  it('is noticed in the very first frame', async () => {
    assert.deepEqual(await eventsOf('frame #0: 0x0000000100001a20 till`Till::pa'), [[undefined, 'Till::pa…']]);
  });

  it('is only suspected where the printer puts nothing after a name', async () => {
    const { events, gaps } = await readLog('    @     0x550000001a20  pay\n    @     0x550000001b20  fi');
    assert.deepEqual(events[0].stack.map(outline), ['pay', 'fi']);
    assert.match(gaps.join(), /may have been cut short/);
  });

  it('gives no frame for part of an address', async () => {
    const lldb = ['frame #0: 0x0000000100001a20 till`pay + 8', 'frame #1: 0x00000001'];
    assert.deepEqual(await eventsOf(...lldb), [[undefined, 'pay']]);
    assert.deepEqual(await eventsOf(gdb.replace('\n', '\n        coins = 3\n').slice(0, -8)), [
      [undefined, 'pay till.cpp:3'],
    ]);
  });

  it('is not suspected of a frame that the summary repeats', async () => {
    const summary = 'SUMMARY: AddressSanitizer: SEGV /shop/till.cpp:3 in pay';
    assert.deepEqual(await eventsOf(`${sanitizer}main /shop/main.cpp:9`, summary), [
      ['SIGSEGV', 'pay /shop/till.cpp:3', 'main /shop/main.cpp:9'],
    ]);
  });
});

describe('a stack that was copied from a table', () => {
  it("is read where Visual Studio's module has a column of its own", async () => {
    const rows = ['| Module | Function | Line |', '|---|---|---|', '| till.exe | Till::pay(int coins) | Line 12 |'];
    assert.deepEqual(await eventsOf(...rows, '| till.exe | main() | Line 20 |'), [
      [undefined, 'Till::pay 12', 'main 20'],
    ]);
  });

  it('is read where each cell has a line', async () => {
    const cells = ['libsystem_c.dylib', 'abort', 'Till', 'Till::pay(int)', 'Till', 'main'];
    assert.deepEqual(await eventsOf(...cells), [['SIGABRT', 'abort', 'Till::pay(int)', 'main']]);
  });

  it('is not found in a list of libraries', async () => {
    const libraries = ['libtill.so', 'libshop.so', 'libbank.so'].flatMap((name) => [name, 'loaded']);
    await assert.rejects(readLog(libraries.join('\n')), /nor a log that can be read/);
  });
});

describe('a cause that only the frames give', () => {
  it('is a damaged heap where Windows reports one', async () => {
    const frames = ['ntdll.dll!RtlpLogHeapFailure()', 'ntdll.dll!RtlFreeHeap()', 'till.exe!pay() Line 3'];
    assert.equal((await eventsOf(...frames))[0][0], 'STATUS_HEAP_CORRUPTION');
  });

  it('is an abort where the handler interrupted one, whatever signal was named before', async () => {
    const frames = [
      'till(report',
      'linux-vdso.so.1(__kernel_rt_sigreturn',
      'libc.so.6(raise',
      'libc.so.6(abort',
      'till(pay',
    ];
    const lines = frames.map((frame, at) => `Trace: /lib/${frame}+0x1c) [0x40113${at}]`);
    const [[type, ...stack]] = await eventsOf('Caught signal 11', ...lines, 'Trace: [0x7f0000401136]');
    assert.deepEqual([type, ...stack.slice(-2)], ['SIGABRT', 'pay', '0x7f0000401136']);
  });
});

describe('a failed check', () => {
  it("is placed at the caller of glog's functions", async () => {
    const names = ['google::LogMessage::Fail()', 'google::LogMessageFatal::~LogMessageFatal()', 'Till::pay()'];
    const frames = names.map((name, at) => `    @     0x55000000113${at}  ${name}\n`).join('');
    const { events } = await readLog(`F0301 10:00:01.250000  6434 till.cpp:12] Check failed: open\n${frames}`);
    assert.equal(siteOf(events[0]).function, 'Till::pay()');
  });

  it("is read in Visual C++'s words", async () => {
    const words = 'Assertion failed: coins > 0, file till.cpp, line 12';
    assert.equal((await readLog(words)).events[0].message, words);
  });
});

describe('a log as a program wrote it', () => {
  it('may have a NUL at the end of a line', async () => {
    assert.deepEqual(await eventsOf('libc++abi: terminating with uncaught exception of type Closed\0', ''), [
      ['Closed'],
    ]);
  });

  it('may be empty, and is refused as such', () => assert.rejects(readLog(''), /crash.log is empty$/));
});

describe("UCX's stack", () => {
  it("is kept when another printer's follows", async () => {
    const events = await eventsOf(
      '[node:7:0:7] Caught signal 11 (Segmentation fault: address not mapped to object at address (nil))',
      '==== backtrace (tid:      7) ====',
      ' 0 0x0000000000042520 __sigaction()  ???:0',
      ' 1 0x0000000000401136 pay()  /shop/till.cpp:12',
      ' 2 0x0000000000401236 main()  ???:0',
      '=================================',
      '[node:00007] *** Process received signal ***',
      '[node:00007] Signal: Segmentation fault (11)',
      '[node:00007] [ 0] ./till(pay+0x16)[0x401136]',
    );
    assert.deepEqual(events[0], ['SIGSEGV', 'pay /shop/till.cpp:12', 'main']);
  });
});

describe('odd frames', () => {
  it("stay on glog's stack if it could not read the counter", async () => {
    const frames = ['0x401130 pay()', '0x401150 main', '0x0 (unknown)'].map((frame) => `    @ ${frame}`);
    const [[, ...stack]] = await eventsOf(
      'PC: @ 0x0 (unknown)',
      '*** SIGSEGV (@0x8) received by PID 7; ***',
      ...frames,
    );
    assert.deepEqual(stack.slice(0, 2), ['pay()', 'main']);
  });

  it('lose the tag of a build, and the mark of an unknown line', async () => {
    const stackOf = async (...lines) => (await readLog(lines.join('\n'))).events[0].stack;
    const [tagged] = await stackOf('#00 pc 0000000000001130 /data/libtill.so (pay+32) [arm64-v8a::0123456789abcdef]');
    assert.deepEqual([tagged.function, tagged.module], ['pay', '/data/libtill.so']);
    const [lineless] = await stackOf(
      '==7==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000008',
      '    #0 0x401130 in Till::pay() till.cc:? (till+0x1130)',
    );
    assert.deepEqual([lineless.function, lineless.file, lineless.line], ['Till::pay()', 'till.cc', undefined]);
  });

  it("show a throw in FreeBSD's runtime, but not in a function of the program with the same name", async () => {
    const kindFor = async (file) => {
      const frames = [
        'abort () at /usr/src/lib/libc/stdlib/abort.c:64',
        `report_failure () at ${file}:7`,
        'pay () at till.cc:3',
      ];
      return (await readLog(frames.map((frame, at) => `#${at}  0x0000000000401130 in ${frame}`).join('\n'))).events[0]
        .kind;
    };
    assert.equal(await kindFor('/usr/src/contrib/libcxxrt/exception.cc'), 'throw');
    assert.notEqual(await kindFor('till.cc'), 'throw');
  });

  it('are told apart if two threads printed them at once', async () => {
    const frames = { pay: 2, count: 5, fill: 1, sweep: 4, lock: 0 };
    const lines = Object.entries(frames).map(([name, at]) => `#${at}    Object "till", at 0x401130, in ${name}`);
    assert.deepEqual(await eventsOf('Stack trace (most recent call last):', ...lines), [
      [undefined, 'lock', 'fill', 'pay'],
      [undefined, 'sweep', 'count'],
    ]);
  });
});

describe('a fault that WinDbg is told to go on from', () => {
  it('counts once, however often it comes back', async () => {
    const stop = ['Access violation - code c0000005 (!!! second chance !!!)', 'till!pay+0x1b:', '0:000> g'];
    assert.deepEqual(await eventsOf(...stop, ...stop, ...stop), [['EXCEPTION_ACCESS_VIOLATION', 'pay']]);
  });
});

describe("the brackets after a name in an unknown printer's list", () => {
  it('are kept only where they are part of the name', async () => {
    const list = ['Backtrace:', 'operator() at till.cpp:3', 'main() at main.cpp:9'];
    assert.deepEqual(await eventsOf(...list), [[undefined, 'operator() till.cpp:3', 'main main.cpp:9']]);
  });
});

describe('a cause that a title or a sentence names', () => {
  const report = ['==7== Invalid read of size 1', '==7==    at 0x401136: pay (till.c:3)'];
  const mentions = ['# Invalid read of size 1 (after closing)', 'Valgrind says "Invalid read of size 1" at noon.'];

  it('is no event of its own before or after the report', async () => {
    assert.deepEqual(await eventsOf(...mentions, ...report), [['invalid-read', 'pay till.c:3']]);
    assert.deepEqual(await eventsOf(...report, '', mentions[1]), [['invalid-read', 'pay till.c:3']]);
    assert.deepEqual((await readLog([...mentions, ...report].join('\n'))).gaps, []);
  });
});

describe('an address that is not what it seems', () => {
  it('is an offset in a module if it is too far for a function', async () => {
    const list = ['Call stack:', 'till_x64+0x19790', 'till_x64+0x2a11', 'pay+0x1c', 'main+0x9'];
    const [{ stack }] = (await readLog(list.join('\n'))).events;
    assert.deepEqual(
      stack.map((frame) => frame.function ?? [frame.module, frame.offset]),
      [['till_x64', 0x19790], ['till_x64', 0x2a11], 'pay', 'main'],
    );
  });

  it('is no null pointer where the kernel of an old Android gives none', async () => {
    const { events } = await readLog('Fatal signal 11 (SIGSEGV) at 0x00000000 (code=128), thread 42 (till)');
    assert.equal(events[0].cause, 'wild-pointer');
  });

  it("is no frame of the handler's where that prints the interrupted one first", async () => {
    const sites = [
      './till(pay+0x1c)',
      './till(on_segv+0x14)',
      '/lib/libc.so.6(+0x38d60)',
      './till(pay+0x1c)',
      './till(main+0x9)',
    ];
    const [{ stack, related }] = (await readLog(sites.map((site) => `${site}[0x7f2c8f6e90ac]`).join('\n'))).events;
    assert.deepEqual([stack.map(outline), outline(related[0].stack[0])], [['pay', 'main'], 'on_segv']);
  });
});

describe('a frame in an unusual shape', () => {
  it('keeps its name where a service adds the architecture', async () => {
    assert.deepEqual(await eventsOf('#00 pc 00012b39 /data/libtill.so (Till::pay()+212) [armeabi-v7a]'), [
      [undefined, 'Till::pay()'],
    ]);
  });

  const stop = 'Program received signal SIGSEGV, Segmentation fault.';
  const main = '#1  0x0000000000401190 in main () at till.c:9';

  it('is read although other output runs into its number', async () => {
    assert.deepEqual(await eventsOf(`${stop}\ntotal=0#0  0x0000000000401136 in pay () at till.c:3\n${main}`), [
      ['SIGSEGV', 'pay till.c:3', 'main till.c:9'],
    ]);
  });

  it('has all of a line number that was wrapped, and none of a line of source', async () => {
    const siteWith = async (next: string) =>
      (await eventsOf(`${stop}\n#0  pay () at till.c:37\n${next}\n${main}`))[0][1];
    assert.deepEqual([await siteWith('66'), await siteWith('37')], ['pay till.c:3766', 'pay till.c:37']);
  });

  it("is read from Visual Studio's window in another language", async () => {
    const rows = ['>\ttill.exe!pay(int coins)Строка 3\tC++', ' \t[Внешний код]\t', ' \tshop.plug!open()Строка 7\tC++'];
    const [{ stack }] = (await readLog(rows.join('\n'))).events;
    assert.deepEqual(
      stack.map((frame) => [frame.function ?? frame.module, frame.line]),
      [
        ['pay', 3],
        ['[External Code]', undefined],
        ['open', 7],
      ],
    );
  });

  it("is read where mail has wrapped Valgrind's line after the address", async () => {
    const lines = [
      '==7== Invalid read of size 4',
      '==7==    at 0x2F1A7: pay (till.c:3)',
      '==7==    by 0x310FB:',
      'Till::fill(int) (till.c:8)',
    ];
    assert.deepEqual(await eventsOf(lines.join('\n')), [['invalid-read', 'pay till.c:3', 'Till::fill(int) till.c:8']]);
  });

  it('has only a module where nothing follows its mark', async () => {
    const rows = [
      'Access violation',
      '00007FFE106411F9 till!',
      '00000036CA0927C8 <unknown>!',
      '00007FFE0BCA3753 shop!',
      '00007FFE0BCA3799 shop!',
    ];
    const [{ stack }] = (await readLog(rows.join('\n'))).events;
    assert.deepEqual(
      stack.map((frame) => frame.module),
      ['till', undefined, 'shop', 'shop'],
    );
  });

  it('is not found in the number of a closure', async () => {
    const { events } = await readLog(
      'Received signal 11\n0x55f9abdef6b9, closure #1 (Int32) -> () in install(signals: Int32) -> () at /src/Till.swift:80',
    );
    assert.deepEqual(
      events.flatMap(({ stack }) => stack),
      [],
    );
  });

  it("is not counted again where a minidump's title quotes it, and stays a guess where the copy ends", async () => {
    const lines = [
      'Crash reason:  SIGABRT ::  0  libc.so.6 + 0x35267 ::',
      'Crash reason:  SIGABRT',
      'Thread 0 (crashed)',
      ' 0  libc.so.6 + 0x35267',
      '    Found by: given as instruction pointer in context',
      ' 1  till!pay + 0x59',
      '    Found by: stack scanning',
      ' 2  till!main + 0x6e',
    ];
    const { events } = await readLog(lines.join('\n'));
    assert.deepEqual(
      events.map(({ stack }) => stack.map((frame) => frame.guessed)),
      [[undefined, true, true]],
    );
  });
});

describe('the details of a cause', () => {
  it("include the pointer that Visual Studio's pop-up names, on its line or the next", async () => {
    for (const space of [' ', '\n']) {
      const [event] = (await readLog(`Exception thrown: read access violation.${space}order was nullptr.\n`)).events;
      assert.deepEqual([event.cause, event.message], ['null-pointer', 'read access violation: order was nullptr']);
    }
  });

  it('are kept where the frames of ThreadSanitizer have lost their "#"', async () => {
    const events = await eventsOf(
      'WARNING: ThreadSanitizer: data race (pid=7)',
      '  Write of size 4 at 0x7b0400000010 by thread T1:',
      '    0 memset <null> (till+0x11a2)',
      '    1 Till::pay(int) /src/till.cpp:12:3 (till+0x12b4)',
      '',
    );
    assert.deepEqual(events, [['data-race', 'memset', 'Till::pay(int) /src/till.cpp:12']]);
  });

  it("include the frame in the heading of an old lldb's thread", async () => {
    const heading = '* thread #1: tid = 0x101, 0x0000000100001050 till`pay + 80, stop reason = EXC_BAD_ACCESS (code=1)';
    assert.deepEqual(await eventsOf(heading, ''), [['EXC_BAD_ACCESS', 'pay']]);
  });
});

describe('what is left of a frame', () => {
  const stop = 'Program received signal SIGSEGV, Segmentation fault.';

  it('is joined to the rest of its path', async () => {
    const events = await eventsOf(
      stop,
      '#0  0x00007f0000001000 in ?? () from /opt/lib/libco',
      'ins.so.2',
      '#1  0x0000000000401136 in main ()',
      '',
    );
    assert.deepEqual(events, [['SIGSEGV', '/opt/lib/libcoins.so.2', 'main']]);
  });

  it('is joined to the rest of its extension', async () => {
    const frames = [
      '    #0 pay(int) /src/till.cp',
      'p:12:3 (till+0x12b4)',
      '    #1 main /src/main.cpp:4:1 (till+0x13c0)',
    ];
    const events = await eventsOf('WARNING: ThreadSanitizer: data race (pid=7)', ...frames, '');
    assert.deepEqual(events, [['data-race', 'pay(int) /src/till.cpp:12', 'main /src/main.cpp:4']]);
  });

  it('is no stack in a title', async () => {
    const events = await eventsOf(
      '# till.exe!pay+0x14',
      '',
      '(1a0.2b0): Access violation - code c0000005 (first chance)',
      '',
    );
    assert.deepEqual(events, [['EXCEPTION_ACCESS_VIOLATION']]);
  });

  it('is left out where an .ips report ends among its digits', async () => {
    const frames = '{"imageOffset":4096,"symbol":"pay","imageIndex":0},{"imageOffset":1';
    assert.deepEqual(await eventsOf(`"threads" : [{"id":7,"triggered":true,"frames":[${frames}`), [[undefined, 'pay']]);
  });
});

describe('a report in a less usual form', () => {
  const stop = 'Program received signal SIGSEGV, Segmentation fault.';

  it("gives the kind and the frame in a sanitizer's summary, if its head is lost", async () => {
    const summary = 'SUMMARY: ThreadSanitizer: data race /src/till.cpp:12 in Till::pay(int)';
    assert.deepEqual(await eventsOf(summary, ''), [['data-race', 'Till::pay(int) /src/till.cpp:12']]);
  });

  it('begins with the frame of the stop, if a person has walked up from it', async () => {
    const walk = [
      '0x0000000000401136 in pay (n=1) at till.c:3',
      '(gdb) up',
      '#1  0x0000000000401150 in main () at till.c:9',
    ];
    assert.deepEqual(await eventsOf(stop, ...walk, ''), [['SIGSEGV', 'pay till.c:3', 'main till.c:9']]);
  });

  it("is read after ndk-stack, and beside a person's arrow", async () => {
    const events = await eventsOf(
      'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0',
      'Stack frame #00 pc 00001710  /data/libtill.so: Routine pay(int) at /src/till.cpp:12',
      'Stack frame #01 pc 00001820  /data/libtill.so: Unable to locate routine information for address 1820',
      '#02 pc 00001000  base.apk   <- ours',
      '',
    );
    assert.deepEqual(events, [['SIGSEGV', 'pay(int) /src/till.cpp:12', '/data/libtill.so+0x1820', 'base.apk+0x1000']]);
  });

  it("is a failed assertion in any language, but a linker's warning is not", async () => {
    const [event] = (await readLog('till: till.cpp:12: void pay(int): Zusicherung »coins > 0« nicht erfüllt.\n'))
      .events;
    assert.deepEqual([event.type, event.message], ['SIGABRT', 'Zusicherung »coins > 0« nicht erfüllt.']);
    await assert.rejects(
      readLog("ld: till.c:12: warning: the use of `tmpnam' is dangerous\n"),
      /not a Landingpad trace/,
    );
  });

  it("sets the trampoline apart where a handler imitates gdb with glibc's lines", async () => {
    const frames = ['#0  /lib/libc.so.6(+0x42520) [0x7f0000042520]', '#1  ./till(pay+0x1b) [0x40101b]'];
    assert.deepEqual(await eventsOf(stop, ...frames, ''), [['SIGSEGV', 'pay']]);
  });

  it('keeps a list of addresses that follows the stack of another printer', async () => {
    const first = ['Caught signal 11', './till(pay+0x1b)[0x40101b]', '/lib/libc.so.6(clone+0x3f)[0x7f000001003f]'];
    const second = ['Received signal 6', ...[0, 1, 2].map((at) => `#${at} 0x7f000002000${at} <unknown>`)];
    const [, abort] = await eventsOf(...first, ...second, '');
    assert.deepEqual(abort, ['SIGABRT', '0x7f0000020000', '0x7f0000020001', '0x7f0000020002']);
  });
});

describe('a fault in a deep stack', () => {
  const notesAfter = async (...names: string[]) => {
    const frames = names.map((name, at) => `#${at}  0x0000000000401136 in ${name} () at till.c:3\n`);
    return (
      await readLog(`Program received signal SIGSEGV, Segmentation fault.\n${frames.join('')}`)
    ).events[0].notes.join();
  };

  it('is put down to recursion if the stack is very deep, or is cut off in it', async () => {
    assert.match(await notesAfter(...Array(300).fill('count'), 'main'), /count is on the stack over and over/);
    assert.match(await notesAfter(...Array(20).fill('count')), /endless recursion/);
    assert.doesNotMatch(await notesAfter(...Array(20).fill('count'), 'main'), /recursion/);
  });
});

describe('what only looks like a part of a crash', () => {
  it('is not a frame, in the heading of a queue with an address', async () => {
    const heading = 'Thread 2 Crashed:: Dispatch queue: TillQueue 0x600000001000 (QOS: UTILITY)';
    assert.deepEqual(await eventsOf(heading, '0   till   0x0000000100001000 pay + 10', ''), [[undefined, 'pay']]);
  });

  it("is not the site of a title's signal, at a breakpoint", async () => {
    const title = ['# Segmentation fault on exit', ''];
    const lldb = ['* thread #1, stop reason = breakpoint 1.1', '  frame #0: 0x0000000100001000 till`main at till.c:9'];
    const gdb = ['Breakpoint 1, main () at till.c:9', '#0  main () at till.c:9'];
    for (const stop of [lldb, gdb])
      assert.deepEqual(await eventsOf(...title, ...stop, ''), [[undefined, 'main till.c:9']]);
  });

  it("is not a frame's place, lines after the stack", async () => {
    const check = [
      '*** Check failure stack trace: ***',
      '    @     0x550000001000',
      'Aborted',
      'It is fixed.',
      'till.cc:12',
    ];
    assert.deepEqual(await eventsOf(...check, ''), [['SIGABRT', '0x550000001000']]);
  });

  it('is not a bad access, in a thread that was waiting', async () => {
    const stack = ['./till(+0x1a2b)', '/lib/libc.so.6(+0x42520)', '/lib/libc.so.6(__poll+0x4f)', './till(main+0x1b)'];
    const { events } = await readLog(`Caught signal 11\n${stack.map((site) => `${site}[0x7f0000001000]\n`).join('')}`);
    assert.match(events[0].notes.join(), /^This thread was waiting/);
  });

  it("is not of the type, where a person's sentence goes on", async () => {
    const quoted = 'I get "libc++abi: terminating with uncaught exception of type till::Closed".';
    assert.deepEqual(await eventsOf(quoted, ''), [['till::Closed']]);
  });

  it("is not another moment, where Visual Studio hides the system's frames", async () => {
    const message =
      'Exception thrown at 0x00007FF800001000 (ntdll.dll) in till.exe: 0xC0000005: Access violation writing location 0x00000008.';
    const events = await eventsOf(message, '>\ttill.exe!pay(int coins) Line 3\tC++', '');
    assert.deepEqual(events, [['EXCEPTION_ACCESS_VIOLATION', 'pay 3']]);
  });
});
