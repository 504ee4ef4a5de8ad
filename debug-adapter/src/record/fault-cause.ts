/** Tells why a fault happened, from what the kernel said and from where the stack lay. */
import type { RawFault, Room } from './records';

/** The values of si_code that matter. Those that are not above 0 mean that a process sent the signal. */
const Code = { integerDivision: 1, floatDivision: 3, kernel: 128 };
/** Linux maps nothing below this by default, so that a member of a null object is a fault too. */
const nullRegion = 64n << 10n;
/** A probe for a new frame may come this far ahead of the stack pointer. */
const reach = 64 << 10;
const redZone = 256;
const page = 4096;

/** A pointer that is not canonical gives address 0, which is not its value. */
export function faultAddress({ signal, code, address }: RawFault): bigint | undefined {
  return (signal === 'SIGSEGV' || signal === 'SIGBUS') && code > 0 && code !== Code.kernel ? address : undefined;
}

/** A large frame steps far over the guard, so what counts is that the fault lies by the stack pointer. */
function isOverflow(address: number, pointer: number, low: number | undefined): boolean {
  if (low === undefined) return address >= pointer - redZone && address < pointer + page;
  return address < low && address >= pointer - reach && pointer < low + reach;
}

/** `low` is the end of the stack that was in use, if that is known. */
export function causeOf(fault: RawFault, room: Room | undefined, low: number | undefined): string {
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
  if (room && isOverflow(Number(address), room.innermost, low)) return 'stack-overflow';
  return signal === 'SIGBUS' ? 'bus-error' : 'wild-pointer';
}
