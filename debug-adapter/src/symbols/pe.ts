/** The little of a Windows EXE or DLL that recording needs to know. Addresses count from the start of the image. */
import type { ByteSource } from '../trace/pages';
import { bytesAt, entries, ifReadable, type CodeFile, type Section } from './binary-file';
import { zeroEnded } from '../host/bytes';

/** Where the fields lie, counting from the signature. Those after `optionalSize` are a 64-bit file's. */
const Header = {
  machine: 4,
  sectionCount: 6,
  timeStamp: 8,
  symbols: 12,
  symbolCount: 16,
  optionalSize: 20,
  optional: 24,
  base: 48,
  debug: 184,
  size: 264,
};
const Size = { section: 40, symbol: 18, shortName: 8, debugEntry: 28, guid: 16 };
const x64 = 0x8664;
const codeView = 2;
const functionType = 0x20;

export class Pe implements CodeFile {
  private readonly sections: (Section & { name: string })[];
  readonly isX64: boolean;
  readonly base: number;

  constructor(
    private readonly source: ByteSource,
    private readonly header: Buffer,
    headerOffset: number,
  ) {
    const table = headerOffset + Header.optional + header.readUInt16LE(Header.optionalSize);
    this.sections = entries(
      source.read(table, header.readUInt16LE(Header.sectionCount) * Size.section),
      Size.section,
    ).map((entry) => ({
      name: zeroEnded(entry.subarray(0, Size.shortName)),
      address: entry.readUInt32LE(12),
      size: entry.readUInt32LE(16),
      offset: entry.readUInt32LE(20),
    }));
    this.isX64 = header.readUInt16LE(Header.machine) === x64;
    this.base = Number(header.readBigUInt64LE(Header.base));
  }

  get containsRecorder(): boolean {
    return this.sections.some(({ name }) => name === '.lpad');
  }

  /** As native/windows/modules.c reads it from memory. */
  get buildId(): string {
    const { header } = this;
    const directory = this.codeAt(header.readUInt32LE(Header.debug), header.readUInt32LE(Header.debug + 4));
    const record = entries(directory, Size.debugEntry).findLast(
      (entry) => entry.readUInt32LE(12) === codeView && entry.readUInt32LE(20) !== 0,
    );
    if (!record) return header.toString('hex', Header.timeStamp, Header.timeStamp + 4);
    return this.codeAt(record.readUInt32LE(20) + 'RSDS'.length, Size.guid).toString('hex');
  }

  /** A symbol has no size. But a file that has any has one for each function, and a stripped one has only exports. */
  insideFunctions(addresses: readonly number[]): Set<number> {
    return new Set(this.header.readUInt32LE(Header.symbolCount) > 0 ? addresses : []);
  }

  functionNames(): Map<number, string> {
    const [start, count] = [this.header.readUInt32LE(Header.symbols), this.header.readUInt32LE(Header.symbolCount)];
    const end = start + count * Size.symbol;
    const [symbols, longNames] = [
      this.source.read(start, end - start),
      this.source.read(end, Math.max(this.source.size - end, 0)),
    ];
    const names = new Map<number, string>();
    // The last byte of a symbol counts the auxiliary records after it.
    for (
      let at = 0;
      at + Size.symbol <= symbols.length;
      at += Size.symbol * (1 + symbols.readUInt8(at + Size.symbol - 1))
    ) {
      const section = this.sections[symbols.readInt16LE(at + 12) - 1];
      if (!section || symbols.readUInt16LE(at + 14) !== functionType) continue;
      const isLong = symbols.readUInt32LE(at) === 0;
      const name = isLong
        ? longNames.subarray(symbols.readUInt32LE(at + 4))
        : symbols.subarray(at, at + Size.shortName);
      names.set(section.address + symbols.readUInt32LE(at + 8), zeroEnded(name));
    }
    return names;
  }

  /** The C++ runtime is linked in, and a DLL's function has a stub with a symbol, unless it is declared `dllimport`. */
  importNames(): Map<number, string> {
    return new Map();
  }

  codeAt(address: number, length: number): Buffer {
    return bytesAt(this.source, this.sections, address, length);
  }
}

/** Gives nothing for a file that cannot be read, or is of another kind. */
export function inspectPe<T>(file: string, inspect: (pe: Pe) => T): T | undefined {
  return ifReadable(file, (source) => {
    const stub = source.read(0, 64);
    if (stub.length < 64 || stub.toString('latin1', 0, 2) !== 'MZ') return undefined;
    const offset = stub.readUInt32LE(60);
    const header = source.read(offset, Header.size);
    const isPe = header.length === Header.size && header.toString('latin1', 0, 4) === 'PE\0\0';
    return isPe ? inspect(new Pe(source, header, offset)) : undefined;
  });
}
