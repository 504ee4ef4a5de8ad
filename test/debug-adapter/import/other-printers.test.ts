import assert from 'node:assert/strict';
import { outline, readLog } from '../../support/logs';

async function assertFirst(log: string, expected: (string | undefined)[]) {
  const [{ type, stack }] = (await readLog(log)).events;
  assert.deepEqual([type, ...stack.map(outline)], expected);
}

describe('printers that imitate a known one', () => {
  it("takes no address in the process for an offset in Android's library", () =>
    assertFirst('#00 pc 0x7a10203040 libtill.so\n#01 pc 0x3040 libtill.so', [
      undefined,
      'libtill.so',
      'libtill.so+0x3040',
    ]));

  it("goes by a program's own count where each of Apple's frames is number 0", () => {
    const frames = ['pay', 'main'].map((name, at) => `[ ${at}] 0   till   0x000000010000100${at} ${name} + 8`);
    return assertFirst(`Signal: Segmentation fault: 11 (11)\n${frames.join('\n')}`, ['SIGSEGV', 'pay', 'main']);
  });

  it("reads gdb's frames of templates that have lost their number sign", () =>
    assertFirst('0  0x0000000000401136 in pay () at till.cpp:3\n1  Till<int, long>::shut (this=0x1) at till.cpp:9', [
      undefined,
      'pay till.cpp:3 +',
      'Till<int, long>::shut till.cpp:9',
    ]));

  it("reads Apple's frames from rich text", () =>
    assertFirst('Thread 1 Crashed:\\\n0   till   0x100001000 pay + 8\\\n1   till   0x100001100 main + 8\\', [
      undefined,
      'pay',
      'main',
    ]));

  it('reads a piece of an .ips report that begins inside a thread, and sees no crash in it', async () => {
    const { events } = await readLog(
      '7}},"frames":[{"imageOffset":16,"symbol":"pay"},{"imageOffset":32,"symbol":"main"}]},{"id',
    );
    assert.deepEqual(
      events.map(({ kind, stack }) => [kind, ...stack.map(outline)]),
      [['snapshot', 'pay', 'main']],
    );
  });

  it('reads a piece of an .ips report that begins inside a stack', () =>
    assertFirst('x":7},{"imageOffset":16,"symbol":"pay"},{"imageOffset":32,"symbol":"main"}]},{"id', [
      undefined,
      'pay',
      'main',
    ]));

  it("takes the faulting function from the start of WinDbg's analysis", () =>
    assertFirst('FAULTING_IP: \ntill!pay+1b\n00401136 8b00  mov eax,dword ptr [eax]', [undefined, 'pay']));

  it("blames the thread in which DrKonqi's handler ran", () =>
    assertFirst(
      `Application: Till (till), signal: Segmentation fault
[Current thread is 2 (Thread 0x7f01 (LWP 9))]
Thread 2 (Thread 0x7f01 (LWP 9)):
#0  0x0000000000401100 in poll () from /lib/libc.so.6
Thread 1 (Thread 0x7f02 (LWP 8)):
[KCrash Handler]
#4  0x0000000000401136 in pay () at till.cpp:12`,
      ['SIGSEGV', 'pay till.cpp:12'],
    ));

  it('reads Crashlytics, for iOS and for Android', async () => {
    const ios = `Crashed: com.apple.main-thread
EXC_BAD_ACCESS KERN_INVALID_ADDRESS 0x0000000000000008
0  Till  0x1a20 pay() + 12 (till.cpp:12)
1  Till  0x1b20 main + 20 (till.cpp:20)`;
    await assertFirst(ios, ['EXC_BAD_ACCESS', 'pay() till.cpp:12', 'main till.cpp:20']);
    await assertFirst('#00 pc 0x1a20 libtill.so (pay() [till.cpp:12]) (BuildId: 5f)', [undefined, 'pay() till.cpp:12']);
  });

  it("keeps OBS's threads apart in a copy that lacks the one that crashed", async () => {
    const thread = (name: string) =>
      `Stack  EIP  Arg0  Address\n000000A1B2C3D4E0 00007FF6A0001B20 0000000000000000 ${name}.dll!0x7ff6a0001b20\n`;
    const { events } = await readLog(thread('pay') + thread('fill'));
    assert.deepEqual(
      events.map(({ stack }) => stack.map(outline)),
      [['pay.dll'], ['fill.dll']],
    );
  });

  it("reads OBS's report", () =>
    assertFirst(
      `Unhandled exception: c0000005
Thread 1A2C: (Crashed)
Stack            EIP              Arg0             Arg1             Arg2             Arg3             Address
000000A1B2C3D4E0 00007FF6A0001B20 0000000000000000 0000000000000000 0000000000000000 0000000000000000 till.dll!pay+0x1b`,
      ['EXCEPTION_ACCESS_VIOLATION', 'pay'],
    ));
});

