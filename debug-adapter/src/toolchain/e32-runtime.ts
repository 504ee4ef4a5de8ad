/** The e32 host runtime, as flags for a user's compiler. */
import { cp, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { UserError } from '../../../common/errors';
import { installedPath } from '../../../common/installation';
import { buildNative, type NativeBuild } from './native-cache';
import { runTool } from '../host/tools';

/** Both g++ and clang accept each of these. */
const dialectFlags = [
  '-D__SYMBIAN32__',
  '-D_UNICODE',
  '-D_DEBUG',
  // Symbian's compilers allowed much that today's reject, and did not optimise on types.
  '-fpermissive',
  '-fno-strict-aliasing',
  // Plain `new` may give null. g++ needs the first of these to believe it, and clang the second.
  '-fcheck-new',
  '-fno-delete-null-pointer-checks',
  // An exception handler may leave from the instruction that faulted.
  '-fnon-call-exceptions',
];

const headers = installedPath('debug-adapter', 'native', 'e32', 'include');

const runtime: NativeBuild = {
  name: 'e32 runtime',
  language: 'C++',
  sourceFolders: ['e32', 'log'],
  avoidSpaces: true,
  // Without tail calls, a stack shows which function of the API the program called.
  flags: ['-std=c++17', '-O1', '-g', '-fPIC', '-fno-optimize-sibling-calls', ...dialectFlags],
  async make(folder, sources, compile) {
    const units = sources.filter((source) => source.endsWith('.cpp'));
    const objects = await pLimit(availableParallelism()).map(units, async (unit) => {
      const object = path.join(folder, `${path.parse(unit).name}.o`);
      await compile('-I', headers, '-c', unit, '-o', object);
      return object;
    });
    await runTool('ar', ['rcs', path.join(folder, 'libe32.a'), ...objects]);
    await Promise.all(objects.map((object) => rm(object)));
    await cp(headers, path.join(folder, 'include'), { recursive: true });
  },
};

/** What to add to a compiler's command line, after the sources. Builds the runtime on first use. */
export async function e32Flags(): Promise<string[]> {
  if (process.platform !== 'linux') throw new UserError('the e32 host runtime needs Linux');
  const folder = await buildNative(runtime);
  return [`-I${path.join(folder, 'include')}`, ...dialectFlags, `-L${folder}`, '-le32', '-ldl', '-pthread'];
}
