import type { Module } from '../raw-log/records';
import type { LoadedModule } from '../trace/values';
import { identityIfOlder, locate } from '../values/modules';

/** `unixTime` is when their process began. */
export function loadedModules(
  modules: readonly Module[],
  unixTime: number,
  sysroot: string | undefined,
): LoadedModule[] {
  return modules.map((module) => ({
    path: module.path,
    start: Number(module.start),
    end: Number(module.end),
    bias: Number(module.bias),
    identity: module.buildId || identityIfOlder(locate(module, sysroot), unixTime),
  }));
}