describe('a frame with an odd ending', () => {
  it("has no place where Apple's reporters give an empty one", () =>
    assertFirst(
      `0  Till  0x0000000100001a20 pay() + 12 (:-1)
1  Till  0x0000000100001b20 fill() :80 (in Till)
2  Till  0x0000000100001c20 main till.cpp:20 (in Till)
3  dyld  0x0000000100001d20 start + 8`,
      [undefined, 'pay()', 'fill()', 'main till.cpp:20', 'start'],
    ));

  it('has the module and the offset that glog gives in place of a name', () =>
    assertFirst('    @     0x7f0000001a20 (/lib/libtill.so+0x1a20)\n    @     0x550000001b20 main', [
      undefined,
      '/lib/libtill.so+0x1a20',
      'main',
    ]));

  it("is read at Apple's address 0, and where its image has no name", () =>
    assertFirst(
      `Thread 0 Crashed:\n0   ???     \t000000000000000000 0 + 0\n1${' '.repeat(33)}\t0x0000000100001b20 main + 8`,
      [undefined, '0x0', 'main'],
    ));

  it("is whole where Valgrind's was wrapped between words", () =>
    assertFirst('==7==    at 0x401136: pay(int,\nbool) (till.cpp:12)', [undefined, 'pay(int, bool) till.cpp:12']));

  it('has the place that glog gives on Windows', () =>
    assertFirst('    @   00007FF6A0001B20  pay (C:\\shop\\till.cpp:12)', [undefined, 'pay C:\\shop\\till.cpp:12']));

  it("has the line that follows the file's name in backward-cpp's form", () =>
    assertFirst('#0    Source "/shop/till.cpp:12", in pay(int) [0x550000001100]', [
      undefined,
      'pay(int) /shop/till.cpp:12',
    ]));

  it('is read with an offset of letters alone, and between backticks', () =>
    assertFirst('Call stack:\n0000000140001A20 pay+A\n0000000140001B20 `main+0x1b`', [undefined, 'pay', 'main']));
});

describe('a crash with no stack', () => {
  it("does not take zsh's word on the abort for more of the message", async () => {
    const { events } = await readLog(
      "terminate called after throwing an instance of 'Late'\n  what():  closed\nzsh: abort      ./till\nAborted",
    );
    assert.deepEqual([events[0].message, events[0].notes], ['closed', []]);
  });

  it('has the frame in which gdb stopped', () =>
    assertFirst('Program received signal SIGBUS, Bus error.\n0x0000000000401136 in pay (n=1) at till.cpp:12', [
      'SIGBUS',
      'pay till.cpp:12',
    ]));

  it('has the frame in which WinDbg stopped, unless that is where a dump was written', async () => {
    const log = (site: string) =>
      `(7.8): Access violation - code c0000005 (first/second chance not available)\n${site}:`;
    await assertFirst(log('till!pay+0x1b'), ['EXCEPTION_ACCESS_VIOLATION', 'pay']);
    await assertFirst(log('ntdll!NtGetContextThread+0x14'), ['EXCEPTION_ACCESS_VIOLATION']);
  });
});

