// What a signal means while the command runs a program for the user.
import { constants } from 'node:os';
import { signalNumber, type ProcessEnd, type RecordRequest, type RunningProgram } from '../../../debug-adapter/src';

const interruptions: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'];
/** Node keeps SIGPROF and the signals of faults for itself, and cannot name the real-time ones. */
const otherSignals: NodeJS.Signals[] = [
  'SIGABRT',
  'SIGUSR1',
  'SIGUSR2',
  'SIGALRM',
  'SIGVTALRM',
  'SIGCONT',
  'SIGTSTP',
  'SIGURG',
  'SIGXCPU',
  'SIGWINCH',
  'SIGIO',
  'SIGPWR',
];

/** Gives the exit status that a shell would report. */
export function exitStatus({ exitCode, signal = '' }: ProcessEnd): number {
  return exitCode ?? 128 + signalNumber(signal);
}

/**
 * Passes signals on to the program, so that this process outlives it and writes the trace. `ignored` is a signal mask.
 */
export function signalForwarding(
  onInterruption: () => void,
  ignored = 0n,
): Required<Pick<RecordRequest, 'beforeStart' | 'onStart' | 'onSuspension'>> {
  const wanted = process.platform === 'linux' ? [...interruptions, ...otherSignals] : interruptions;
  // Windows has only some of these signals.
  const signals = wanted.filter((name) => name in constants.signals);
  const interrupts = (signal: NodeJS.Signals): boolean =>
    interruptions.includes(signal) && ((ignored >> BigInt(constants.signals[signal] - 1)) & 1n) === 0n;
  let program: RunningProgram | undefined;
  let early: NodeJS.Signals[] = [];
  let isSuspending = false;
  const forward = (signal: NodeJS.Signals): void => {
    if (interrupts(signal)) onInterruption();
    if (signal === 'SIGTSTP') isSuspending = true;
    if (program) program.forward(signal);
    else early.push(signal);
  };
  return {
    // The handlers are installed before the start, or a signal could end this process and leave the program running.
    beforeStart() {
      early = [];
      for (const signal of signals) if (!process.listeners(signal).includes(forward)) process.on(signal, forward);
    },
    onStart(started) {
      program = started;
      for (const signal of early) started.forward(signal);
      void started.ended.then(() => {
        program = undefined;
        // With the handlers gone, the user can interrupt the writing of a long trace.
        for (const signal of signals.filter(interrupts)) process.off(signal, forward);
      });
    },
    // A shell takes back the terminal when this process stops, so this process stops only after the program has.
    onSuspension(signal) {
      if (signal !== 'SIGTSTP' && !isSuspending) return;
      isSuspending = false;
      process.off('SIGTSTP', forward);
      process.kill(process.pid, 'SIGTSTP');
      process.on('SIGTSTP', forward);
    },
  };
}

/**
 * Turns an interruption into an abort. It is for programs in their own process groups, which the terminal does not
 * signal.
 */
export function abortOnSignals(): AbortSignal {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      process.exitCode = exitStatus({ signal });
      interruption.abort();
    });
  }
  return interruption.signal;
}
