import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { printable } from '../../../../common/terminal';

/** Outlives the program, whatever ends it, so that the trace is still written. */
function forwardSignals(child: ChildProcess): void {
  // A terminal sends these to the program itself, which must not get them twice.
  const fromKeyboard = isatty(0) ? ['SIGINT', 'SIGQUIT'] : [];
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const) {
    const forward = (): boolean => fromKeyboard.includes(signal) || child.kill(signal);
    process.on(signal, forward);
    child.on('exit', () => process.off(signal, forward));
  }
}

/** As a shell reports it. */
function exitStatus({ exitCode, signal }: { exitCode?: number; signal?: string }): number {
  return exitCode ?? 128 + constants.signals[signal as NodeJS.Signals];
}

export function addRecordCommand(landingpad: Command): void {
  landingpad
    .command('record')
    .description('run a program and record its exceptions, leaves and panics')
    .requiredOption('-o, --output <file>', 'the trace to write, such as run.unwind')
    .argument('<program>')
    .argument('[args...]')
    .passThroughOptions()
    .action(async (program: string, args: string[], { output }: { output: string }) => {
      const { record } = await import('../../../../debug-adapter/src/record/record');
      const surroundings = { cwd: process.cwd(), env: process.env, stdio: 'inherit' } as const;
      const recording = await record({ program, args, output, ...surroundings, onStart: forwardSignals });
      const { unwindCount, warnings } = recording;
      const summary = `recorded ${unwindCount} unwind${unwindCount === 1 ? '' : 's'} in ${output}`;
      for (const line of [summary, ...warnings]) console.error(`landingpad: ${printable(line)}`);
      process.exitCode = exitStatus(recording);
    });
}
