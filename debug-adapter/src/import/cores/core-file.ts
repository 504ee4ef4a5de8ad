/** What a core dump of x86-64 Linux says of its process. Only its headers and notes are read, and a page of each module. */
import path from 'node:path';
import { UserError } from '../../../../common/errors';
import { zeroEnded } from '../../host/bytes';
import { signalName } from '../../host/signals';
import { readNumber, word } from '../../raw-log/records';
import { entries } from '../../symbols/binary-file';
import { elfIn, notesIn } from '../../symbols/elf';
import type { ByteSource } from '../../trace/pages';

/** These are of elf.h and of the kernel's fs/binfmt_elf.c. */
const FileType = { fixedProgram: 2, core: 4 };
const SegmentType = { load: 1, note: 4 };
const NoteType = { status: 1, process: 3, auxiliary: 6, signal: 0x53494749, files: 0x46494c45 };
const x64 = 62;
const entryOfProgram = 9;
const segmentSize = 56;
/** With this many segments or more, their number is in the first section header. */
const manySegments = 0xffff;
const page = 4096;
const largestTable = 256 << 20;

export interface CoreModule {
  path: string;
  start: number;
  end: number;
  bias: number;
  /** Its first page, which has its headers and its build id. A dump may have been told to leave that out. */
  head: Buffer;
  buildId: string;
}

export interface Core {
  pid: number | undefined;
  commandLine: string;
  /** The signal that the first thread got. `gcore` takes a dump without one. */
  signal?: { name: string; code: number; address: number };
  /** The program comes first. */
  modules: CoreModule[];
}

interface Segment {
  type: number;
  offset: number;
  address: number;
  size: number;
}

export function isCore(source: ByteSource): boolean {
  const header = source.read(0, 18);
  return (
    header.length === 18 && header.toString('latin1', 0, 4) === '\x7fELF' && header.readUInt16LE(16) === FileType.core
  );
}

function segmentsOf(source: ByteSource, damaged: (problem: string) => Error): Segment[] {
  const header = source.read(0, 64);
  if (header.length < 64) throw damaged('it ends inside its header');
  if (header.readUInt16LE(18) !== x64)
    throw new UserError(`${source.name} is a core dump of another processor, and only x86-64 is read`);
  const stated = header.readUInt16LE(56);
  const count = stated === manySegments ? source.read(readNumber(header, 40) + 44, 4).readUInt32LE() : stated;
  const table = source.read(readNumber(header, 32), Math.min(count * segmentSize, largestTable));
  if (table.length < count * segmentSize) throw damaged('it ends inside its list of segments');
  const segments = entries(table, segmentSize).map((entry) => ({
    type: entry.readUInt32LE(0),
    offset: readNumber(entry, 8),
    address: readNumber(entry, 16),
    size: readNumber(entry, 32),
  }));
  const whole = segments.reduce((end, { offset, size }) => (size > 0 ? Math.max(end, offset + size) : end), 0);
  if (whole > source.size) {
    const sizes = `${source.size.toLocaleString('en')} of its ${whole.toLocaleString('en')} bytes`;
    throw damaged(`it is cut short at ${sizes}, as by a full disk or "ulimit -c"`);
  }
  return segments;
}

/** A file's mappings follow one another, from the one at its offset 0. */
function modulesIn(files: Buffer, memoryAt: (address: number) => Buffer): CoreModule[] {
  const count = readNumber(files, 0);
  const names = files.toString('utf8', (2 + 3 * count) * word).split('\0');
  const modules: CoreModule[] = [];
  for (const [index, mapping] of entries(files.subarray(2 * word, (2 + 3 * count) * word), 3 * word).entries()) {
    const [start, end] = [readNumber(mapping, 0), readNumber(mapping, word)];
    const file = (names[index] ?? '').replace(/ \(deleted\)$/, '');
    const latest = modules.at(-1);
    if (latest?.path === file) latest.end = end;
    else if (readNumber(mapping, 2 * word) === 0 && path.isAbsolute(file)) {
      const head = memoryAt(start);
      const elf = elfIn({ name: file, size: head.length, read: (at, length) => head.subarray(at, at + length) });
      const bias = elf && head.readUInt16LE(16) === FileType.fixedProgram ? 0 : start;
      modules.push({ path: file, start, end, bias, head, buildId: elf?.buildId ?? '' });
    }
  }
  return modules;
}

function signalOf(status: Buffer, details: Buffer | undefined): Core['signal'] {
  const number = status.readUInt16LE(12);
  if (number === 0) return undefined;
  return {
    name: signalName(number),
    code: details?.readInt32LE(8) ?? 0,
    address: details ? readNumber(details, 16) : 0,
  };
}

function describe(source: ByteSource, damaged: (problem: string) => Error): Core {
  const segments = segmentsOf(source, damaged);
  const notes = segments
    .filter(({ type }) => type === SegmentType.note)
    .flatMap(({ offset, size }) => notesIn(source.read(offset, Math.min(size, largestTable))));
  const note = (wanted: number): Buffer | undefined =>
    notes.find(({ owner, type }) => owner === 'CORE' && type === wanted)?.contents;
  const [status, process, auxiliary, files] = [
    NoteType.status,
    NoteType.process,
    NoteType.auxiliary,
    NoteType.files,
  ].map(note);
  if (!status || !auxiliary || !files) throw damaged('its notes on the process are missing');

  const loaded = new Map(segments.filter(({ type }) => type === SegmentType.load).map((each) => [each.address, each]));
  const modules = modulesIn(files, (address) => {
    const { offset = 0, size = 0 } = loaded.get(address) ?? {};
    return source.read(offset, Math.min(size, page));
  });
  const entryPair = entries(auxiliary, 2 * word).find((pair) => readNumber(pair, 0) === entryOfProgram);
  const entry = entryPair ? readNumber(entryPair, word) : 0;
  const program = modules.find(({ start, end }) => start <= entry && entry < end);
  if (!program) throw damaged('it does not name its program');
  return {
    pid: process?.readInt32LE(24),
    commandLine: process ? zeroEnded(process.subarray(56)).trim() : program.path,
    signal: signalOf(status, note(NoteType.signal)),
    modules: [program, ...modules.filter((module) => module !== program)],
  };
}

export function readCore(source: ByteSource): Core {
  const damaged = (problem: string): Error => new UserError(`${source.name} is a damaged core dump: ${problem}`);
  try {
    return describe(source, damaged);
  } catch (error) {
    throw error instanceof RangeError ? damaged('a note is too short for its kind') : error;
  }
}
