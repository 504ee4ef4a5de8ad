/** The little of an ELF file that recording needs to know. Only little-endian files are understood. */
import { zeroEnded } from '../host/bytes';
import type { ByteSource } from '../trace/pages';
import { bytesAt, entries, ifReadable, type CodeFile } from './binary-file';

const SegmentType = { interpreter: 3, note: 4 };
const SectionType = { program: 1, symbols: 2, relocations: 4, dynamicSymbols: 11 };
const functionSymbolTypes = [2, 10];
const buildIdNote = 3;
const compressedFlag = 0x800;
/** The first field of a compressed section's header says how it is compressed. */
const zstdCompression = 2;

/** Where the fields lie, by the class that the fifth byte of the file gives. */
const layout64 = {
  readAddress: (bytes: Buffer, offset: number): number => Number(bytes.readBigUInt64LE(offset)),
  segments: { table: 32, count: 56, entrySize: 56, offset: 8, size: 32 },
  sections: { table: 40, count: 60, entrySize: 64, address: 16, offset: 24, size: 32, link: 40, names: 62 },
  symbols: { entrySize: 24, info: 4, value: 8, size: 16 },
};
const layout32: typeof layout64 = {
  readAddress: (bytes, offset) => bytes.readUInt32LE(offset),
  segments: { table: 28, count: 44, entrySize: 32, offset: 4, size: 16 },
  sections: { table: 32, count: 48, entrySize: 40, address: 12, offset: 16, size: 20, link: 24, names: 50 },
  symbols: { entrySize: 16, info: 12, value: 4, size: 8 },
};
const layouts: Record<string, typeof layout64> = { '\x7fELF\x01\x01': layout32, '\x7fELF\x02\x01': layout64 };
const Machine = { arm: 40, x64: 62 };
const relocation64 = { entrySize: 24, symbol: 12 };

interface Region {
  type: number;
  offset: number;
  size: number;
}

const nameIn = (names: Buffer, at: number): string => names.toString('latin1', at, names.indexOf(0, at));

const padded = (size: number): number => Math.ceil(size / 4) * 4;

export function notesIn(bytes: Buffer): { owner: string; type: number; contents: Buffer }[] {
  const notes = [];
  for (let at = 0; at + 12 <= bytes.length;) {
    const [start, size] = [at + 12 + padded(bytes.readUInt32LE(at)), bytes.readUInt32LE(at + 4)];
    const owner = zeroEnded(bytes.subarray(at + 12, start));
    notes.push({ owner, type: bytes.readUInt32LE(at + 8), contents: bytes.subarray(start, start + size) });
    at = start + padded(size);
  }
  return notes;
}

export class Elf implements CodeFile {
  readonly base = 0;
  private readonly segments: Region[];
  private readonly sections: (Region & { nameOffset: number; flags: number; link: number; address: number })[];
  readonly isX64: boolean;
  private readonly isArm: boolean;
  private readonly sectionNames: Region | undefined;

  constructor(
    private readonly source: ByteSource,
    header: Buffer,
    private readonly layout: typeof layout64,
  ) {
    const { readAddress, segments, sections } = layout;
    const table = (fields: typeof segments): Buffer[] => {
      const size = header.readUInt16LE(fields.count) * fields.entrySize;
      return entries(source.read(readAddress(header, fields.table), size), fields.entrySize);
    };
    const extent = (entry: Buffer, fields: typeof segments): Omit<Region, 'type'> => {
      return { offset: readAddress(entry, fields.offset), size: readAddress(entry, fields.size) };
    };
    this.segments = table(segments).map((entry) => ({ type: entry.readUInt32LE(0), ...extent(entry, segments) }));
    this.sections = table(sections).map((entry) => {
      const [nameOffset, type, flags] = [entry.readUInt32LE(0), entry.readUInt32LE(4), entry.readUInt32LE(8)];
      const address = readAddress(entry, sections.address);
      return { nameOffset, type, flags, address, link: entry.readUInt32LE(sections.link), ...extent(entry, sections) };
    });
    this.sectionNames = this.sections[header.readUInt16LE(sections.names)];
    this.isArm = header.readUInt16LE(18) === Machine.arm;
    this.isX64 = layout === layout64 && header.readUInt16LE(18) === Machine.x64;
  }

  get usesDynamicLoader(): boolean {
    return this.segments.some(({ type }) => type === SegmentType.interpreter);
  }

  /** The runtime's own type names are in its read-only data, where stripping leaves them. */
  get containsCxxRuntime(): boolean {
    return this.contents(this.sectionNamed('.rodata')).includes('N10__cxxabiv117__class_type_infoE\0');
  }

