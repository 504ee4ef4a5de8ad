import { Option, type Command } from 'commander';

export const symbolsOption = new Option('--symbols <file>', "a linker map or an ELF file that names a log's addresses");

export function addImportCommand(landingpad: Command): void {
  landingpad
    .command('import')
    .description('turn a log into a trace')
    .argument('<log>')
    .requiredOption('-o, --output <file>', 'the trace to write, such as run.unwind')
    .addOption(symbolsOption)
    .action(async (log: string, { output, symbols }: { output: string; symbols?: string }) => {
      const { importLog } = await import('../../../../debug-adapter/src/import/import');
      await importLog(log, output, { symbols });
    });
}
