import { Option, type Command } from 'commander';
import { tuneEngineForAnalysis } from '../engine';

export function addLspCommand(landingpad: Command): void {
  landingpad
    .command('lsp')
    .description('run the language server on standard input and output')
    // Language clients add these options by themselves.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .action(async () => {
      tuneEngineForAnalysis();
      const { serve } = await import('../../../../server/src');
      await serve(process.stdin, process.stdout);
    });
}
