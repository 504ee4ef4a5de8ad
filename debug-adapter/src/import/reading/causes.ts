/** Why a program stopped, from the code or the name that a log gives. */
import { causeAt, signalFault, WINDOWS_THROW_CODES, windowsException, type Fault } from '../../../../common/faults';
import { describeCategory, findPanic } from '../../../../common/panics';
import type { LoggedEvent } from './events';

export type Cause = Omit<LoggedEvent, 'stack' | 'related' | 'thread' | 'steps' | 'provenance'>;

/** The one that was used, not that of the instruction. A log gives it as hexadecimal digits. */
type Address = number | string;

/** Linux's SI_KERNEL. */
const sentByKernel = 128;
/** From FPE_FLTDIV to FPE_FLTINV. */
const floatingPointCodes = [3, 4, 5, 6, 7];

export const noCause: Cause = { kind: 'snapshot', outcome: 'unknown' };

/** Of a program's own assertion, where the log does not say what came of it. */
export const failedCheckType = 'failed-check';

/** A report may say that a thread crashed, and not why. */
export const isVague = ({ kind, type, code, message }: Cause): boolean =>
  kind === 'fault' && (type ?? code ?? message) === undefined;

const isBareAbort = ({ cause, message }: Cause): boolean => cause === 'abort' && message === undefined;
const endsInAbort = ({ kind, type, cause, outcome }: Cause): boolean =>
  cause === 'abort' || type === failedCheckType || (kind === 'throw' && outcome !== 'unknown');

/** Whoever quotes a message may change its punctuation, or stop early. */
function isSameMessage({ message: a = '' }: Cause, { message: b = '' }: Cause): boolean {
  const [first, second] = [a.replace(/\W/g, ''), b.replace(/\W/g, '')];
  return first.includes(second) || second.includes(first);
}

/** Whether one crash may have both causes, as a failed assertion has the abort that it leads to. */
export function mayBeOneCrash(a: Cause, b: Cause): boolean {
  if ((a.address ?? b.address) !== (b.address ?? a.address)) return false;
  if (isVague(a) || isVague(b)) return a.kind !== 'snapshot' && b.kind !== 'snapshot';
  if (endsInAbort(a) && endsInAbort(b) && (isBareAbort(a) || isBareAbort(b))) return true;
  if (a.type === failedCheckType && b.type !== failedCheckType && endsInAbort(b)) return true;
  const typeOf = ({ type }: Cause): string | undefined => (type === 'EXC_BAD_ACCESS' ? 'SIGSEGV' : type);
  return (
    a.kind === b.kind &&
    typeOf(a) === typeOf(b) &&
    (a.type !== undefined || a.code === b.code) &&
    (!endsInAbort(a) || isSameMessage(a, b))
  );
}

export function faultCause({ name, cause, meaning }: Fault, address?: Address): Cause {
  const fault: Cause = { kind: 'fault', type: name, cause, outcome: 'ended', notes: [meaning] };
  return address === undefined ? fault : atAddress(fault, address);
}

/** Printers give an address for every fault, but it means something only for those of memory. */
export function atAddress(fault: Cause, address: Address): Cause {
  const isByAddress =
    fault.kind === 'fault' && fault.type !== undefined && /^(null-pointer|wild-pointer|)$/.test(fault.cause ?? '');
  if (!isByAddress && fault.cause !== 'bus-error') return fault;
  const value = BigInt(typeof address === 'number' ? address : `0x${address.replace(/^0x|`/gi, '')}`);
  return { ...fault, cause: isByAddress ? causeAt(Number(value)) : fault.cause, address: `0x${value.toString(16)}` };
}

/** The processor refuses an address that is not canonical without saying what it was, and printers then give 0. */
export function atUnknownAddress(fault: Cause): Cause {
  return fault.address === undefined ? fault : { ...fault, cause: 'wild-pointer', address: undefined };
}

/** From `si_code`. A signal that a process sent has the sender's id where the address would be. */
export function withSignalCode(fault: Cause, code: number): Cause {
  if (code === sentByKernel) return atUnknownAddress(fault);
  if (fault.type === 'SIGFPE' && floatingPointCodes.includes(code))
    return { ...fault, cause: 'floating-point', notes: ['A floating-point operation failed while its trap was on.'] };
  if (code > 0 || fault.address === undefined) return fault;
  return { ...fault, cause: signalFault(fault.type ?? '')?.cause, address: undefined };
}

export function signalCause(name: string, address?: Address): Cause {
  const fault = signalFault(name);
  return fault ? faultCause(fault, address) : { ...noCause, message: `stopped by ${name}` };
}

/** Under a debugger, a program may be made to go on from a trap. */
export function stopCause(name: string, address?: Address): Cause {
  const cause = signalCause(name, address);
  return cause.cause === 'breakpoint' ? { ...cause, outcome: 'unknown' } : cause;
}

export function windowsCause(code: number, address?: Address): Cause {
  if (WINDOWS_THROW_CODES.includes(code))
    return { kind: 'throw', code, outcome: 'uncaught', notes: ['This code stands for any C++ exception.'] };
  const fault = windowsException(code);
  if (fault) return { ...faultCause(fault, address), code };
  const note =
    'Landingpad does not know this code. A program or a library may raise one of its own with RaiseException.';
  return { kind: 'fault', code, outcome: 'ended', notes: [note] };
}

/** Its code is told in hexadecimal, as Windows does, however small it is. */
export function bugCheckCause(code?: number, name = 'bug-check'): Cause {
  const message = code === undefined ? undefined : `bug check 0x${code.toString(16).toUpperCase()}`;
  const notes = ["Windows's kernel stopped the whole system with a bug check."];
  return { kind: 'fault', type: name, cause: 'bug-check', outcome: 'ended', message, notes };
}

export function panicCause(category: string, code: number): Cause {
  const notes = findPanic(category, code) ? [] : [describeCategory(category)];
  return { kind: 'panic', type: category, code, outcome: 'ended', notes };
}

/** The category of a heap check ends in a line break, which puts its reason on the next line. That is always 0. */
export function heapCheckCategory(text: string): string | undefined {
  return /^ALLOC: ?[\da-f]{1,8}/i.exec(text)?.[0];
}
