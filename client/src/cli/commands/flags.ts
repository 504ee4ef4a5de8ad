import { Argument, type Command } from 'commander';
import { e32Flags } from '../../../../debug-adapter/src/record/e32-runtime';

const targets = { e32: e32Flags };

export function addFlagsCommand(landingpad: Command): void {
  landingpad
    .command('flags')
    .description("print what to add to a compiler's command line, after the sources")
    .addArgument(new Argument('<target>', 'e32: run Symbian engine code on Linux').choices(Object.keys(targets)))
    .action(async (target: keyof typeof targets) => console.log((await targets[target]()).join(' ')));
}
