import { InvalidArgumentError, Option, type Command } from 'commander';
import { counted } from '../../../../common/counted';
import type { Recording } from '../../../../debug-adapter/src/record/record';
import { exitStatus, signalForwarding } from '../signals';
import { tell } from '../tell';
import { parseCount } from './options';

interface Options {
  output: string;
  keep: 'always' | 'on-failure';
  repeatUntilFail?: number;
  maxSize?: string;
  skipOutput?: boolean;
}

function parseSize(text: string): string {
  if (!/^[1-9]\d{0,9}[KMG]?$/i.test(text))
    throw new InvalidArgumentError('It must be a number of bytes, or such as 500K, 64M or 2G.');
  return text;
}

function report({ kept, unwindCount, warnings }: Recording, output: string): void {
  if (kept) tell(`recorded ${counted(unwindCount, 'unwind')} in ${output}`);
  for (const warning of warnings) tell(warning);
}

async function run(program: string, args: string[], options: Options): Promise<void> {
  const { hasFailed, record } = await import('../../../../debug-adapter/src/record/record');
  const { repeatUntilFail: runs = 1, maxSize, skipOutput } = options;
  const output = options.output.replaceAll('%p', String(process.pid));
  const interruption = new AbortController();
  const request = {
    program,
    args,
    output,
    maxSize,
    ...signalForwarding(() => interruption.abort()),
    keepOutput: !skipOutput,
    cwd: process.cwd(),
    env: process.env,
  };
  for (let number = 1; ; number++) {
    const recording = await record({ ...request, stdio: 'inherit', keep: number < runs ? 'on-failure' : options.keep });
    const failed = hasFailed(recording);
    if (!failed && number < runs && !interruption.signal.aborted) continue;
    if (runs > 1) tell(failed ? `run ${number} of ${runs} failed` : `${number} of ${runs} runs passed`);
    report(recording, output);
    process.exitCode = exitStatus(recording);
    return;
  }
}

export function addRecordCommand(landingpad: Command): void {
  landingpad
    .command('record')
    .description('run a program and record its exceptions, leaves, panics and faults')
    .requiredOption('-o, --output <file>', 'the trace to write, such as run.unwind (%p stands for a process id)')
    .addOption(
      new Option('--keep <when>', 'when to write the trace').choices(['always', 'on-failure']).default('always'),
    )
    .option('--repeat-until-fail <count>', 'run it up to so many times, and keep the first run that fails', parseCount)
    .option(
      '--max-size <size>',
      "the limit of each process's log, past which its oldest events go (default: 1G)",
      parseSize,
    )
    .option('--skip-output', "keep the program's output out of the trace")
    .argument('<program>')
    .argument('[args...]')
    .passThroughOptions()
    .action(run);
}
