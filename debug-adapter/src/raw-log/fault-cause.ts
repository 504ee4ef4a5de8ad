/** Tells why a fault happened, from what the system said and from where the stack lay. */
import { causeAt, windowsException } from '../../../common/faults';
import type { Route } from '../trace/model';
import type { RawFault, RawSignal, RawStructured, StackExtent } from './records';

/** The values of si_code that matter. Those that are not above 0 mean that a process sent the signal. */
const Code = { integerDivision: 1, floatDivision: 3, kernel: 128 };
/** Linux maps nothing below this by default, so that a member of a null object is a fault too. */
const nullRegion = 64n << 10n;
/** A probe for a new frame may come this far ahead of the stack pointer. */
const reach = 64 << 10;
const redZone = 256;
const page = 4096;

/** EXCEPTION_ACCESS_VIOLATION and EXCEPTION_IN_PAGE_ERROR, and the values of their first parameter. */
const badAccessCodes = [0xc0000005, 0xc0000006];
const accessWords: Partial<Record<number, string>> = { 0: 'reading', 1: 'writing', 8: 'executing' };
const noncontinuable = 1;

export const isSignal = (fault: RawFault): fault is RawSignal => 'signal' in fault;

export function labelOf(fault: RawFault): Pick<Route, 'type' | 'code'> {
  if (isSignal(fault)) return { type: fault.signal };
  return { type: windowsException(fault.exceptionCode)?.name ?? 'structured exception', code: fault.exceptionCode };
}

/** For example, "writing, flags 0x1 (noncontinuable)". */
export function describeStructured({ exceptionCode, access, flags }: RawStructured): string {
  const doing = badAccessCodes.includes(exceptionCode) ? accessWords[access] : undefined;
  return `${doing === undefined ? '' : `${doing}, `}flags 0x${flags.toString(16)}${flags & noncontinuable ? ' (noncontinuable)' : ''}`;
}

/** A pointer that is not canonical gives an address that is not its value: 0 on Linux, and all ones on Windows. */
export function faultAddress(fault: RawFault): bigint | undefined {
  if (!isSignal(fault))
    return badAccessCodes.includes(fault.exceptionCode) && BigInt.asIntN(64, fault.address) !== -1n
      ? fault.address
      : undefined;
  const { signal, code, address } = fault;
  return (signal === 'SIGSEGV' || signal === 'SIGBUS') && code > 0 && code !== Code.kernel ? address : undefined;
}

/** A large frame steps far over the guard, so what counts is that the fault lies by the stack pointer. */
export function isOverflow(address: number, pointer: number, low: number | undefined): boolean {
  if (low === undefined) return address >= pointer - redZone && address < pointer + page;
  return address < low && address >= pointer - reach && pointer < low + reach;
}

/** `low` is the end of the stack that was in use, if that is known. */
export function causeOf(fault: RawFault, extent: StackExtent | undefined, low: number | undefined): string {
  if (isSignal(fault)) return causeOfSignal(fault, extent, low);
  const known = windowsException(fault.exceptionCode);
  return known ? (known.cause ?? causeAt(Number(fault.address))) : 'raised';
}

function causeOfSignal(fault: RawSignal, extent: StackExtent | undefined, low: number | undefined): string {
  const { signal, code } = fault;
  if (signal === 'SIGABRT') return 'abort';
  if (code <= 0) return 'sent-signal';
  if (signal === 'SIGILL') return 'illegal-instruction';
  if (signal === 'SIGTRAP') return 'breakpoint';
  if (signal === 'SIGFPE')
    return code === Code.integerDivision || code === Code.floatDivision ? 'divide-by-zero' : 'arithmetic-error';
  const address = faultAddress(fault);
  if (address === undefined) return 'wild-pointer';
  if (address < nullRegion) return 'null-pointer';
  if (extent && isOverflow(Number(address), extent.innermost, low)) return 'stack-overflow';
  return signal === 'SIGBUS' ? 'bus-error' : 'wild-pointer';
}
