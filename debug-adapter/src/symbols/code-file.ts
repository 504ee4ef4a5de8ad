import { inspectElf } from './elf';
import { inspectPe } from './pe';

/** What naming code needs of a program or a library, on any system. */
export interface CodeFile {
  readonly isX64: boolean;
  /** What a symbolizer wants added to an address. */
  readonly base: number;
  /** In hexadecimal. */
  readonly buildId: string;
  /** Those of the addresses for which the nearest symbol is the right one. */
  insideFunctions(addresses: readonly number[]): Set<number>;
  /** By address. */
  functionNames(): Map<number, string>;
  /** What the loader puts in each pointer, by the pointer's address. */
  importNames(): Map<number, string>;
  /** As many of these bytes as the file has. */
  codeAt(address: number, length: number): Buffer;
}

/** Gives nothing for a file that cannot be read, or is of no known kind. */
export function inspectCode<T>(file: string, inspect: (code: CodeFile) => T): T | undefined {
  return inspectElf(file, inspect) ?? inspectPe(file, inspect);
}
