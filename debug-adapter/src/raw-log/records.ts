/** The records of a raw log. Their layout is in debug-adapter/native/log/format.h. */
import type { Frame, Process } from '../trace/model';

export const RecordKind = {
  thread: 1,
  subject: 2,
  module: 3,
  type: 4,
  message: 5,
  stack: 6,
  visits: 7,
  item: 8,
  lost: 9,
  leaks: 10,
  room: 11,
  name: 12,
  throw: 32,
  rethrowPointer: 33,
  rethrow: 34,
  create: 35,
  catch: 36,
  terminate: 38,
  fault: 39,
  faultStack: 40,
  faultResumed: 41,
  threadExit: 42,
  spawn: 43,
  coroutine: 44,
  structured: 45,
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
  output: 80,
  childEnded: 81,
  stackMoved: 82,
  unseenThrow: 83,
  binaryOutput: 84,
  lateMessage: 85,
  messagesSkipped: 86,
  allocationCount: 87,
  /** No record of a log: it stands where the size limit dropped some. */
  seam: 0xffff,
} as const;

const End = { none: 0, exited: 1, exitedInFaultHandler: 2, signalled: 3 } as const;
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
  searchMismatch: 7,
  nothingUnwound: 8,
} as const;

export const word = 8;
const visitSize = 3 * word;
/** Where an event's details begin. */
export const eventSize = 2 * word;

export interface RawRecord {
  kind: number;
  payload: Buffer;
  /** Its place in the file. A repeat has that of the original, so equal offsets mean equal payloads. */
  offset: number;
}

export interface RawThread {
  /** Unique in its log. */
  number: number;
  systemId: number;
  name: string | undefined;
  listing: number;
  /** How many catch clauses it is inside. */
  handlers: number;
}

/** An exception object. `birth` tells it from others that have had its address, and is 0 if unknown. */
export interface RawObject {
  address: number;
  birth: number;
}

export interface Bounds {
  low: number;
  high: number;
}

/** Where a stack lay. The last three are stack pointers. */
export interface Room {
  thread: Bounds;
  innermost: number;
  outermost: number;
  switchedTo: number;
}

export interface RawSignal {
  signal: string;
  code: number;
  address: bigint;
  /** The end of the guard that the address lies in, or 0. */
  nextReadable: number;
}

/** A structured exception of Windows. */
export interface RawStructured {
  exceptionCode: number;
  flags: number;
  /** These two mean something only for a bad access. */
  access: number;
  address: bigint;
}

export type RawFault = RawSignal | RawStructured;

export type RawName = Pick<Frame, 'function' | 'file' | 'line'>;

export interface ProcessEnd extends Pick<Process, 'exitCode' | 'signal' | 'stopped'> {
  /** It is known to have exited outside any handler for a fault. */
  orderly?: boolean;
}

export interface Module {
  listing: number;
  path: string;
  start: bigint;
  end: bigint;
  bias: bigint;
  buildId: string;
  /** What the recorded machine itself knew of some addresses in its process. */
  names: ReadonlyMap<bigint, RawName>;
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

/** From 1, as Linux numbers them. The system that reads a log may number them otherwise. */
const signalNames = `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT
  CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);

export function signalName(signal: number): string {
  const name = signalNames[signal - 1];
  return name === undefined ? `signal ${signal}` : `SIG${name}`;
}

export function signalNumber(name: string): number {
  return signalNames.indexOf(name.replace(/^SIG/, '')) + 1 || Number(name.replace(/^signal /, ''));
}

export function zeroEnded(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString('utf8', 0, end < 0 ? bytes.length : end);
}

export function readNumber(bytes: Buffer, offset: number): number {
  return bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32;
}

export function decodeThread({ payload }: RawRecord): RawThread {
  return {
    systemId: readNumber(payload, 0),
    listing: readNumber(payload, word),
    number: payload.readUInt32LE(16),
    handlers: payload.readUInt32LE(20),
    name: zeroEnded(payload.subarray(24)) || undefined,
  };
}

export function decodeModule({ payload }: RawRecord, names: Module['names']): Module {
  return {
    names,
    listing: readNumber(payload, 0),
    start: payload.readBigUInt64LE(8),
    end: payload.readBigUInt64LE(16),
    bias: payload.readBigUInt64LE(24),
    buildId: payload.toString('hex', 36, 36 + payload.readUInt32LE(32)),
    path: payload.toString('utf8', 72),
  };
}

export function decodeName({ payload }: RawRecord): [bigint, RawName] {
  const line = readNumber(payload, word);
  const [name, file] = payload.toString('utf8', 2 * word).split('\0');
  return [payload.readBigUInt64LE(0), line > 0 ? { function: name, file, line } : { function: name }];
}

export function decodeBounds(bytes: Buffer, at: number): Bounds {
  return { low: readNumber(bytes, at), high: readNumber(bytes, at + word) };
}

export function decodeRoom({ payload }: RawRecord): Room {
  return {
    thread: decodeBounds(payload, 0),
    innermost: readNumber(payload, 2 * word),
    outermost: readNumber(payload, 3 * word),
    switchedTo: readNumber(payload, 4 * word),
  };
}

/** `handler` is the number of the catch that it happens inside. */
export function decodeThrow({ payload }: RawRecord): { object: RawObject; handler: number } {
  return {
    object: { address: readNumber(payload, word), birth: readNumber(payload, eventSize) },
    handler: readNumber(payload, eventSize + word),
  };
}

export function decodeCatch({ payload }: RawRecord): { depth: number; number: number } {
  return { depth: payload.readUInt32LE(eventSize), number: payload.readUInt32LE(eventSize + 4) };
}

export function decodeFault({ kind, payload }: RawRecord): RawFault {
  if (kind === RecordKind.structured) {
    return {
      exceptionCode: payload.readUInt32LE(word),
      address: payload.readBigUInt64LE(eventSize + word),
      access: payload.readUInt32LE(eventSize + 2 * word),
      flags: payload.readUInt32LE(eventSize + 2 * word + 4),
    };
  }
  return {
    signal: signalName(readNumber(payload, word)),
    address: payload.readBigUInt64LE(eventSize + word),
    nextReadable: readNumber(payload, eventSize + 2 * word),
    code: payload.readInt32LE(eventSize + 3 * word),
  };
}

export function decodeProcessEnd(bytes: Buffer, at: number): ProcessEnd | undefined {
  const [end, status] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
  if (end === End.none) return undefined;
  return end === End.signalled ? { signal: signalName(status) } : { exitCode: status, orderly: end === End.exited };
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
