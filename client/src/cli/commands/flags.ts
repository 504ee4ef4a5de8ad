import { Argument, type Command } from 'commander';
import { loadToolchain, type FlagsTarget } from '../../../../debug-adapter/src';

const purposes: Record<FlagsTarget, string> = {
  e32: 'run Symbian engine code on Linux',
  link: 'record a statically linked program',
  preload: 'the library that records without this command',
  symbian: 'lines for an .mmp file, to trace on a device',
  windows: 'record a program from MinGW-w64',
};
const targetHelp = Object.entries(purposes)
  .map(([target, purpose]) => `${target}: ${purpose}`)
  .join('; ');

export function addFlagsCommand(landingpad: Command): void {
  landingpad
    .command('flags')
    .description("print what to add to a compiler's command line, after the sources")
    .addArgument(new Argument('<target>', targetHelp).choices(Object.keys(purposes)))
    .action(async (target: FlagsTarget) => {
      const { flagsFor } = await loadToolchain();
      console.log(await flagsFor(target));
    });
}
