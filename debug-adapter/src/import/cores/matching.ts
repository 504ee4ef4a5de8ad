/** Finds the files that a core dump's process had loaded, and refuses any other. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../../common/errors';
import { ifReadable } from '../../symbols/binary-file';
import { inspectElf } from '../../symbols/elf';
import type { LoadedModule } from '../../trace/values';
import { identityIfOlder } from '../../values/modules';
import type { CoreModule } from './core-file';

/** With no build id to go by, the file must be older than the dump and begin as the module did. */
function identityOf(module: CoreModule, file: string, dumpTime: number): string | undefined {
  if (module.buildId !== '') return module.buildId;
  const beginsAlike = ifReadable(file, (source) => source.read(0, module.head.length).equals(module.head));
  const identity = beginsAlike ? identityIfOlder(file, dumpTime) : undefined;
  return identity && (inspectElf(file, (elf) => elf.buildId) || identity);
}

export function loadedModule(module: CoreModule, file: string, dumpTime: number): LoadedModule {
  const { path: name, start, end, bias } = module;
  return { path: name, start, end, bias, identity: identityOf(module, file, dumpTime) };
}

/** Gives the first of the candidates that `isRight` takes, and otherwise says what is wrong with them. */
export function findProgram(dump: string, candidates: readonly string[], isRight: (file: string) => boolean): string {
  const found = candidates.map((file) => path.resolve(file)).find(isRight);
  if (found !== undefined) return found;
  const present = candidates.filter((file) => existsSync(file));
  const problem =
    present.length > 0
      ? `${dump} does not match ${present.join(' or ')}, which is another program or another build of it`
      : `${dump} is a core dump of ${candidates.join(' or ')}, which is missing`;
  throw new UserError(`${problem} (give the very file that ran with --symbols)`);
}
