/** Tells whether a file is the very one that ran. Variables are never read with any other. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { inspectElf } from '../symbols/elf';
import type { LoadedModule } from '../trace/values';

export function sizeAndTimeOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

/** For a module with no build id. A file that is newer than its process may have been rebuilt meanwhile. */
export function identityIfOlder(file: string, unixTime: number): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && Math.floor(stats.mtimeMs) <= unixTime ? sizeAndTimeOf(file) : undefined;
}

export function locate({ path: file }: Pick<LoadedModule, 'path'>, sysroot: string | undefined): string {
  return sysroot === undefined ? file : path.resolve(path.join(sysroot, file));
}

export function isRecordedFile(file: string, { identity }: LoadedModule): boolean {
  if (identity === undefined || !path.isAbsolute(file)) return false;
  const buildId = inspectElf(file, (elf) => elf.buildId);
  return buildId !== undefined && identity === (buildId || sizeAndTimeOf(file));
}

export function moduleAt<T extends LoadedModule>(address: number, modules: readonly T[]): T | undefined {
  return modules.find(({ start, end }) => start <= address && address < end);
}
