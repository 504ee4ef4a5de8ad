/** Reads the records of a raw log. The layout is in debug-adapter/native/log/format.h. */
import { readdirSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import { damaged, type ByteSource } from '../trace/pages';
import { withBytes } from '../trace/file';

export const RecordKind = {
  thread: 1,
  modules: 2,
  module: 3,
  type: 4,
  message: 5,
  stack: 6,
  visits: 7,
  item: 8,
  lost: 9,
  leaks: 10,
  throw: 32,
  rethrowPointer: 33,
  rethrow: 34,
  create: 35,
  catch: 36,
  endCatch: 37,
  terminate: 38,
  fault: 39,
  leave: 48,
  panic: 49,
  trap: 50,
  untrap: 51,
  push: 52,
  pop: 53,
  hide: 54,
  suspect: 55,
  allocate: 64,
  free: 65,
  failAllocation: 66,
  leakCheck: 67,
  outOfScanBudget: 68,
} as const;

export const Pop = { only: 0, andDestroy: 1, destroyLevel: 2 } as const;
export const Grip = { unreachable: 0, reachable: 1, onStack: 2 } as const;
/** Open handles are numbered among the allocations, from here. */
export const firstHandle = 2 ** 40;

export const Verdict = {
  searchDeclined: 1,
  searchFound: 2,
  cleanupDeclined: 3,
  cleanupPad: 4,
  handlerPad: 5,
  handlerEntered: 6,
} as const;

const magic = 'LPRAWLOG';
const version = 1;
const headerSize = 8192;
const chunkAlignment = 4096;
const word = 8;
const visitSize = 3 * word;
const Flag = { repeat: 1, last: 2 };

interface Chunk {
  offset: number;
  size: number;
}

export interface RawLog {
  file: string;
  incomplete: boolean;
  pid: number;
  parentPid: number;
  /** Nanoseconds on the recorder's clock. */
  time: number;
  unixTime: number;
  executable: string;
  command: string[];
  /** The chunks of each thread, in order. */
  threads: Chunk[][];
}

export interface RawRecord {
  kind: number;
  payload: Buffer;
  /** Its place in the file. A repeat has that of the original, so equal offsets mean equal payloads. */
  offset: number;
}

export interface Module {
  path: string;
  start: bigint;
  end: bigint;
  bias: bigint;
  buildId: string;
}

export interface Visit {
  verdict: number;
  address: bigint;
  landingPad: bigint;
}

export interface RawStack {
  addresses: bigint[];
  modules: readonly Module[];
}

export interface RawItem {
  address: number;
  operation: bigint;
  /** 0 if it is not a cell of the heap. */
  allocation: number;
  size: number;
}

export interface RawLoss {
  allocation: number;
  grip: number;
}

export interface RawLeak extends RawLoss {
  size: number;
  ownedSize: number;
}

export function signalName(signal: number): string {
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;
}

function zeroEnded(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString('utf8', 0, end < 0 ? bytes.length : end);
}

export function readNumber(bytes: Buffer, offset: number): number {
  return bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32;
}

function listChunks(source: ByteSource): Chunk[][] {
  const threads = new Map<number, Chunk[]>();
  for (let offset = headerSize; offset + word <= source.size;) {
    const header = source.read(offset, word);
    const [size, thread] = [header.readUInt32LE(0), header.readUInt32LE(4)];
    const chunks = threads.get(thread) ?? [];
    if (thread !== 0) threads.set(thread, chunks);
    chunks.push({ offset, size });
    // Space that a thread claimed and never got to use is all zeros.
    offset += Math.max(size, chunkAlignment);
  }
  return [...threads.values()];
}

/** Gives nothing for a file whose process had no space or no time to write the header. */
function openRawLog(file: string): RawLog | undefined {
  return withBytes(file, (source) => {
    const header = source.read(0, headerSize);
    if (header.length < headerSize || header.toString('latin1', 0, magic.length) !== magic) return undefined;
    if (header.readUInt32LE(8) !== version) throw damaged(source, 8, 'it is from another version of the recorder');
    const command = header.toString('utf8', 1068, 1068 + header.readUInt32LE(40));
    return {
      file,
      incomplete: header.readUInt32LE(12) !== 0,
      pid: header.readUInt32LE(16),
      parentPid: header.readUInt32LE(20),
      time: readNumber(header, 24),
      unixTime: Math.round(readNumber(header, 32) / 1e6),
      executable: zeroEnded(header.subarray(44, 1068)),
      command: command.replace(/\0$/, '').split('\0'),
      threads: listChunks(source),
    };
  });
}

function readChunk(source: ByteSource, chunk: Chunk): RawRecord[] {
  const bytes = source.read(chunk.offset, chunk.size);
  const records: RawRecord[] = [];
  const facts = new Map<number, RawRecord>();
  for (let at = word; at + word <= bytes.length && bytes.readUInt16LE(at) !== 0;) {
    const kind = bytes.readUInt16LE(at);
    const flags = bytes.readUInt16LE(at + 2);
    const sizeOrOffset = bytes.readUInt32LE(at + 4);
    const offset = chunk.offset + at;
    if (flags & Flag.repeat) {
      const original = facts.get(sizeOrOffset);
      if (!original) throw damaged(source, offset, 'a record repeats one that does not exist');
      records.push(original);
      at += word;
    } else {
      const record = { kind, offset, payload: bytes.subarray(at + word, at + word + sizeOrOffset) };
      if (record.payload.length < sizeOrOffset) throw damaged(source, offset, 'a record runs past its chunk');
      if (kind < RecordKind.throw) facts.set(at, record);
      records.push(record);
      at += word + Math.ceil(sizeOrOffset / word) * word;
    }
    if (flags & Flag.last) break;
  }
  return records;
}

/** The logs in a folder, oldest first, and whether any process failed to begin one. */
export function openRawLogs(folder: string): { logs: RawLog[]; someAreEmpty: boolean } {
  const opened = readdirSync(folder).map((name) => openRawLog(path.join(folder, name)));
  const logs = opened.filter((log) => log !== undefined).sort((a, b) => a.time - b.time);
  return { logs, someAreEmpty: logs.length < opened.length };
}

/** The file is open only while a chunk is read, because a run may have more logs than a process may have files. */
export function* recordsOf(log: RawLog, chunks: readonly Chunk[]): Generator<RawRecord> {
  for (const chunk of chunks) yield* withBytes(log.file, (source) => readChunk(source, chunk));
}

export function decodeThread({ payload }: RawRecord): { systemId: number; name: string } {
  return { systemId: readNumber(payload, 0), name: zeroEnded(payload.subarray(word)) };
}

export function decodeModule({ payload }: RawRecord): Module {
  return {
    start: payload.readBigUInt64LE(0),
    end: payload.readBigUInt64LE(8),
    bias: payload.readBigUInt64LE(16),
    buildId: payload.toString('hex', 28, 28 + payload.readUInt32LE(24)),
    path: payload.toString('utf8', 64),
  };
}

function decodeList<T>(records: readonly RawRecord[], size: number, decode: (bytes: Buffer, at: number) => T): T[] {
  return records.flatMap(({ payload }) =>
    Array.from({ length: payload.length / size }, (_, index) => decode(payload, index * size)),
  );
}

export function decodeStack(records: readonly RawRecord[]): bigint[] {
  return decodeList(records, word, (bytes, at) => bytes.readBigUInt64LE(at));
}

export function decodeItem({ payload }: RawRecord): RawItem {
  return {
    address: readNumber(payload, 0),
    operation: payload.readBigUInt64LE(word),
    allocation: readNumber(payload, 2 * word),
    size: readNumber(payload, 3 * word),
  };
}

export function decodeLosses(records: readonly RawRecord[]): RawLoss[] {
  return decodeList(records, 2 * word, (bytes, at) => ({
    allocation: readNumber(bytes, at),
    grip: readNumber(bytes, at + word),
  }));
}

export function decodeLeaks(records: readonly RawRecord[]): RawLeak[] {
  return decodeList(records, 4 * word, (bytes, at) => ({
    allocation: readNumber(bytes, at),
    size: readNumber(bytes, at + word),
    ownedSize: readNumber(bytes, at + 2 * word),
    grip: readNumber(bytes, at + 3 * word),
  }));
}

export function decodeVisits(records: readonly RawRecord[]): Visit[] {
  return decodeList(records, visitSize, (bytes, at) => ({
    verdict: bytes.readUInt32LE(at),
    address: bytes.readBigUInt64LE(at + word),
    landingPad: bytes.readBigUInt64LE(at + 2 * word),
  }));
}
