/** Logs in the shapes that their printers give, for the tools that cannot be run here and for mangling. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const winDbg = String.raw`(23c0.2108): Break instruction exception - code 80000003 (first chance)
0:000> g
(23c0.2108): Access violation - code c0000005 (first chance)
0:000> g
(23c0.2108): Access violation - code c0000005 (!!! second chance !!!)
0:000> k
 # Child-SP          RetAddr               Call Site
00 (Inline Function) --------'--------     till!Basket::operator+=+0x3 [C:\My Shop\篮子.h @ 14]
01 000000a1'2b3ff6c8 00007ff6'1a2b1099     till!shop::fill<std::pair<int,char const *> >+0x1b [C:\My Shop\src\shop.cpp @ 19]
02 000000a1'2b3ff6d0 00007ffc'5d7c7344     vendor+0x1099
WARNING: Stack unwind information not available. Following frames may be wrong.
03 000000a1'2b3ff710 00000000'00000000     KERNEL32!BaseThreadInitThunk+0x14
`.replaceAll("'", '`');

const winDbgThreads = String.raw`(1f4.b2c): Stack overflow - code c00000fd (first/second chance not available)
0:001> ~*kb

   0  Id: 1f4.a10 Suspend: 1 Teb: 7ffdf000 Unfrozen
ChildEBP RetAddr  Args to Child
0012ff70 00401020 00000001 00000002 00000003 ntdll!KiFastSystemCallRet
0012ff88 7c817077 00000000 00000000 7ffd4000 till!main+0x20 [c:\shop\main.cpp @ 8]

#  1  Id: 1f4.b2c Suspend: 1 Teb: 7ffde000 Unfrozen "printer"
ChildEBP RetAddr  Args to Child
00a0ff70 00401120 00000000 00000000 00000000 till!Printer::run+0x10 [c:\shop\printer.cpp @ 31]
0:001> .exr -1
   ExceptionCode: c00000fd (Stack overflow)
`;

const minidump = `Operating system: Linux
CPU: amd64
     4 CPUs

Crash reason:  SIGSEGV /SEGV_MAPERR
Crash address: 0x8
Process uptime: not available

Thread 0
 0  libc.so.6 + 0x91117
    rip = 0x00007f2a1c291117
    Found by: given as instruction pointer in context

Thread 1 (crashed)
 0  till!shop::Basket::add(std::vector<int, std::allocator<int> > const&, int) [my basket.h : 14 + 0x4]
    rax = 0x0000000000000000   rdx = 0x0000000000000001
    Found by: given as instruction pointer in context
 1  till!shop::fill(shop::Basket*) + 0x1f
    rsp = 0x00007f2a1b9fed40   rip = 0x000055d0c0a011af
    Found by: call frame info
 2  libvendor.so + 0xd44a3
    rsp = 0x00007f2a1b9fed60   rip = 0x00007f2a1c6d44a3
    Found by: stack scanning

Loaded modules:
0x55d0c0a00000 - 0x55d0c0a02fff  till  ???  (main)
`;

const dbgHelp = String.raw`ErrorCode: E06D7363
Address: 7590C54F
Flags: 00000001
CallStack:
RaiseException() : [KERNELBASE] (File: N/A @Line N/A)
Till::operator()() : [till] (File: d:\项目 (旧)\the sources of the till\a rather long folder\till.cpp @Line 120)
N/A() : [N/A] (File: N/A @Line N/A)
`;

export const dExcWith = (cause: string, sp = '00403ff0') =>
  String.raw`----------------------------------------------------------------------------
EKA2 USER CRASH LOG
Thread Name: Notes[e0001234]0001::Notes
Thread ID: 412
User Stack 00403fe0-00404000
${cause}

USER REGISTERS:
CPSR=60000030
r00=00000000 00000001 00000002 00000003
r04=00000004 00000005 00000006 00000007
r08=00000008 00000009 0000000a 0000000b
r12=0000000c ${sp} 7a000115 80100008

CODE SEGMENTS:
7A000000-7A000400 C:\sys\bin\Notes.exe
80100000-80140000 Z:\sys\bin\euser.dll
`.replaceAll('\n', '\r\n');

const dExc = dExcWith('Panic: E32USER-CBase-71');

/** Half lies below the stack pointer. Then come the saved link register, a number, and two return addresses. */
const stackWords = [0x7a000111, 0, 0, 0, 0x7a000115, 42, 0x7a000141, 0x80100025];
export const dExcStack = Buffer.from(Uint32Array.from(stackWords).buffer);

