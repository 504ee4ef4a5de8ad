/** Why a program stopped, from the code or the name that a log gives. */
import { causeAt, signalFault, WINDOWS_THROW_CODES, windowsException, type Fault } from '../../../../common/faults';
import { describeCategory, findPanic } from '../../../../common/panics';
import type { LoggedEvent } from './format';

export type Cause = Pick<LoggedEvent, 'kind' | 'type' | 'code' | 'cause' | 'outcome' | 'message' | 'notes'>;

export const noCause: Cause = { kind: 'snapshot', outcome: 'unknown' };

/** `address` is the one that was used, not that of the instruction. */
export function faultCause({ name, cause, meaning }: Fault, address?: number): Cause {
  const byAddress = address === undefined ? undefined : causeAt(address);
  return { kind: 'fault', type: name, cause: cause ?? byAddress, outcome: 'ended', notes: [meaning] };
}

export function signalCause(name: string, address?: number): Cause {
  const fault = signalFault(name);
  return fault ? faultCause(fault, address) : { ...noCause, message: `stopped by ${name}` };
}

export function windowsCause(code: number, address?: number): Cause {
  if (WINDOWS_THROW_CODES.includes(code))
    return { kind: 'throw', code, outcome: 'uncaught', notes: ['This code stands for any C++ exception.'] };
  const fault = windowsException(code);
  if (fault) return { ...faultCause(fault, address), code };
  const note =
    'Landingpad does not know this code. A program or a library may raise one of its own with RaiseException.';
  return { kind: 'fault', code, outcome: 'ended', notes: [note] };
}

export function panicCause(category: string, code: number): Cause {
  const notes = findPanic(category, code) ? [] : [describeCategory(category)];
  return { kind: 'panic', type: category, code, outcome: 'ended', notes };
}

/** The category of a heap check ends in a line break, which puts its reason on the next line. That is always 0. */
export function heapCheckCategory(text: string): string | undefined {
  return /^ALLOC: ?[\da-f]{1,8}/i.exec(text)?.[0];
}
