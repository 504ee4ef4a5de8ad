/** Gets the recorder into a Linux program, or says why it cannot be. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { UserError } from '../../../common/errors';
import { inspectElf, type Elf } from '../symbols/elf';
import { inspectPe } from '../symbols/pe';
import type { Command } from '../host/tools';

export function checkRecordable({ program, cwd, env }: Command, purpose: 'record' | 'sweep'): void {
  if (process.platform !== 'linux') throw new UserError(`cannot ${purpose} ${program}: that needs Linux`);
  if (!existsSync(cwd)) throw new UserError(`cannot start ${program} in ${cwd}: no such folder`);
  const file = program.includes('/')
    ? path.resolve(cwd, program)
    : which.sync(program, { path: env.PATH, nothrow: true });
  if (file !== null && inspectPe(file, () => true))
    throw new UserError(`cannot ${purpose} ${program}: it is a Windows program`);
  // A sweep needs the preloaded library, whatever is linked in.
  const isClosed = (elf: Elf): boolean => !elf.usesDynamicLoader && (purpose === 'sweep' || !elf.containsRecorder);
  if (file === null || !inspectElf(file, isClosed)) return;
  const remedy = purpose === 'sweep' ? 'link it dynamically' : 'link it again with $(landingpad flags link)';
  throw new UserError(
    `cannot ${purpose} ${program}: it is statically linked, so it cannot load the recorder (${remedy})`,
  );
}

function joinList(...items: (string | undefined)[]): string {
  return items.filter(Boolean).join(':');
}

export function preloading(env: NodeJS.ProcessEnv, library: string): NodeJS.ProcessEnv {
  if (/[:;]/.test(library))
    throw new UserError(`cannot preload ${library}: set XDG_CACHE_HOME to a path without : or ;`);
  // A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH.
  const byName = library.includes(' ');
  return {
    ...env,
    LD_PRELOAD: joinList(byName ? path.basename(library) : library, env.LD_PRELOAD),
    ...(byName && { LD_LIBRARY_PATH: joinList(env.LD_LIBRARY_PATH, path.dirname(library)) }),
    // AddressSanitizer otherwise refuses to start unless it is the first library.
    ASAN_OPTIONS: joinList('verify_asan_link_order=0', env.ASAN_OPTIONS),
  };
}