describe('a list of frames from an unknown printer', () => {
  const calls = ['pay', 'fill', 'main'];
  const listed = (line: (name: string, at: number) => string) => `Backtrace:\n${calls.map(line).join('\n')}`;
  const placed = calls.map((name, at) => `${name} till.cpp:${at + 1}`);

  const shapes: [line: Parameters<typeof listed>[0], frames: string[]][] = [
    [(name, at) => ` ${at} 0x000000000040113${at} ${name}()  till.cpp:${at + 1}`, placed],
    [(name, at) => `stack 0${at}: 0x0040113${at} (till.cpp:${at + 1}:6) [${name}]`, placed],
    [(name, at) => `  ${at}: ${name}\n        at till.cpp:${at + 1}`, placed],
    [(name, at) => `[debug] #${at} f26f88b${at} in ${name} () in plugins/till.so`, calls],
    [(name, at) => `${name}() ip = 5${at}, sp = 7ffec09fff0${at}`, calls],
    [(name, at) => `Binary file "/usr/bin/till", at ${name}+0x36c [0x52f3f${at}]`, calls],
    [(name, at) => `#${at} 0x00556b3${at} sp=0x7ffd123${at} ${name} + 0x5c`, calls],
    [(name, at) => `[<ffffffff8106b2c${at}>] ${name}+0x71/0xa0 [till]`, calls],
    [(name, at) => `[0${at}] till 0x0040113${at} ${name} + 12 (till.cpp:${at + 1})`, placed],
    [(name, at) => `/system/lib/libtill.so:30666${at} - ${name}`, calls],
    [(name, at) => `ebp=0012FB88 eip=0040113${at}   till.dll:${name}+85C6`, calls],
    [(name, at) => `${at}: till.dll+0xa03${at} (${name})`, calls],
    [(name, at) => `Till(140:141): 0x000000000040113${at}: [/bin/till] ${name} +0x5c (till.cpp:${at + 1})`, placed],
    [(name, at) => `- [\`till.cpp:${at + 1}\`](https://example.org/till.cpp): \`${name}\``, placed],
    [(name, at) => `./till(${name}+0x1b) [0x40113${at}] (till.cpp:${at + 1})`, placed],
    [(name, at) => `0x40113${at} <${name}+0x1b> at /usr/bin/till`, calls],
    [(name, at) => `  ${at}) ${name} + 30 (till.cpp:${at + 1}) (till.exe + 68806${at})`, placed],
    [(name, at) => `till 127.0.0.1:8080(${name}+0x1b)[0x40113${at}]`, calls],
    [(name, at) => `frame #${at}: ${name} + 32 (0x40113${at} in till)`, calls],
  ];
  for (const [line, frames] of shapes) {
    it(`reads ${JSON.stringify(line('pay', 0))}`, () => assertFirst(listed(line), [undefined, ...frames]));
  }

  const list = listed(shapes[0][0]);

  it('is read from the line of its heading, unless names follow', async () => {
    const line = 'Stack trace: 0x401136 0x401236 0x401336\n';
    await assertFirst(line, [undefined, '0x401136', '0x401236', '0x401336']);
    await assertFirst(line + list, [undefined, ...placed]);
  });

  it('keeps the innermost frames where they are only addresses', async () => {
    const complaint = 'No module holds this address.';
    const rows = ['Stack trace:', '0099F0C8', complaint, '00401136 (till): pay', '00401236 (till): main', ''];
    await assertFirst(rows.join('\n'), [undefined, '0x99f0c8', 'pay', 'main']);
    await assertFirst('0099f0c8()\ntill.exe!pay() Line 3\n', [undefined, '0x99f0c8', 'pay 3']);
  });

  it('takes the fault that is announced before it or after it', async () => {
    await assertFirst(`Caught signal 11\n${list}`, ['SIGSEGV', ...placed]);
    await assertFirst(`${list}\nUnhandled exception: 0xC0000005`, ['EXCEPTION_ACCESS_VIOLATION', ...placed]);
  });

  it('takes no fault from lines that disagree', () =>
    assertFirst(`Caught signal 11\nCaught signal 6\n${list}`, [undefined, ...placed]));

  it('is not found in a table of modules, or in machine code', async () => {
    const rows = (row: (at: number) => string) => [0, 1, 2, 3].map(row).join('\n');
    const modules = rows(
      (at) => `7f3a1c4${at}0000-7f3a1c4${at}f000 r-xp 00000000 08:01 131${at} /usr/lib/libtill${at}.so`,
    );
    const code = rows((at) => `0x40113${at} <+${at}>: mov    x16, x${at}`);
    for (const text of [modules, code]) await assert.rejects(readLog(text), /nor a log that can be read/);
  });
});
