/** Reads the file of snapshots that lies beside a raw log. Its layout is `struct lp_snapshot`, in native/log/format.h. */
import { existsSync } from 'node:fs';
import { withBytes } from '../trace/file';
import { damaged } from '../trace/pages';
import type { RecordedMemory } from '../trace/values';
import { readNumber, word } from './records';

const Field = { capacity: 0, size: 4, time: 8, thread: 16, registerWords: 20, object: 24, registers: 32 };
const mostRegisterWords = 49;
const headerSize = Field.registers + mostRegisterWords * word;
const largestSlot = 1 << 20;

export interface RawSnapshot {
  object: number | undefined;
  memory: RecordedMemory;
}

/** An event is known by its thread and its time. */
export const eventKey = (thread: number | undefined, time: number): string => `${thread} ${time}`;

function decode(bytes: Buffer): [string, RawSnapshot] {
  const registerBytes = Math.min(bytes.readUInt32LE(Field.registerWords), mostRegisterWords) * word;
  const registers = bytes.subarray(Field.registers, Field.registers + registerBytes);
  return [
    eventKey(bytes.readUInt32LE(Field.thread), readNumber(bytes, Field.time)),
    { object: readNumber(bytes, Field.object) || undefined, memory: { registers, pieces: bytes.subarray(headerSize) } },
  ];
}

/** By `eventKey`. */
export function readSnapshots(file: string): Map<string, RawSnapshot> {
  if (!existsSync(file)) return new Map();
  return withBytes(file, (source) => {
    const slots: Buffer[] = [];
    for (let offset = 0; offset + headerSize <= source.size;) {
      const header = source.read(offset, headerSize);
      const [capacity, size] = [header.readUInt32LE(Field.capacity), header.readUInt32LE(Field.size)];
      // The process ended while it was making this slot, which is then the last.
      if (capacity === 0) break;
      if (capacity > largestSlot || size > capacity) throw damaged(source, offset, 'a snapshot has no valid size');
      const bytes = source.read(offset, size);
      // A process that is still running may be filling the slot anew.
      const isWhole = bytes.length === size && bytes.subarray(0, headerSize).equals(header);
      if (size >= headerSize && isWhole && source.read(offset, headerSize).equals(header)) slots.push(bytes);
      offset += capacity;
    }
    return new Map(slots.map(decode));
  });
}
