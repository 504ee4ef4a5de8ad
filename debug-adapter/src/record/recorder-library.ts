/** Compiles the preloaded recorder on first use, and caches it. */
import path from 'node:path';
import { buildNative } from './native-cache';

const libraryName = 'liblandingpad.so';
const compileFlags = [
  '-std=gnu11',
  '-O2',
  '-shared',
  '-fPIC',
  '-fvisibility=hidden',
  '-ftls-model=initial-exec',
  // Exceptions unwind through the hooks.
  '-fasynchronous-unwind-tables',
  '-pthread',
];

/** Only a sweep stands in front of `operator new`, so that a plain recording costs an allocation nothing. */
const variants = { recorder: ['linux', 'log'], sweeper: ['linux', 'log', 'sweep'] };

/** Returns the library's path. */
export async function buildRecorder(name: keyof typeof variants = 'recorder'): Promise<string> {
  const folder = await buildNative({
    name,
    language: 'C',
    sourceFolders: variants[name],
    flags: compileFlags,
    make: (draft, sources, compile) =>
      compile(...sources.filter((file) => file.endsWith('.c')), '-ldl', '-o', path.join(draft, libraryName)),
  });
  return path.join(folder, libraryName);
}
