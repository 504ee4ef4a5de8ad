import type { Command } from 'commander';
import { addLogOptions, importOptions, type LogFlags } from './log-options';

export function addImportCommand(landingpad: Command): void {
  addLogOptions(landingpad.command('import'))
    .description('turn a log into a trace')
    .argument('<log>')
    .requiredOption('-o, --output <file>', 'the trace to write, such as run.unwind')
    .action(async (log: string, { output, ...flags }: LogFlags & { output: string }) => {
      const { importLog } = await import('../../../../debug-adapter/src/import/import');
      await importLog(log, output, await importOptions(flags));
    });
}
