/** The little of an ELF file that recording needs to know. Only little-endian 64-bit files are understood. */
import { UserError } from '../../../common/errors';
import { withBytes } from '../trace/file';
import type { ByteSource } from '../trace/pages';

const SegmentType = { interpreter: 3, note: 4 };
const SectionType = { symbols: 2, dynamicSymbols: 11 };
const functionSymbolTypes = [2, 10];
const buildIdNote = 3;
const entrySize = { segment: 56, section: 64, symbol: 24 };

interface Region {
  type: number;
  offset: number;
  size: number;
}

function entries(table: Buffer, size: number): Buffer[] {
  return Array.from({ length: table.length / size }, (_, index) => table.subarray(index * size, (index + 1) * size));
}

const read64 = (bytes: Buffer, offset: number): number => Number(bytes.readBigUInt64LE(offset));
const padded = (size: number): number => Math.ceil(size / 4) * 4;

export class Elf {
  private readonly segments: Region[];
  private readonly sections: (Region & { nameOffset: number })[];
  private readonly sectionNames: Region | undefined;

  constructor(
    private readonly source: ByteSource,
    header: Buffer,
  ) {
    const table = (offsetField: number, countField: number, size: number): Buffer[] =>
      entries(source.read(read64(header, offsetField), header.readUInt16LE(countField) * size), size);
    this.segments = table(32, 56, entrySize.segment).map((entry) => {
      return { type: entry.readUInt32LE(0), offset: read64(entry, 8), size: read64(entry, 32) };
    });
    this.sections = table(40, 60, entrySize.section).map((entry) => {
      const [nameOffset, type] = [entry.readUInt32LE(0), entry.readUInt32LE(4)];
      return { nameOffset, type, offset: read64(entry, 24), size: read64(entry, 32) };
    });
    this.sectionNames = this.sections[header.readUInt16LE(62)];
  }

  get usesDynamicLoader(): boolean {
    return this.segments.some(({ type }) => type === SegmentType.interpreter);
  }

  /** The runtime's own type names are in its read-only data, where stripping leaves them. */
  get containsCxxRuntime(): boolean {
    const names = this.contents(this.sectionNames);
    const data = this.sections.find(({ nameOffset }) => names.indexOf('.rodata\0', nameOffset) === nameOffset);
    return this.contents(data).includes('N10__cxxabiv117__class_type_infoE\0');
  }

  /** In hexadecimal, and empty if there is none. */
  get buildId(): string {
    for (const segment of this.segments.filter(({ type }) => type === SegmentType.note)) {
      const notes = this.contents(segment);
      for (let at = 0; at + 12 <= notes.length;) {
        const start = at + 12 + padded(notes.readUInt32LE(at));
        const size = notes.readUInt32LE(at + 4);
        const isBuildId = notes.readUInt32LE(at + 8) === buildIdNote;
        if (isBuildId && notes.toString('latin1', at + 12, start) === 'GNU\0') {
          return notes.toString('hex', start, start + size);
        }
        at = start + padded(size);
      }
    }
    return '';
  }

  /** Those of the addresses that lie within the stated size of some function's symbol. */
  insideFunctions(addresses: readonly number[]): Set<number> {
    const functions = this.sections
      .filter(({ type }) => type === SectionType.symbols || type === SectionType.dynamicSymbols)
      .flatMap((section) => entries(this.contents(section), entrySize.symbol))
      .filter((symbol) => functionSymbolTypes.includes(symbol.readUInt8(4) & 0xf))
      .map((symbol) => ({ start: read64(symbol, 8), size: read64(symbol, 16) }))
      .sort((a, b) => b.start - a.start || a.size - b.size);
    const inside = new Set<number>();
    let nearestEnd = 0;
    for (const address of addresses.toSorted((a, b) => a - b)) {
      for (let next = functions.at(-1); next && next.start <= address; next = functions.at(-1)) {
        nearestEnd = Math.max(nearestEnd, next.start + next.size);
        functions.pop();
      }
      if (address < nearestEnd) inside.add(address);
    }
    return inside;
  }

  private contents(region: Region | undefined): Buffer {
    return region ? this.source.read(region.offset, region.size) : Buffer.alloc(0);
  }
}

/** Gives nothing for a file that cannot be read, or is of another kind. */
export function inspectElf<T>(file: string, inspect: (elf: Elf) => T): T | undefined {
  try {
    return withBytes(file, (source) => {
      const header = source.read(0, 64);
      const understood = header.length === 64 && header.toString('latin1', 0, 6) === '\x7fELF\x02\x01';
      return understood ? inspect(new Elf(source, header)) : undefined;
    });
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
