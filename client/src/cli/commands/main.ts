#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { UserError } from '../../../../common/errors';
import { version } from '../../../../package.json';
import { hasRoomForThreads, needsSmallerReservations, rerunWithSmallerReservations } from '../address-space';
import { addCheckCommand } from './check';
import { addDapCommand } from './dap';
import { addExplainCommand } from './explain';
import { addFlagsCommand } from './flags';
import { addLspCommand } from './lsp';
import { addImportCommand } from './import';
import { addRecordCommand } from './record';
import { addShowCommand } from './show';
import { addSweepCommand } from './sweep';
import { ExitCode } from '../exit-codes';
import { tell } from '../tell';

const program = new Command('landingpad')
  .description('Exception-flow debugging for C++: where control goes when something fails, and what is lost.')
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

addCheckCommand(program);
addRecordCommand(program);
addShowCommand(program);
addImportCommand(program);
addSweepCommand(program);
addFlagsCommand(program);
addExplainCommand(program);
addLspCommand(program);
addDapCommand(program);

program.hook('preAction', (_, command) => {
  if (command.name() === 'check' && !hasRoomForThreads()) command.setOptionValue('jobs', 1);
});

const [, , subcommand = ''] = process.argv;

// Opening the stream would change it under the program that `record` shares it with.
if (subcommand !== 'record') {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
}

async function run(): Promise<void> {
  const mayParseSources = !['record', 'sweep', 'flags'].includes(subcommand);
  if (mayParseSources && needsSmallerReservations()) process.exitCode = await rerunWithSmallerReservations();
  // Given no arguments, commander misreads those that an editor's own Node is started with.
  else await program.parseAsync(process.argv);
}

run().catch((error: unknown) => {
  if (error instanceof UserError) tell(error.message);
  else if (!(error instanceof CommanderError)) console.error(error);
  const askedForHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = askedForHelp ? ExitCode.clean : ExitCode.couldNotRun;
});
