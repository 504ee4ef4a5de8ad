/** Compiles the recorder on first use, and caches it. */
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { inspectElf } from '../symbols/elf';
import { buildNative, spacelessSources, unitsOf } from './native-cache';

const libraryName = 'liblandingpad.so';
const compileFlags = [
  '-std=gnu11',
  '-O2',
  '-D_GNU_SOURCE',
  '-fPIC',
  '-fvisibility=hidden',
  '-ftls-model=initial-exec',
  // Exceptions unwind through the hooks.
  '-fasynchronous-unwind-tables',
  '-pthread',
];

/** Binding a function at its first call takes more stack than a signal handler may have. */
const libraryFlags = ['-shared', '-Wl,-z,now', '-ldl'];
const commonFolders = ['linux', 'abi', 'log', 'include'];

/** Only a sweep stands in front of `operator new`, so that a plain recording costs an allocation nothing. */
const variants = { recorder: commonFolders, sweeper: [...commonFolders, 'sweep'] };

/** Returns the library's path. */
export async function buildRecorder(name: keyof typeof variants = 'recorder'): Promise<string> {
  const folder = await buildNative({
    name,
    language: 'C',
    sourceFolders: variants[name],
    flags: compileFlags,
    make: (draft, sources, compile) =>
      compile(...unitsOf(sources), ...libraryFlags, '-o', path.join(draft, libraryName)),
  });
  return path.join(folder, libraryName);
}

/** A preloaded recorder and the program's libraries look for these. */
const exportedSymbols = ['landingpad_linked_copy_runs', 'landingpad_stack_event_1', 'landingpad_observer_1'];

/** The hooks refer to std::rethrow_exception only weakly. Requiring this symbol pulls it out of either runtime's archive. */
const currentException = '_ZSt17current_exceptionv';

/** What to add to the link of a C++ program that cannot preload the recorder. */
export async function linkFlags(): Promise<string[]> {
  if (process.platform !== 'linux') throw new UserError('the linked recorder needs Linux');
  const objectName = 'landingpad.o';
  const folder = await buildNative({
    name: 'linked recorder',
    language: 'C',
    sourceFolders: commonFolders,
    flags: [...compileFlags, '-DLANDINGPAD_LINKED'],
    avoidSpaces: true,
    make: (draft, sources, compile) =>
      compile(...unitsOf(sources), '-r', '-nostdlib', '-o', path.join(draft, objectName)),
  });
  const object = path.join(folder, objectName);
  const functions = inspectElf(object, (elf) => elf.functionList()) ?? [];
  const hooked = functions.flatMap((name) => /^__wrap_(\w+)$/.exec(name)?.[1] ?? []);
  const options = [
    ...hooked.map((symbol) => `--wrap=${symbol}`),
    `--undefined=${currentException}`,
    ...exportedSymbols.map((symbol) => `--export-dynamic-symbol=${symbol}`),
    // A static link otherwise leaves out the index of the unwind tables.
    '--eh-frame-hdr',
  ];
  return [`-I${await spacelessSources('include')}`, `-Wl,${[object, ...options].join()}`, '-pthread'];
}
