/** How WinDbg and the blue screen name a bug check of Windows's kernel. */
import { bugCheckCause } from '../reading/causes';
import { hex, type LineRule, type LogFormat } from '../reading/format';
import { dumpAdvice } from './event-viewer';

/** The common ones, for a log that gives only the code. */
const names: Record<number, string> = {
  0x0a: 'IRQL_NOT_LESS_OR_EQUAL',
  0x18: 'REFERENCE_BY_POINTER',
  0x19: 'BAD_POOL_HEADER',
  0x1a: 'MEMORY_MANAGEMENT',
  0x1e: 'KMODE_EXCEPTION_NOT_HANDLED',
  0x3b: 'SYSTEM_SERVICE_EXCEPTION',
  0x50: 'PAGE_FAULT_IN_NONPAGED_AREA',
  0x7e: 'SYSTEM_THREAD_EXCEPTION_NOT_HANDLED',
  0x7f: 'UNEXPECTED_KERNEL_MODE_TRAP',
  0x8e: 'KERNEL_MODE_EXCEPTION_NOT_HANDLED',
  0x9f: 'DRIVER_POWER_STATE_FAILURE',
  0xc2: 'BAD_POOL_CALLER',
  0xc4: 'DRIVER_VERIFIER_DETECTED_VIOLATION',
  0xd1: 'DRIVER_IRQL_NOT_LESS_OR_EQUAL',
  0xef: 'CRITICAL_PROCESS_DIED',
  0x109: 'CRITICAL_STRUCTURE_CORRUPTION',
  0x133: 'DPC_WATCHDOG_VIOLATION',
  0x139: 'KERNEL_SECURITY_CHECK_FAILURE',
  0x13a: 'KERNEL_MODE_HEAP_CORRUPTION',
};

export const bugCheckFormat: LogFormat = {
  description: "a bug check of Windows's kernel",
  open(_, crash) {
    /** An analysis gives the code several times, before its stack and after it. */
    const tell = (code: number, name: string | undefined = names[code], isHeading = false): void => {
      const cause = bugCheckCause(code, name);
      const isSame = crash.cause?.message === cause.message && !(isHeading && crash.hasStack);
      // The debugger reports its own breakpoint as the system stops.
      const isBare = crash.cause === undefined ? !isHeading : crash.cause.cause === 'breakpoint' && !crash.hasStack;
      if (isBare || (isSame && isHeading)) crash.revise(cause, dumpAdvice);
      else if (!isSame) crash.tell(cause, dumpAdvice);
    };

    const rules: LineRule[] = [
      {
        pattern:
          /(?:BugCheck (?=\w+, \{)|BUGCHECK_CODE: {1,4}|Fatal System Error: 0x|\*\*\* STOP: 0x)([\dA-Fa-f]{1,8})\b/,
        proves: true,
        take: ([, code]) => tell(hex(code)),
      },
      { pattern: /Bugcheck Analysis/, proves: true, take: () => undefined },
      {
        clue: /[A-Z][A-Z] \([\da-f]{1,8}\)$/,
        pattern: /(?<!\S)([A-Z]{2,20}(?:_[A-Z\d]{1,20}){1,8}) \(([\da-f]{1,8})\)$/,
        proves: ([, name, code]) => names[hex(code)] === name,
        accepts: ({ index, 1: name, 2: code }) => index === 0 || names[hex(code)] === name,
        take: ([, name, code]) => tell(hex(code), name, true),
      },
      {
        pattern: /Arg1: ([\da-f]{8,16}), [Mm]emory referenced/,
        follows: true,
        take: ([, digits]) => (crash.cause &&= { ...crash.cause, address: `0x${BigInt(`0x${digits}`).toString(16)}` }),
      },
    ];
    return { rules };
  },
};
