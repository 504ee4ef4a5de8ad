import { Argument, type Command } from 'commander';
import { UserError } from '../../../../common/errors';

async function preloadSetting(): Promise<string> {
  if (process.platform !== 'linux') throw new UserError('the preloaded recorder needs Linux');
  const { buildRecorder } = await import('../../../../debug-adapter/src/toolchain/recorder-library');
  return `LD_PRELOAD=${await buildRecorder()}`;
}

const targets = {
  async e32() {
    const { e32Flags } = await import('../../../../debug-adapter/src/toolchain/e32-runtime');
    return (await e32Flags()).join(' ');
  },
  async link() {
    const { linkFlags } = await import('../../../../debug-adapter/src/toolchain/recorder-library');
    return (await linkFlags()).join(' ');
  },
  preload: preloadSetting,
  async symbian() {
    const { tracerProjectLines } = await import('../../../../debug-adapter/src/toolchain/device-tracer');
    return (await tracerProjectLines()).join('\n');
  },
  async windows() {
    const { windowsFlags } = await import('../../../../debug-adapter/src/toolchain/windows-recorder');
    return (await windowsFlags()).join(' ');
  },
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
