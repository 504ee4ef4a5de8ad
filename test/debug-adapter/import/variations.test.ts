import assert from 'node:assert/strict';
import { describeBlame, failuresOf } from '../../../debug-adapter/src';
import { openTraceOrLog } from '../../../debug-adapter/src/import/import';
import { landingpad } from '../../support/cli';
import { assertSurvivesSaving, outline, readLog, savedLog } from '../../support/logs';

async function only(log: string) {
  const { events, gaps } = await readLog(log);
  assert.deepEqual([events.length, gaps], [1, []]);
  const [event] = events;
  return { ...event, frames: event.stack.map(outline), remarks: event.notes.join(' ') };
}

describe('the less usual forms of logs', () => {
  it("reads WinDbg's kc, which has no addresses", async () => {
    const log = `(7.8): C++ EH exception - code e06d7363 (first chance)
0:000> kc
 # Call Site
00 KERNELBASE!RaiseException
01 VCRUNTIME140!_CxxThrowException
02 till!pay
03 plugin
04 till!main`;
    const { kind, frames } = await only(log);
    assert.deepEqual([kind, frames], ['throw', ['RaiseException', '_CxxThrowException', 'pay', 'plugin', 'main']]);
    await assertSurvivesSaving(log);
  });

  it('takes an abort in a catch block for no throw, by any of the frames that run the block', async () => {
    for (const runner of ['VCRUNTIME140_1!__FrameHandler4::CxxCallCatchBlock', 'ntdll!RcConsolidateFrames']) {
      const sites = ['ucrtbase!abort', 'till!giveUp', runner, 'VCRUNTIME140!_CxxThrowException', 'till!main'];
      const { kind, frames } = await only(` # Call Site\n${sites.map((site, at) => `0${at} ${site}`).join('\n')}`);
      assert.deepEqual([kind, frames[1]], ['fault', 'giveUp']);
    }
  });

  it("reads Visual Studio's pop-up, and doubts the frames that the debugger doubts", async () => {
    const { type, message, frames } = await only(`Exception thrown: write access violation.
till was nullptr.
>\ttill.exe!pay() Line 3\tC++
 \t[Frames below may be incorrect and/or missing, no symbols loaded for plugin.dll]\t
 \ttill.exe!main() Line 9\tC++`);
    assert.deepEqual([type, message], ['EXCEPTION_ACCESS_VIOLATION', 'write access violation: till was nullptr']);
    assert.deepEqual(frames, ['pay 3', '~main 9']);
  });

  it("does not blame alignment for Apple's SIGBUS on protected memory, and keeps a frame at address 0", async () => {
    const { frames, remarks } = await only(`Exception Type:    EXC_BAD_ACCESS (SIGBUS)
Exception Subtype: KERN_PROTECTION_FAILURE at 0x0000000100003f80
Thread 0 Crashed:
0   ???     \t               0x0 ???
1   till    \t       0x100003e10 main + 16`);
    assert.deepEqual(frames, ['0x0', 'main']);
    assert.match(remarks, /its protection forbids/);
    assert.doesNotMatch(remarks, /misaligned/);
  });

  it("sets apart the handler in a stack that a program printed with Apple's backtrace_symbols", async () => {
    const { type, frames } = await only(`Caught SIGSEGV
0   till                        0x0000000100003d00 report + 32
1   libsystem_platform.dylib    0x0000000180003a24 _sigtramp + 56
2   till                        0x0000000100003e10 main + 16`);
    assert.deepEqual([type, frames], ['SIGSEGV', ['main']]);
  });

  it('blames no address for a signal that the program raised', async () => {
    const below = (caller: string) =>
      only(`*** SIGSEGV (@0x1f4) received by PID 7 (TID 0x7f00) stack trace: ***
    @     0x7f0000001000 pthread_kill
    @     0x7f0000002000 ${caller}
    @     0x550000003000 main`);
    const [raised, faulted] = [await below('raise'), await below('stop()')];
    assert.deepEqual([raised.address, faulted.address], [undefined, '0x1f4']);
    assert.match(raised.remarks, /^The program raised this signal itself[^.]*\.$/);
  });

  it("reads systemd-coredump's entry from the one line on which rsyslog keeps it", async () => {
    const lines = [
      'Mar  1 10:00:00 host systemd-coredump[9]: Process 7 (till) of user 1000 dumped core.',
      '',
      'Stack trace of thread 7:',
      '#0  0x0000550000001100 pay (till + 0x1100)',
      '#1  0x0000550000001200 main (till + 0x1200)',
    ];
    const { kind, frames } = await only(lines.join('#012'));
    assert.deepEqual([kind, frames], ['fault', ['pay', 'main']]);
  });

  it('calls a report fatal only if the program ended with it', async () => {
    const report = (heading: string) => `${heading}\n    #0 0x550000001100 in main /src/till.cpp:9\n`;
    const log =
      report('WARNING: ThreadSanitizer: data race (pid=7)') + report('==8==ERROR: AddressSanitizer: bad-free');
    const trace = await openTraceOrLog(savedLog(log), {});
    const blames = [...failuresOf(trace).values()].map(describeBlame);
    trace.close();
    assert.deepEqual(blames, ['error', 'fatal']);
  });

  it('does not call several leaked blocks one cell', () => {
    const input = 'Direct leak of 24 byte(s) in 3 object(s) allocated from:\n    #0 0x401136 in pay /src/till.cpp:9';
    assert.match(landingpad(['show', '-'], { input }).stdout, /till\.cpp:9: 24 bytes are lost/);
  });

  it('gives a leaked thread the stack that started it', async () => {
    const { frames } = await only(`WARNING: ThreadSanitizer: thread leak (pid=7)
  Thread T1 (tid=8, finished) created by main thread at:
    #0 pthread_create <null> (libtsan.so.2+0x5e686)
    #1 main /src/till.cpp:9 (till+0x1200)

SUMMARY: ThreadSanitizer: thread leak /src/till.cpp:9 in main`);
    assert.deepEqual(frames, ['pthread_create', 'main /src/till.cpp:9']);
  });
});
