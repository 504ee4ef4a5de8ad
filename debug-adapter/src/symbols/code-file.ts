import type { CodeFile } from './binary-file';
import { inspectElf } from './elf';
import { inspectPe } from './pe';

/** Gives nothing for a file that cannot be read, or is of no known kind. */
export function inspectCode<T>(file: string, inspect: (code: CodeFile) => T): T | undefined {
  return inspectElf(file, inspect) ?? inspectPe(file, inspect);
}
