// What a signal means while the command runs a program for the user.
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

const forwardedSignals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;

/** As a shell reports it. */
export function exitStatus({ exitCode, signal }: { exitCode?: number; signal?: string }): number {
  return exitCode ?? 128 + constants.signals[signal as NodeJS.Signals];
}

/** Outlives the program, whatever ends it, so that the trace is still written. */
export function forwardSignals(child: ChildProcess, onInterruption: () => void): void {
  // A terminal sends these to the program itself, which must not get them twice.
  const fromKeyboard = isatty(0) ? ['SIGINT', 'SIGQUIT'] : [];
  // Windows has only some of them.
  for (const signal of forwardedSignals.filter((name) => name in constants.signals)) {
    const forward = (): void => {
      if (!signal.startsWith('SIGUSR')) onInterruption();
      if (!fromKeyboard.includes(signal)) child.kill(signal);
    };
    process.on(signal, forward);
    child.on('exit', () => process.off(signal, forward));
  }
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
