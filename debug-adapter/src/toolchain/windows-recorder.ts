/** Compiles the recorder for Windows on first use, and caches it. */
import { readdir, readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { buildNative, unitsOf } from './native-cache';

/** The name of each hook ends in a zero byte, in the string table of its object file. */
async function hookedBy(object: string): Promise<string[]> {
  const names = (await readFile(object, 'latin1')).matchAll(/__wrap_(\w+)\0/g);
  return Array.from(names, ([, symbol = '']) => symbol);
}

/** What to add to the link of an EXE from MinGW-w64. */
export async function windowsFlags(): Promise<string[]> {
  const folder = await buildNative({
    name: 'Windows recorder',
    language: 'MinGW C',
    sourceFolders: ['windows', 'abi', 'log'],
    flags: ['-std=gnu11', '-O2', '-D_WIN32_WINNT=_WIN32_WINNT_WIN8', '-DWIN32_LEAN_AND_MEAN'],
    avoidSpaces: true,
    // The objects are not merged into one, because `ld -r` refuses objects that use the loader's thread-local storage.
    make: (draft, sources, compile) =>
      pLimit(availableParallelism()).map(unitsOf(sources), (unit) =>
        compile('-c', unit, '-o', path.join(draft, `${path.parse(unit).name}.o`)),
      ),
  });
  const objects = (await readdir(folder)).sort().map((name) => path.join(folder, name));
  const hooked = new Set((await Promise.all(objects.map(hookedBy))).flat());
  const options = [...objects, ...Array.from(hooked, (symbol) => `--wrap=${symbol}`), '--build-id'];
  // --wrap reaches the runtime's calls of itself only where the runtime is linked in.
  return [`-Wl,${options.join()}`, '-static-libstdc++', '-static-libgcc'];
}
