import { UserError } from '../../../common/errors';
import { isSystemModule } from '../../../common/system-code';
import type { LoadedModule } from '../trace/values';
import { hasGdb, withGdb } from './gdb';
import { isRecordedFile, locate } from './modules';

/** The names of each enumeration's values, as far as gdb is there and finds the type. A number serves otherwise. */
export async function readEnumerators(
  types: readonly string[],
  modules: readonly LoadedModule[],
  sysroot: string | undefined,
): Promise<Map<string, Map<bigint, string>>> {
  const found = new Map<string, Map<bigint, string>>();
  const own = modules
    .map((module) => ({ ...module, file: locate(module, sysroot) }))
    .filter((module) => !isSystemModule(module.path) && isRecordedFile(module.file, module));
  const orNothing = (error: unknown): never[] => {
    if (error instanceof UserError) return [];
    throw error;
  };
  if (own.length === 0 || !hasGdb()) return found;
  await withGdb(async (gdb) => {
    await gdb.ask('loadModules', { modules: own }).catch(orNothing);
    for (const name of types) {
      const pairs = await gdb.ask('enumerators', { name }).catch(orNothing);
      // Of two names for one value, the first is kept.
      found.set(name, new Map(pairs.toReversed().map(([value, enumerator]) => [BigInt(value), enumerator])));
    }
  });
  return found;
}
