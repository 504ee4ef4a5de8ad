import { InvalidArgumentError, Option, type Command } from 'commander';
import { loadSweep, type SweepRequest } from '../../../../debug-adapter/src';
import { ExitCode } from '../exit-codes';
import { abortOnSignals } from '../signals';
import { tell } from '../tell';
import { parseCount } from './options';

type Options = Pick<SweepRequest, 'jobs' | 'timeout' | 'failOnUncaught' | 'allowWrites' | 'values' | 'output'> & {
  format: 'text' | 'json';
};

const secondsInADay = 86_400;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= secondsInADay))
    throw new InvalidArgumentError('It must be above 0, and at most a day.');
  return seconds;
}

async function run(program: string, args: string[], { format, ...options }: Options): Promise<void> {
  const { sweep } = await loadSweep();
  const { SingleBar } = await import('cli-progress');
  const reports = await import('../reports/sweep');
  const bar = new SingleBar({
    format: '{bar} {value} of {total} allocations failed',
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
  });
  const onProgress = (done: number, total: number): void => (done === 1 ? bar.start(total, done) : bar.update(done));
  const signal = abortOnSignals();
  try {
    const command = { program, args, cwd: process.cwd(), env: process.env, signal };
    const result = await sweep({ ...command, ...options, onProgress }).finally(() => bar.stop());
    for (const warning of result.warnings) tell(warning);
    console.log(reports[format](result));
    if (result.failures.length > 0) process.exitCode = ExitCode.findings;
    else process.exitCode = result.unreachedRuns > 0 ? ExitCode.couldNotRun : ExitCode.clean;
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

export function addSweepCommand(landingpad: Command): void {
  landingpad
    .command('sweep')
    .description('fail each allocation of a program in turn, and report what leaks, panics, faults or hangs')
    .addOption(new Option('--format <format>', 'how to print the failures').choices(['text', 'json']).default('text'))
    .option('-o, --output <folder>', 'where to write their traces (default: a new temporary folder)')
    .option('-j, --jobs <count>', 'how many runs at once (default: one for each core)', parseCount)
    .option('--timeout <seconds>', 'the time limit of a run (default: 20 plain runs, and at least 5)', parseSeconds)
    .option('--fail-on-uncaught', 'count an uncaught std::bad_alloc as a failure')
    .option('--allow-writes', 'let the runs change the real files, not throw-away copies')
    .option('--values', "keep the program's variables in the traces of the failures")
    .argument('<program>')
    .argument('[args...]')
    .passThroughOptions()
    .action(run);
}
