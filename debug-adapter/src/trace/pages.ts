/** The bytes of a `.unwind` file: a signature, then pages that each hold some rows of one table. */
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { decode, encode } from '@msgpack/msgpack';
import { UserError } from '../../../common/errors';
import { largestPage, mostRowsInPage, pageLimit, rowLimit } from './limits';

export const formatVersion = 1;
export const endTag = 'END.';

/** As in PNG, the first byte and the line ends expose a transfer that took the file for text. */
const magic = Buffer.from('\x89UNWIND\r\n\x1a\n\0', 'latin1');
const signatureSize = magic.length + 4;
const checkedHeaderSize = 12;
const headerSize = checkedHeaderSize + 4;

export interface ByteSource {
  /** What to call it in a message. */
  readonly name: string;
  readonly size: number;
  /** Gives fewer bytes at the end. */
  read(offset: number, length: number): Buffer;
}

export interface Page {
  tag: string;
  rowCount: number;
  offset: number;
  payloadSize: number;
}

export function damaged(source: ByteSource, offset: number, problem: string): UserError {
  return new UserError(`${source.name} is damaged at byte ${offset}: ${problem}`);
}

export function encodeSignature(): Buffer {
  const version = Buffer.alloc(4);
  version.writeUInt32LE(formatVersion);
  return Buffer.concat([magic, version]);
}

function headerChecksum(header: Buffer): number {
  return createHash('sha256').update(header.subarray(0, checkedHeaderSize)).digest().readUInt32LE();
}

export function encodePage(tag: string, rows: readonly unknown[]): Buffer {
  const packed = encode(rows, { ignoreUndefined: true });
  if (packed.length > largestPage) throw new UserError(`a row of a trace would be larger than ${pageLimit}`);
  return framePage(tag, rows.length, gzipSync(packed, { level: 3 }));
}

export function framePage(tag: string, rowCount: number, payload: Buffer): Buffer {
  const header = Buffer.alloc(headerSize);
  header.write(tag, 'latin1');
  header.writeUInt32LE(rowCount, 4);
  header.writeUInt32LE(payload.length, 8);
  header.writeUInt32LE(headerChecksum(header), checkedHeaderSize);
  return Buffer.concat([header, payload]);
}

export function isTrace(source: ByteSource): boolean {
  return source.read(0, magic.length).equals(magic);
}

function checkSignature(source: ByteSource): void {
  const signature = source.read(0, signatureSize);
  if (signature.length < signatureSize || !isTrace(source)) {
    throw new UserError(`${source.name} is not a Landingpad trace`);
  }
  const version = signature.readUInt32LE(magic.length);
  if (version > formatVersion) {
    throw new UserError(
      `${source.name} is from a newer Landingpad (trace format ${version}; this one reads up to ${formatVersion})`,
    );
  }
}

/** Lists the whole pages from their headers alone. The checksum tells a false length from a file that was cut. */
export function listPages(source: ByteSource): Page[] {
  checkSignature(source);
  const pages: Page[] = [];
  for (let offset = signatureSize; offset + headerSize <= source.size;) {
    const header = source.read(offset, headerSize);
    if (header.readUInt32LE(checkedHeaderSize) !== headerChecksum(header)) {
      throw damaged(source, offset, 'a page header does not match its checksum');
    }
    const tag = header.toString('latin1', 0, 4);
    const page = { tag, rowCount: header.readUInt32LE(4), offset, payloadSize: header.readUInt32LE(8) };
    if (page.rowCount > mostRowsInPage) throw damaged(source, offset, `a page is past ${rowLimit}`);
    offset += headerSize + page.payloadSize;
    if (offset > source.size) break;
    pages.push(page);
    if (tag === endTag) break;
  }
  return pages;
}

export function readRows(source: ByteSource, page: Page): unknown[] {
  const payload = source.read(page.offset + headerSize, page.payloadSize);
  let rows: unknown;
  try {
    const packed = gunzipSync(payload, { maxOutputLength: largestPage });
    // The decoder allocates an array as soon as it reads the length, which may be false.
    rows = decode(packed, { maxArrayLength: packed.length });
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw damaged(source, page.offset, isTooLarge ? `a page is larger than ${pageLimit}` : 'a page cannot be unpacked');
  }
  if (!Array.isArray(rows) || rows.length !== page.rowCount) {
    throw damaged(source, page.offset, `a page does not hold the ${page.rowCount} rows that it claims`);
  }
  return rows;
}
