import { Argument, type Command } from 'commander';
import { UserError } from '../../../../common/errors';
import { e32Flags } from '../../../../debug-adapter/src/record/e32-runtime';
import { tracerProjectLines } from '../../../../debug-adapter/src/record/device-tracer';
import { buildRecorder, linkFlags } from '../../../../debug-adapter/src/record/recorder-library';
import { windowsFlags } from '../../../../debug-adapter/src/record/windows-recorder';

async function preloadSetting(): Promise<string> {
  if (process.platform !== 'linux') throw new UserError('the preloaded recorder needs Linux');
  return `LD_PRELOAD=${await buildRecorder()}`;
}

const targets = {
  e32: async () => (await e32Flags()).join(' '),
  link: async () => (await linkFlags()).join(' '),
  preload: preloadSetting,
  symbian: async () => (await tracerProjectLines()).join('\n'),
  windows: async () => (await windowsFlags()).join(' '),
};
const targetHelp = [
  'e32: run Symbian engine code on Linux',
  'link: record a statically linked program',
  'preload: the library that records without this command',
  'symbian: lines for an .mmp file, to trace on a device',
  'windows: record a program from MinGW-w64',
].join('; ');

export function addFlagsCommand(landingpad: Command): void {
  landingpad
    .command('flags')
    .description("print what to add to a compiler's command line, after the sources")
    .addArgument(new Argument('<target>', targetHelp).choices(Object.keys(targets)))
    .action(async (target: keyof typeof targets) => console.log(await targets[target]()));
}