export const notesMap = String.raw`Linker script and memory map

.text           0x00008000      0x400
 *(.text)
 .text          0x00008100       0x80 \epoc32\build\notes\notes.o
                0x00008140                E32Main()
                0x00008100                CNotebook::AddL(TDesC16 const&)
 .text._ZN9CNotebook5ClearEv
                0x00008180       0x20 \epoc32\build\notes\notes.o
                0x00008180                _ZN9CNotebook5ClearEv

.data           0x00400000       0x10
                0x00400000                counter
`;

export const romSymbols = String.raw`
From    \epoc32\release\armv5\urel\euser.dll

80100000    0000    Image$$ER_RO$$Base  anon$$obj.o(linker$$defined$$symbols)
80100001    0010    User::Panic(const TDesC16&, int)         us_func.o(.text)
80100020    0020    CActiveScheduler::DoRunL()               ub_act.o(.text)
`;

const kernelTrace = `   12.345\tStarting Notes
   12.610\tThread Notes[e0001234]0001::Main Panic E32USER-CBase 71
   13.002\tThread My App::Worker 2 Panic My Panic: x -5
   14.100\tThread Notes::Main Panic ALLOC: 2f1a0c40
 0
`;

const eka2l1 = String.raw`I D:\a\emu\codeseg.cpp:213 [Kernel]: Notes.exe (UID3=0xE0001234) runtime code: 0x70000000
T D:\a\emu\svc.cpp:900 [Kernel]: Leave started! Guess leave code: -4
T D:\a\emu\svc.cpp:930 [Kernel]: Leave trapped by trap handler.
T D:\a\emu\svc.cpp:900 [Kernel]: Leave started! Guess leave code: -1
T D:\a\emu\thread.cpp:500 [Kernel]: Thread My Notes panicked with category: USER and exit code: 175 (No TRAP)
E D:\a\emu\kernel.cpp:352 [Kernel]: Access violation writing address 0x4 in thread My Notes
T D:\a\emu\arm_utils.cpp:28 [CPU]: CPU context:
T D:\a\emu\arm_utils.cpp:29 [CPU]: pc: 0x70000184
T D:\a\emu\arm_utils.cpp:30 [CPU]: lr: 0x70000151
T D:\a\emu\arm_utils.cpp:31 [CPU]: sp: 0x40f908
`;

const sanitizer = String.raw`==7==ERROR: AddressSanitizer: attempting double-free on 0x602000000010 in thread T1 (worker):
    #0 0x7ffb1c2d in free (C:\Program Files (x86)\LLVM\clang_rt.asan.dll+0x18003f2d)
    #1 0x7ff61a2b in Till::close(int) const C:\my shop\till.cpp:40:3
    #2 0x7ff61a99 in make<int, Till> src/my till/make.h:9
    #3 0x7ff61b00  (<unknown module>)

freed by thread T0 here:
    #0 0x7ff61c2b in close_all ../src/till.c:21

SUMMARY: AddressSanitizer: double-free
`;

const fixtureFolder = path.join(__dirname, 'fixtures');

/** Each file holds a log, the line "--- reads as ---", and then each event with its frames indented below it. */
export const fixtures = readdirSync(fixtureFolder).map((file) => {
  const [log, expected] = readFileSync(path.join(fixtureFolder, file), 'utf8').split(/^--- reads as ---\r?\n/m);
  return { name: path.parse(file).name, log, expected };
});

export const samples: Record<string, string> = {
  ...{ winDbg, winDbgThreads, minidump, dbgHelp, dExc, kernelTrace, eka2l1, sanitizer },
  ...Object.fromEntries(fixtures.map(({ name, log }) => [name, log])),
};
