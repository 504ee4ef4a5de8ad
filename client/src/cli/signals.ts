// What a signal means while the command runs a program for the user.
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { StartHooks } from '../../../debug-adapter/src/record/record';

const forwardedSignals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;

/** As a shell reports it. */
export function exitStatus({ exitCode, signal }: { exitCode?: number; signal?: string }): number {
  return exitCode ?? 128 + constants.signals[signal as NodeJS.Signals];
}

/** Outlives the program, whatever ends it, so that the trace is still written. */
export function signalForwarding(onInterruption: () => void): StartHooks {
  // Windows has only some of them.
  const signals = forwardedSignals.filter((name) => name in constants.signals);
  // A terminal sends these to the program itself, which must not get them twice.
  const fromKeyboard = isatty(0) ? ['SIGINT', 'SIGQUIT'] : [];
  let program: ChildProcess | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    if (!signal.startsWith('SIGUSR')) onInterruption();
    if (!fromKeyboard.includes(signal)) program?.kill(signal);
  };
  return {
    // Any later, a signal could end this process and leave the program running.
    beforeStart() {
      for (const signal of signals) process.on(signal, forward);
    },
    onStart(child) {
      program = child;
      for (const signal of signals) child.on('exit', () => process.off(signal, forward));
    },
  };
}

/** For programs that lead process groups of their own, which the terminal's signals do not reach. */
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
