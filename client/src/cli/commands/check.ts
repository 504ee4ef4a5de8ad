import { Option, type Command } from 'commander';
import type { CheckOptions } from '../check/run';
import { tuneEngineForAnalysis } from '../engine';
import { addMapping } from '../reports/path-map';
import { parseCount } from './options';

export function addCheckCommand(landingpad: Command): void {
  landingpad
    .command('check')
    .description('find what can go wrong when something leaves')
    .argument('[path...]', 'files and folders', ['.'])
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'sarif', 'carbide'])
        .default('text'),
    )
    .option('--rule <rule>', 'report and fix only this rule; may be repeated', (rule, rules?: string[]) => [
      ...(rules ?? []),
      rule,
    ])
    .option('--fix', 'apply the safe fixes, and report what remains')
    .option('--unsafe-fixes', 'with --fix or --diff, also take the first fix for review of each finding')
    .addOption(new Option('--diff', 'print what --fix would change, and change nothing').conflicts('format'))
    .addOption(
      new Option('--update-baseline', 'accept the present findings, so that only new ones are reported').conflicts([
        'fix',
        'diff',
      ]),
    )
    .option('--no-baseline', 'report accepted findings too')
    .option('--list-skipped', 'name the functions that were not analysed whole')
    .option(
      '--map-path <here=there>',
      'report the files of a shared folder by their paths on another machine',
      addMapping,
    )
    .option('-j, --jobs <count>', 'how many threads to check in', parseCount)
    .option('--no-cache', 'neither use an earlier run nor keep this one')
    .action(async (paths: string[], options: CheckOptions) => {
      tuneEngineForAnalysis();
      const { runCheck } = await import('../check/run');
      process.exitCode = await runCheck(paths, options);
    });
}
