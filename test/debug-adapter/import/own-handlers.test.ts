import assert from 'node:assert/strict';
import { eventsOf, outline, readLog } from '../../support/logs';

async function only(log: string) {
  const { events } = await readLog(log);
  assert.equal(events.length, 1);
  const [event] = events;
  const handler = event.related?.flatMap(({ stack }) => stack.map(outline));
  return { ...event, frames: event.stack.map(outline), handler };
}

const glibcLines = (...sites: string[]) => sites.map((site) => `${site}[0x7f0000001000]`).join('\n');
const winDbgLines = (...sites: string[]) => ` # Call Site\n${sites.map((site, at) => `0${at} ${site}`).join('\n')}`;

describe("a program's own crash handler", () => {
  it('is set apart where the trampoline has no name', async () => {
    const stack = glibcLines('./till(+0x1a2b)', '/lib/libc.so.6(+0x42520)', './till(pay+0x1b)');
    const { type, frames, handler } = await only(`Signal received: 11\n${stack}`);
    assert.deepEqual([type, frames, handler], ['SIGSEGV', ['pay'], ['./till+0x1a2b', '/lib/libc.so.6+0x42520']]);
  });

  it('is set apart where it gives the address of the instruction that faulted', async () => {
    const modules = ['till.exe', 'KERNELBASE.dll', 'ntdll.dll', 'coins.dll', 'till.exe'];
    const stack = modules.map((module, at) => `#${at} 0x00007FF60000100${at} ${module}`).join('\n');
    const report = (counter: string) =>
      only(`Exception: 0xC0000005\n${counter}\nREAD at 0x00000008\nStack trace:\n${stack}\n\n`);
    for (const counter of ['Address : 0x00007FF600001003', 'RBP=0000001000002000 RIP=00007FF600001003']) {
      const { frames, address } = await report(counter);
      assert.deepEqual([frames, address], [['coins.dll', 'till.exe'], '0x8']);
    }
    assert.deepEqual((await report('Return address: 0x00007FF600001003')).frames, modules);
  });

  it('is set apart with no word of a signal, but a function that glibc calls back is not', async () => {
    const framesWith = async (...library: string[]) =>
      (await only(glibcLines('./till(order+0x2b)', ...library, './till(pay+0x1b)'))).frames;
    assert.deepEqual(await framesWith('/lib/libc.so.6(+0x42520)'), ['pay']);
    assert.equal((await framesWith('/lib/libc.so.6(+0x42520)', '/lib/libc.so.6(qsort_r+0x9c)'))[0], 'order');
    assert.equal((await framesWith('/lib/libc.so.6(+0x42527)'))[0], 'order');
  });

  it("is set apart with the unnamed trampoline below Abseil's", async () => {
    const { frames } = await only(`*** SIGSEGV received at time=1700000000 on cpu 1 ***
PC: @     0xaaaae0001000  (unknown)  pay()
    @     0xaaaae0002000         64  absl::AbslFailureSignalHandler()
    @     0xffff90003000        128  (unknown)
    @     0xaaaae0004000         32  main
`);
    assert.deepEqual(frames, ['pay()', 'main']);
  });

  it('names the signal by its argument, if that is a fault', async () => {
    const handling = (signal: number) =>
      only(
        `#0  0x0000000000401200 in report (signum=${signal}) at till.c:9\n#1  <signal handler called>\n#2  pay (n=1) at till.c:3\n`,
      );
    const [fault, timer] = [await handling(7), await handling(14)];
    assert.deepEqual([fault.type, fault.frames, timer.kind], ['SIGBUS', ['pay till.c:3'], 'snapshot']);
  });

  it('is set apart where it has no name, and raised the signal again', async () => {
    const stack = ['0x00007f0000001000 in raise ()', '0x0000000000401000 in ?? ()', '<signal handler called>'];
    const lines = [...stack, '0x0000000000401136 in pay ()'].map((frame, at) => `#${at}  ${frame}\n`);
    const { frames } = await only(`Program terminated with signal SIGSEGV, Segmentation fault.\n${lines.join('')}`);
    assert.deepEqual(frames, ['pay']);
  });

  it("is set apart where the trampoline is the kernel's", async () => {
    const stack = glibcLines('./till(report+0x2b)', 'linux-gate.so.1(__kernel_sigreturn+0x0)', './till(pay+0x1b)');
    assert.deepEqual((await only(stack)).frames, ['pay']);
  });

  it("leaves no trampoline on top of Open MPI's stack", async () => {
    const lines = ['/lib/libc.so.6(+0x42520)', './till(pay+0x1b)'].map(
      (site, at) => `[node:7] [ ${at}] ${glibcLines(site)}`,
    );
    assert.deepEqual((await only(`[node:7] Signal: Segmentation fault (11)\n${lines.join('\n')}`)).frames, ['pay']);
  });

  it('is set apart where the stack begins with the trampoline, but not where the C library faulted', async () => {
    const under = (top: string) => only(`Caught signal 11\n${glibcLines(top, './till(pay+0x1b)', './till(main+0x9)')}`);
    assert.deepEqual((await under('/lib/libc.so.6(+0x42520)')).frames, ['pay', 'main']);
    assert.deepEqual((await under('/lib/libc.so.6(+0x1a07cd)')).frames, ['/lib/libc.so.6+0x1a07cd', 'pay', 'main']);
  });

  it('is set apart by its name where no trampoline shows', async () => {
    const names = ['printStackTrace()', 'onSignal(int, siginfo_t*, void*)', '??', 'Till::pay()', 'main'];
    const list = names.map((name, at) => `[${at}] ${name} at till.cpp:${at + 1}`.replace(/\?\? at.*/, '?? at ??:0'));
    assert.deepEqual((await only(`Caught signal 11\n${list.join('\n')}\n`)).frames, [
      'Till::pay() till.cpp:4',
      'main till.cpp:5',
    ]);
  });

  it('is set apart above the frame that it gave as the program counter', async () => {
    const [counter, rest] = [glibcLines('./till(pay+0x1b)'), glibcLines('./till(report+0x5)', './till(pay+0x1b)')];
    assert.deepEqual((await only(`Caught signal 11\nEIP:\n${counter}\n\nBacktrace:\n${rest}`)).frames, ['pay']);
  });

  it('is suspected where the first frames have no names', async () => {
    const { notes } = await only('Caught signal 11\nBacktrace:\n#0 0x401136\n#1 0x7f0000001020\n#2 0x401336\n');
    assert.match(notes.join(), /may be that handler's own/);
  });

  it('is said to be all that there is, if the copy ends with the trampoline', async () => {
    const { notes } = await only(`Caught signal 11\n${glibcLines('./till(on_segv+0x14)', '/lib/libc.so.6(+0x42520)')}`);
    assert.match(notes.join(), /These are the frames of a handler/);
  });

  it('shows that the program gave up, if a function that is named so printed the stack', async () => {
    assert.equal((await only(' 1: 0xe4e5c0 shop::Abort() [till]\n 2: 0xe25a1a shop::pay() [till]\n')).type, 'abort');
  });

  it('makes no stack of the mixed lines of two processes', async () => {
    const lines = [
      './till(pay+0x1b)[0x40101b]',
      '/lib/libc.so.6(+0x20)[0x7f0000001020]',
      '/lib/libc.so.6(+0x20)[0x7f1100001020]',
    ];
    assert.deepEqual((await only(lines.join('\n'))).frames, ['pay']);
  });

  it('is set apart where the trampoline has the name of its neighbour', async () => {
    const stack = glibcLines('./till(report+0x2b)', '/lib/libpthread.so.0(funlockfile+0x50)', './till(pay+0x1b)');
    assert.deepEqual((await only(`Caught SIGSEGV\n${stack}`)).frames, ['pay']);
  });

  it("is set apart in the system's report of its abort", async () => {
    const frames = [
      'abort (libc.so.6 + 0x244c3)',
      'onSignalHandler (till + 0x1a2b)',
      'n/a (libc.so.6 + 0x3cae0)',
      'pay (till + 0x1b2b)',
    ];
    const stack = frames.map((frame, at) => `#${at}  0x00007f0000001000 ${frame}`).join('\n');
    const log = `Process 7 (till) of user 1000 dumped core.\nStack trace of thread 7:\n${stack}`;
    assert.deepEqual((await only(log)).frames, ['pay']);
  });

  it('has one stack, though a line of it is damaged', async () => {
    const lines = [
      'pay()+0x1b [0x5500000011   00]',
      'fill() ! 0x1! !',
      'shop()+0x1b [0x550000001200]',
      'main()+0x1b [0x550000001300]',
    ];
    const { frames } = await only(`Stack trace:\n${lines.map((line) => `till : ${line}`).join('\n')}`);
    assert.deepEqual(frames, ['pay', '', 'shop', 'main']);
  });

  it("is not seen above glibc's call of main", async () => {
    const start = ['/lib/libc.so.6(+0x29d90)', '/lib/libc.so.6(__libc_start_main+0x80)', './till(+0x1105)'];
    const { frames, handler } = await only(`Caught signal 11\n${glibcLines('./till(pay+0x1b)', ...start)}`);
    assert.deepEqual([frames[0], handler], ['pay', undefined]);
  });

  it('is not seen in a callback from the C library', async () => {
    const stack = glibcLines('./till(compare+0x2b)', '/lib/libc.so.6(+0x4252c)', './till(sortPrices+0x1b)');
    assert.deepEqual((await only(`Caught SIGSEGV\n${stack}`)).frames[0], 'compare');
  });

  it('shows a fault by its name alone, as the handler of a timer does not', async () => {
    const under = (name: string) =>
      only(glibcLines(`./till(${name}+0x2b)`, '/lib/libc.so.6(+0x42520)', './till(pay+0x1b)'));
    const [crash, timer] = [await under('onCrash'), await under('alarm_signal_handler')];
    assert.deepEqual([crash.kind, crash.frames, timer.kind, timer.frames], ['fault', ['pay'], 'snapshot', ['pay']]);
  });

  it('gives its words on a failed check, and the signal if the shell names one', async () => {
    const log = `Assertion (total > 0) failed\n 0# pay() in ./till\n 1# main in ./till`;
    const told = async (text: string) => {
      const { type, message, outcome } = await only(text);
      return [type, message, outcome];
    };
    assert.deepEqual(await told(log), ['failed-check', 'Assertion (total > 0) failed', 'unknown']);
    assert.deepEqual(await told(`${log}\nAborted (core dumped)`), ['SIGABRT', 'Assertion (total > 0) failed', 'ended']);
  });

  it('gives its signal once, though it printed no stack', async () => {
    const { type, address, frames } = await only('Caught signal 11 [address=0x18]\nsaving\nReceived signal 11');
    assert.deepEqual([type, address, frames], ['SIGSEGV', '0x18', []]);
  });

  it('says why a thread crashed, if the report does not', async () => {
    const { type } = await only('Type: EXCEPTION_STACK_OVERFLOW\nThread 3 (crashed)\n 0  till.exe + 0x1b');
    assert.equal(type, 'EXCEPTION_STACK_OVERFLOW');
  });

  it('has no address for a signal that it raised again', async () => {
    const fields = ['Signal: Segmentation fault (11)', 'Signal code:  (-6)', 'Failing at address: 0x3e800000007'];
    const logs = [
      fields.join('\n'),
      fields.map((field) => `[node:7] ${field}`).join('\n'),
      'signal 11 (SIGSEGV), code -6 (SI_TKILL), fault addr 0x7',
    ];
    for (const log of logs) {
      const { type, address, cause } = await only(log);
      assert.deepEqual([type, address, cause], ['SIGSEGV', undefined, undefined]);
    }
  });
});

describe('a signal whose name misleads', () => {
  it('is no division if its code is that of floating point', async () => {
    const { cause } = await only('[node:7] Signal: Floating point exception (8)\n[node:7] Signal code:  (7)');
    assert.equal(cause, 'floating-point');
  });

  it('is no call of abort if the thread was waiting', async () => {
    const { notes } = await only('Program received signal SIGABRT, Aborted.\n#0  0x00007f0000001000 in poll ()');
    assert.match(notes.join(), /^This thread was waiting/);
  });
});

describe("the runtime's frames", () => {
  it("show a fault under Windows's own report of it", async () => {
    const report = ['ntdll!NtWaitForSingleObject', 'KERNELBASE!UnhandledExceptionFilter'];
    const { kind, frames } = await only(winDbgLines(...report, 'ntdll!KiUserExceptionDispatch', 'till!pay'));
    assert.deepEqual([kind, frames], ['fault', ['pay']]);
  });

  it('are not seen where a personality routine only lends its name to the code after it', async () => {
    const [own, lent] = ['./till(pay+0x1b)', './till(__gxx_personality_v0+0x219)'];
    for (const stack of [
      [own, lent],
      [own, '/lib/libc.so.6(__libc_start_main+0xf4)', lent],
    ]) {
      const { kind, notes } = await only(glibcLines(...stack));
      assert.deepEqual([kind, notes ?? []], ['snapshot', []]);
    }
  });

  it('are known with an underscore too few', async () => {
    const log = winDbgLines('ucrtbase!abort', 'ucrtbase!terminate', 'VCRUNTIME140!_CxxFrameHandler3', 'till!pay');
    assert.equal((await only(log)).outcome, 'terminated');
  });

  it("show an exception that left a thread's function under an old libstdc++", async () => {
    const names = ['abort', 'std::terminate()', 'execute_native_thread_routine'];
    const { kind, outcome } = await only(
      names.map((name, at) => `#${at}  0x0000000000401136 in ${name} ()`).join('\n'),
    );
    assert.deepEqual([kind, outcome], ['throw', 'uncaught']);
  });
});

describe('a part of a report', () => {
  it('is no second crash if a title quotes it', async () => {
    const reason = 'Crash reason:  SIGSEGV';
    const log = `${reason} in till\n\n${reason}\nCrash address: 0x8\nThread 0 (crashed)\n 0  till + 0x1b`;
    assert.deepEqual((await only(log)).frames, ['till+0x1b']);
  });

  it("gives glog's check without the start of its line", async () => {
    const { message } = await only('till.cpp:12] Check failed: open\n*** Check failure stack trace: ***');
    assert.equal(message, 'till.cpp:12: Check failed: open');
  });

  it("gives the type in Visual Studio's message, in any language", async () => {
    const log =
      'Ausnahme bei 0x00007FF6A0001B20 in till.exe: Microsoft C++-Ausnahme: shop::Late bei 0x000000A1B2C3D4E0.';
    assert.equal((await only(log)).type, 'shop::Late');
  });

  it("takes the frames of a scan by WinDbg's DumpStack for guesses", async () => {
    const log = '0012ff70 00401020 till!pay+0x1b\n0012ff88 00401120 till!main+0x20, calling till!fill';
    assert.deepEqual((await only(log)).frames, ['pay', '~main']);
  });
});

describe("a handler's list in a layout of its own", () => {
  it('has its names and its signal, although it pads its columns and the shell tells of an abort', async () => {
    const lines = [
      '[till] caught signal (SIGFPE)',
      '#0  0x555957f8a63f      in  share() at src/till.c:82',
      '#1  0x555957f87e64      in  pay() at src/till.c:53',
      'Aborted (core dumped)',
    ];
    assert.deepEqual(await eventsOf(lines.join('\n')), [['SIGFPE', 'share src/till.c:82', 'pay src/till.c:53']]);
  });

  it('is not turned round if it counts down from the code that printed it', async () => {
    const sites = ['print_backtrace+0x31', '__kernel_sigreturn+0', 'pay+0x64', 'open_shop+0xcb'];
    const lines = sites.map((site, at) => `${4 - at}: till(${site}) [0x80a2b0${at}]`);
    assert.deepEqual(await eventsOf(['Segmentation fault', 'Backtrace:', ...lines].join('\n')), [
      ['SIGSEGV', 'pay', 'open_shop'],
    ]);
  });

  it('may give a decimal offset in a module', async () => {
    const lines = [
      'Stack trace:',
      '0x7606536    Till::pay() [till+123757878]',
      '0x7604f41    Shop::open() [till+123752257]',
    ];
    assert.deepEqual(await eventsOf(lines.join('\n')), [[undefined, 'Till::pay()', 'Shop::open()']]);
  });

  it('has no address of a fault if another process sent the signal', async () => {
    const lines = [
      '*** SIGBUS (@0x3e8000172d8) received by PID 94953 (TID 0x7f685213f940) from PID 94936; stack trace: ***',
      '    @     0x561b23e24710 pay()',
    ];
    const [{ address, notes }] = (await readLog(lines.join('\n'))).events;
    assert.deepEqual([address, notes[0]], [undefined, 'Another process sent the signal.']);
  });

  it('gains no stack from a title that names a function in brackets', async () => {
    const lines = ['# It crashes (FAIL_FAST_ucrtbase.dll!abort)', '', 'till.exe!pay(int coins) Line 3\tC++'];
    const { events } = await readLog(lines.join('\n'));
    assert.deepEqual(
      events.map(({ stack }) => stack.map((frame) => frame.function)),
      [['pay']],
    );
  });
});

describe('a handler that prints in a way of its own', () => {
  it('names the signal in a failed check, whose abort is not the crash', async () => {
    const typeWith = async (below: string) => {
      const frames = ['google::LogMessage::Fail()', 'report()', below, 'pay()'];
      const stack = frames.map((name, at) => `    @     0x10000a00${at}  ${name}`).join('\n');
      const check = 'F0102 10:00:00.000001 77 report.cc:9] Caught signal 11';
      return (await only(`${check}\n*** Check failure stack trace: ***\n${stack}\n`)).type;
    };
    assert.equal(await typeWith('_sigtramp'), 'SIGSEGV');
    assert.equal(await typeWith('awaitChild()'), 'SIGABRT');
  });

  it('includes the lambda that calls it, but not one of another file', async () => {
    const topWith = async (file: string) => {
      const handler = ['printStack() at watch.cpp:5', 'onCrashSignalHandler(int) at watch.cpp:12'];
      const stack = [...handler, `operator() at ${file}:30`, 'Till::pay() at till.cpp:8', 'main at main.cpp:4'];
      return (await only(`Caught signal 11\nStack trace:\n${stack.join('\n')}\n`)).frames[0];
    };
    assert.equal(await topWith('watch.cpp'), 'Till::pay() till.cpp:8');
    assert.equal(await topWith('till.cpp'), 'operator() till.cpp:30');
  });

  it('leaves no gap if the count begins at its own frame', async () => {
    const lacksTop = async (top: string) => {
      const stack = [top, 'pay', 'main'].map((name, at) => `${at + 3} 0x55550000100${at} libtill.so ${name} + 0x1b`);
      const { gaps } = await readLog(`Caught signal 11\nStack trace:\n${stack.join('\n')}\n`);
      return gaps.some((gap) => gap.includes('innermost frames'));
    };
    assert.deepEqual([await lacksTop('signalHandler'), await lacksTop('count')], [false, true]);
  });

  it('may part the module, the function and the place by colons', async () => {
    const stack = ['_ZN4Till3payEv+0x41a20: till.cpp:8', 'fill+0x41b00: shop.cpp:3', 'main+0x41c00: main.cpp:4'];
    const { frames } = await only(`Caught signal 11\n${stack.map((frame) => `/opt/till: ${frame}\n`).join('')}`);
    assert.deepEqual(frames, ['Till::pay() till.cpp:8', 'fill shop.cpp:3', 'main main.cpp:4']);
  });
});
