/** Names and explains hardware faults and their kin: Windows exception codes, signals and Symbian's TExcType. */

export interface Fault {
  name: string;
  /** The value for a route's `cause`. It is absent where the cause depends on the address. */
  cause?: string;
  meaning: string;
}

const badAddress = 'The code used an address that is not mapped, or not for that use: mostly a null or stale pointer.';
const badInstruction =
  'The processor met no valid instruction: a stale function pointer, or a trap that the compiler planted.';
const byZero = 'A number was divided by zero.';
const misaligned = 'A value was read or written at an address that does not suit its size: look for a cast pointer.';
const outOfStack = 'The thread ran out of stack: look for endless recursion, or a large local array.';
const breakpoint = 'A breakpoint instruction ran, as a failed assertion or a debugger plants one.';
const floatingPoint = 'A floating-point operation failed while its exception was unmasked.';

// prettier-ignore
const windowsCodes: [code: number, name: string, cause: string | undefined, meaning: string][] = [
  [0x40000015, 'STATUS_FATAL_APP_EXIT', 'abort', 'The program called abort.'],
  [0x80000001, 'EXCEPTION_GUARD_PAGE', 'guard-page', 'A guard page was touched, such as the one at the end of a stack.'],
  [0x80000002, 'EXCEPTION_DATATYPE_MISALIGNMENT', 'misaligned', misaligned],
  [0x80000003, 'EXCEPTION_BREAKPOINT', 'breakpoint', breakpoint],
  [0x80000004, 'EXCEPTION_SINGLE_STEP', 'breakpoint', 'A single step or a hardware breakpoint ended.'],
  [0xc0000005, 'EXCEPTION_ACCESS_VIOLATION', undefined, badAddress],
  [0xc0000006, 'EXCEPTION_IN_PAGE_ERROR', 'page-error', 'A page of a mapped file could not be read, as when its drive has gone.'],
  [0xc0000008, 'EXCEPTION_INVALID_HANDLE', 'invalid-handle', 'A handle was used that is not open.'],
  [0xc000000d, 'STATUS_INVALID_PARAMETER', 'invalid-parameter', 'A function of the system or the C runtime refused an argument.'],
  [0xc0000017, 'STATUS_NO_MEMORY', 'out-of-memory', 'A heap that raises exceptions had no memory left.'],
  [0xc000001d, 'EXCEPTION_ILLEGAL_INSTRUCTION', 'illegal-instruction', badInstruction],
  [0xc0000025, 'EXCEPTION_NONCONTINUABLE_EXCEPTION', 'bad-handler', 'A handler tried to carry on after an exception that forbids it.'],
  [0xc0000026, 'EXCEPTION_INVALID_DISPOSITION', 'bad-handler', 'A handler gave an answer that the system does not know.'],
  [0xc000008c, 'EXCEPTION_ARRAY_BOUNDS_EXCEEDED', 'out-of-bounds', 'A check by the processor found an index outside its array.'],
  [0xc000008d, 'EXCEPTION_FLT_DENORMAL_OPERAND', 'floating-point', floatingPoint],
  [0xc000008e, 'EXCEPTION_FLT_DIVIDE_BY_ZERO', 'divide-by-zero', byZero],
  [0xc000008f, 'EXCEPTION_FLT_INEXACT_RESULT', 'floating-point', floatingPoint],
  [0xc0000090, 'EXCEPTION_FLT_INVALID_OPERATION', 'floating-point', floatingPoint],
  [0xc0000091, 'EXCEPTION_FLT_OVERFLOW', 'floating-point', floatingPoint],
  [0xc0000092, 'EXCEPTION_FLT_STACK_CHECK', 'floating-point', floatingPoint],
  [0xc0000093, 'EXCEPTION_FLT_UNDERFLOW', 'floating-point', floatingPoint],
  [0xc0000094, 'EXCEPTION_INT_DIVIDE_BY_ZERO', 'divide-by-zero', byZero],
  [0xc0000095, 'EXCEPTION_INT_OVERFLOW', 'integer-overflow', 'An integer operation overflowed, as INT_MIN / -1 does.'],
  [0xc0000096, 'EXCEPTION_PRIV_INSTRUCTION', 'illegal-instruction', 'An instruction ran that only the kernel may use: mostly a jump into data.'],
  [0xc00000fd, 'EXCEPTION_STACK_OVERFLOW', 'stack-overflow', outOfStack],
  [0xc0000374, 'STATUS_HEAP_CORRUPTION', 'heap-corruption', 'The heap found its own data damaged. The cause came earlier: an overrun, a double free or a use after free.'],
  [0xc0000409, 'STATUS_STACK_BUFFER_OVERRUN', 'abort', 'The program ended itself at once. Despite the name this is mostly abort or std::terminate, and only sometimes an overrun.'],
  [0xc0000417, 'STATUS_INVALID_CRUNTIME_PARAMETER', 'invalid-parameter', 'A function of the C runtime refused an argument.'],
  [0xc000041d, 'STATUS_FATAL_USER_CALLBACK_EXCEPTION', 'callback-exception', 'Another exception left a callback from the system, such as a window procedure.'],
  [0xc0000420, 'STATUS_ASSERTION_FAILURE', 'abort', 'An assertion failed.'],
];

