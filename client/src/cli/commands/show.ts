import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { symbolsOption } from './import';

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
  landingpad
    .command('show')
    .description('print the unwinds of a trace or a log')
    .argument('<file>')
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .addOption(symbolsOption)
    .action(async (file: string, { format, symbols }: { format: 'text' | 'json'; symbols?: string }) => {
      const { openTraceOrLog } = await import('../../../../debug-adapter/src/import/import');
      const { report } = await (format === 'json' ? import('../reports/trace-json') : import('../reports/trace-text'));
      const trace = await openTraceOrLog(file, { symbols });
      try {
        await print(report(trace));
      } finally {
        trace.close();
      }
    });
}