  get containsRecorder(): boolean {
    return this.sectionNamed('landingpad_hooks') !== undefined;
  }

  get hasDebugInformation(): boolean {
    return (this.sectionNamed('.debug_info') ?? this.sectionNamed('.zdebug_info')) !== undefined;
  }

  get hasZstdSections(): boolean {
    const compressed = this.sections.filter(({ flags }) => flags & compressedFlag);
    return compressed.some(({ offset }) => this.source.read(offset, 1)[0] === zstdCompression);
  }

  /** The name of its separate debug file. */
  get debugLink(): string | undefined {
    return nameIn(this.contents(this.sectionNamed('.gnu_debuglink')), 0) || undefined;
  }

  /** In hexadecimal, and empty if there is none. */
  get buildId(): string {
    const segments = this.segments.filter(({ type }) => type === SegmentType.note);
    const notes = segments.flatMap((segment) => notesIn(this.contents(segment)));
    return notes.find(({ owner, type }) => owner === 'GNU' && type === buildIdNote)?.contents.toString('hex') ?? '';
  }

  /** Those of the addresses that lie within the stated size of some function's symbol. */
  insideFunctions(addresses: readonly number[]): Set<number> {
    const functions = this.functions().sort((a, b) => b.start - a.start || a.size - b.size);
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

  addressOfFunction(name: string): number | undefined {
    const wanted = `${name}\0`;
    const found = this.functions().find(({ names, at }) => names.toString('latin1', at, at + wanted.length) === wanted);
    return found?.start;
  }

  functionList(): string[] {
    return this.functions().map(({ names, at }) => nameIn(names, at));
  }

  functionNames(): Map<number, string> {
    const defined = this.functions().filter(({ size }) => size > 0);
    return new Map(defined.map(({ start, names, at }) => [start, nameIn(names, at)]));
  }

  /** What the loader puts in each pointer of a 64-bit file, by the pointer's address. */
  importNames(): Map<number, string> {
    const imports = new Map<number, string>();
    for (const table of this.sections.filter(({ type }) => type === SectionType.relocations)) {
      const symbolTable = this.sections[table.link];
      const [symbols, names] = [
        this.contents(symbolTable),
        this.contents(symbolTable && this.sections[symbolTable.link]),
      ];
      for (const relocation of entries(this.contents(table), relocation64.entrySize)) {
        const at = relocation.readUInt32LE(relocation64.symbol) * layout64.symbols.entrySize;
        if (at > 0 && at < symbols.length)
          imports.set(layout64.readAddress(relocation, 0), nameIn(names, symbols.readUInt32LE(at)));
      }
    }
    return imports;
  }

  codeAt(address: number, length: number): Buffer {
    const loaded = this.sections.filter((section) => section.type === SectionType.program && section.address > 0);
    return bytesAt(this.source, loaded, address, length);
  }

  private sectionNamed(name: string): Region | undefined {
    const names = this.contents(this.sectionNames);
    return this.sections.find(({ nameOffset }) => nameIn(names, nameOffset) === name);
  }

  /** Each one's name is at `at` in `names`. */
  private functions(): { start: number; size: number; names: Buffer; at: number }[] {
    const { readAddress, symbols } = this.layout;
    const tables = this.sections.filter(
      ({ type }) => type === SectionType.symbols || type === SectionType.dynamicSymbols,
    );
    return tables.flatMap((table) => {
      const names = this.contents(this.sections[table.link]);
      return entries(this.contents(table), symbols.entrySize)
        .filter((symbol) => functionSymbolTypes.includes(symbol.readUInt8(symbols.info) & 0xf))
        .map((symbol) => {
          const value = readAddress(symbol, symbols.value);
          // On ARM the lowest bit marks Thumb code.
          const start = this.isArm ? value - (value % 2) : value;
          return { start, size: readAddress(symbol, symbols.size), names, at: symbol.readUInt32LE(0) };
        });
    });
  }

  private contents(region: Region | undefined): Buffer {
    return region ? this.source.read(region.offset, region.size) : Buffer.alloc(0);
  }
}

/** Gives nothing for bytes of another kind. */
export function elfIn(source: ByteSource): Elf | undefined {
  const header = source.read(0, 64);
  const layout = header.length === 64 ? layouts[header.toString('latin1', 0, 6)] : undefined;
  return layout && new Elf(source, header, layout);
}

/** Gives nothing for a file that cannot be read, or is of another kind. */
export function inspectElf<T>(file: string, inspect: (elf: Elf) => T): T | undefined {
  return ifReadable(file, (source) => {
    const elf = elfIn(source);
    return elf && inspect(elf);
  });
}
