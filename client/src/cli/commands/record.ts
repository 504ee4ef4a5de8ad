import { closeSync, openSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { counted } from '../../../../common/counted';
import { loadRecord, takeInheritance, type Inheritance, type Recording } from '../../../../debug-adapter/src';
import { exitStatus, signalForwarding } from '../signals';
import { tell } from '../tell';
import { collect, parseCount } from './options';

interface Options {
  output: string;
  keep: 'always' | 'on-failure';
  repeatUntilFail?: number;
  maxSize?: string;
  skipOutput?: boolean;
  values?: boolean;
  valuesFor?: string[];
}

function parseSize(text: string): string {
  if (!/^[1-9]\d{0,9}[KMG]?$/i.test(text))
    throw new InvalidArgumentError('It must be a number of bytes, or such as 500K, 64M or 2G.');
  return text;
}

function report(
  { kept, unwindCount, outputBytes, snapshotCount, warnings, advice = [] }: Recording,
  output: string,
): void {
  for (const line of [...warnings, ...advice]) tell(line);
  if (!kept) return;
  const memory = snapshotCount > 0 ? `memory from ${counted(snapshotCount, 'unwind')}, ` : '';
  const held = `${memory}command lines, exception messages and ${outputBytes > 0 ? counted(outputBytes, 'byte') + ' of' : 'no'} output`;
  tell(`recorded ${counted(unwindCount, 'unwind')} in ${output}, which holds ${held} (see import --redact)`);
}

/** An inherited pipe reaches its end, and a lock is released, only when this process has closed its copy too. */
function closeInherited({ descriptors }: Inheritance): void {
  for (const descriptor of descriptors) closeSync(descriptor);
  for (const stream of [0, 1]) {
    closeSync(stream);
    openSync('/dev/null', 'r+');
  }
}

async function run(program: string, args: string[], options: Options): Promise<void> {
  const inheritance = process.platform === 'linux' ? takeInheritance([program, ...args]) : undefined;
  const { hasFailed, record } = await loadRecord();
  const { repeatUntilFail: runs = 1, maxSize, skipOutput, valuesFor } = options;
  const values = options.values || valuesFor ? { conditions: valuesFor ?? [] } : undefined;
  const output = options.output.replaceAll('%p', String(process.pid));
  const isOutputADescriptor = /^\/(dev|proc)\//.test(output);
  const interruption = new AbortController();
  const forwarding = signalForwarding(() => interruption.abort(), inheritance?.ignoredSignals);
  const command = { program, args, cwd: process.cwd(), env: process.env, inheritance };
  for (let number = 1; ; number++) {
    const recording = await record({
      ...command,
      ...forwarding,
      output,
      maxSize,
      values,
      streams: 'shared',
      keepOutput: !skipOutput,
      keep: number < runs ? 'on-failure' : options.keep,
      onStart(...started) {
        forwarding.onStart(...started);
        if (inheritance && number === runs && !isOutputADescriptor) closeInherited(inheritance);
      },
    });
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
    .option('--values', 'keep the variables at the first and the last few unwinds of each route, and at a failure')
    .option(
      '--values-for <condition>',
      "keep them at every unwind that matches, such as 'type:out_of_range' (repeatable)",
      collect,
    )
    .argument('<program>')
    .argument('[args...]')
    .passThroughOptions()
    .action(run);
}
