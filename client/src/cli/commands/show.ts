import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { addLogOptions, importOptions, type LogFlags } from './import';

const batchLength = 1 << 16;

/** A report may be far larger than memory, so it is made only as fast as it is read. */
async function print(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < batchLength) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  process.stdout.write(batch);
}

export function addShowCommand(landingpad: Command): void {
  addLogOptions(landingpad.command('show'))
    .description('print the unwinds of a trace or a log')
    .argument('<file>')
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(async (file: string, { format, ...flags }: LogFlags & { format: 'text' | 'json' }) => {
      const { openTraceOrLog } = await import('../../../../debug-adapter/src/import/import');
      const { report } = await (format === 'json' ? import('../reports/trace-json') : import('../reports/trace-text'));
      const trace = await openTraceOrLog(file, await importOptions(flags));
      try {
        await print(report(trace));
      } finally {
        trace.close();
      }
    });
}