/** What Visual C++ and MinGW raise for a `throw`: "msc" and "GCC" in ASCII. */
export const WINDOWS_THROW_CODES: readonly number[] = [0xe06d7363, 0x20474343];

export function windowsException(code: number): Fault | undefined {
  const [, name, cause, meaning] = windowsCodes.find(([known]) => known === code) ?? [];
  return name === undefined || meaning === undefined ? undefined : { name, cause, meaning };
}

/** The name may begin with EXCEPTION_ or STATUS_, and may have a suffix, as EXCEPTION_ACCESS_VIOLATION_READ has. */
export function windowsCodeOf(name: string): number | undefined {
  const bare = (text: string): string => text.replace(/^(EXCEPTION|STATUS)_/, '');
  return windowsCodes.find(([, known]) => bare(name).startsWith(bare(known)))?.[0];
}

// prettier-ignore
const signals: Fault[] = [
  { name: 'SIGSEGV', meaning: badAddress },
  { name: 'EXC_BAD_ACCESS', meaning: badAddress },
  { name: 'SIGBUS', cause: 'bus-error', meaning: 'An address was misaligned, or lay beyond the end of a mapped file.' },
  { name: 'SIGABRT', cause: 'abort', meaning: 'The program was aborted. Usual causes are a failed assertion, std::terminate and a damaged heap.' },
  { name: 'SIGFPE', cause: 'divide-by-zero', meaning: 'An integer was divided by zero, or the least integer by -1, unless the program has floating-point traps on.' },
  { name: 'SIGILL', cause: 'illegal-instruction', meaning: badInstruction },
  { name: 'EXC_BAD_INSTRUCTION', cause: 'illegal-instruction', meaning: badInstruction },
  { name: 'EXC_ARITHMETIC', cause: 'divide-by-zero', meaning: byZero },
  { name: 'SIGTRAP', cause: 'breakpoint', meaning: breakpoint },
  { name: 'EXC_BREAKPOINT', cause: 'breakpoint', meaning: breakpoint },
  { name: 'SIGSYS', cause: 'bad-system-call', meaning: 'A system call was made that a sandbox forbids.' },
  { name: 'SIGPIPE', cause: 'broken-pipe', meaning: 'A pipe or a socket was written to after its other end had closed.' },
];

/** Gives nothing for a signal that only interrupts, such as SIGINT. */
export function signalFault(name: string): Fault | undefined {
  return signals.find((signal) => signal.name === name);
}

/** These are in the order of TExcType, which counts from 0. */
// prettier-ignore
const excTypes: Fault[] = [
  { name: 'EExcGeneral', cause: 'general', meaning: 'An exception was raised that has no type of its own.' },
  { name: 'EExcIntegerDivideByZero', cause: 'divide-by-zero', meaning: byZero },
  { name: 'EExcSingleStep', cause: 'breakpoint', meaning: 'A single step of a debugger ended.' },
  { name: 'EExcBreakPoint', cause: 'breakpoint', meaning: breakpoint },
  { name: 'EExcIntegerOverflow', cause: 'integer-overflow', meaning: 'An integer operation overflowed.' },
  { name: 'EExcBoundsCheck', cause: 'out-of-bounds', meaning: 'A check by the processor found an index outside its array.' },
  { name: 'EExcInvalidOpCode', cause: 'illegal-instruction', meaning: badInstruction },
  { name: 'EExcDoubleFault', cause: 'double-fault', meaning: 'A second fault came while the first was being raised.' },
  { name: 'EExcStackFault', cause: 'stack-overflow', meaning: outOfStack },
  { name: 'EExcAccessViolation', meaning: badAddress },
  { name: 'EExcPrivInstruction', cause: 'illegal-instruction', meaning: 'An instruction ran that only the kernel may use.' },
  { name: 'EExcAlignment', cause: 'misaligned', meaning: misaligned },
  { name: 'EExcPageFault', meaning: badAddress },
  { name: 'EExcFloatDenormal', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcFloatDivideByZero', cause: 'divide-by-zero', meaning: byZero },
  { name: 'EExcFloatInexactResult', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcFloatInvalidOperation', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcFloatOverflow', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcFloatStackCheck', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcFloatUnderflow', cause: 'floating-point', meaning: floatingPoint },
  { name: 'EExcAbort', cause: 'abort', meaning: 'The program raised an abort.' },
  { name: 'EExcKill', cause: 'killed', meaning: 'The thread was told to end.' },
  { name: 'EExcUserInterrupt', cause: 'interrupt', meaning: 'The user interrupted the thread.' },
  { name: 'EExcDataAbort', meaning: `${badAddress} With no handler it becomes panic KERN-EXEC 3.` },
  { name: 'EExcCodeAbort', meaning: 'The code jumped to an address that holds none: a deleted object, a bad callback or a damaged stack. With no handler it becomes panic KERN-EXEC 3.' },
];

/** Finds a TExcType by its name or its value. */
export function excType(wanted: string | number): Fault | undefined {
  return typeof wanted === 'number' ? excTypes[wanted] : excTypes.find(({ name }) => name === wanted);
}

/** No system maps the lowest addresses, so one of them is a null pointer plus a member's offset. */
export function causeAt(address: number): string {
  return address < 0x10000 ? 'null-pointer' : 'wild-pointer';
}
