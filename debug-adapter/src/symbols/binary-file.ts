/** What the readers of ELF and PE files share. */
import { UserError } from '../../../common/errors';
import { withBytes } from '../trace/file';
import type { ByteSource } from '../trace/pages';
import type { MachineCode } from './pads/pad-code';

/** What naming code needs of a program or a library, on any system. */
export interface CodeFile extends MachineCode {
  readonly isX64: boolean;
  /** What a symbolizer wants added to an address. */
  readonly base: number;
  /** In hexadecimal. */
  readonly buildId: string;
  /** Those of the addresses for which the nearest symbol is the right one. */
  insideFunctions(addresses: readonly number[]): Set<number>;
}

export interface Section {
  address: number;
  offset: number;
  size: number;
}

export function entries(table: Buffer, size: number): Buffer[] {
  return Array.from({ length: table.length / size }, (_, index) => table.subarray(index * size, (index + 1) * size));
}

/** As many of the bytes at an address as the section that holds it has. */
export function bytesAt(source: ByteSource, sections: readonly Section[], address: number, length: number): Buffer {
  const section = sections.find(({ address: start, size }) => start <= address && address < start + size);
  if (!section) return Buffer.alloc(0);
  const skipped = address - section.address;
  return source.read(section.offset + skipped, Math.min(length, section.size - skipped));
}

export function ifReadable<T>(file: string, read: (source: ByteSource) => T | undefined): T | undefined {
  try {
    return withBytes(file, read);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
