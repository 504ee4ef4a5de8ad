/**
 * Puts a snapshot's memory in gdb's file format for tracepoints ("Trace File Format" in its manual). Unlike a core file,
 * that may have holes: gdb calls a byte that it lacks unavailable, and does not take it from the program's file.
 */

/** gdb needs the general registers to make a first frame. They are all 0, and snapshots.py supplies the true ones. */
const registerBlock = Buffer.alloc(17 * 8);
const header = Buffer.from(`\x7fTRACE0\nR ${registerBlock.length.toString(16)}\nstatus 0;tframes:1\n\n`, 'latin1');
const pieceHeaderSize = 16;

function* memoryBlocks(pieces: Buffer): Generator<Buffer> {
  for (let at = 0; at + pieceHeaderSize <= pieces.length;) {
    const bytes = pieces.subarray(at + pieceHeaderSize, at + pieceHeaderSize + pieces.readUInt16LE(at + 8));
    const length = Buffer.alloc(2);
    length.writeUInt16LE(bytes.length);
    yield* [Buffer.from('M'), pieces.subarray(at, at + 8), length, bytes];
    at += pieceHeaderSize + bytes.length;
  }
}

export function traceFrameOf(pieces: Uint8Array): Buffer {
  const blocks = Buffer.concat([Buffer.from('R'), registerBlock, ...memoryBlocks(Buffer.from(pieces))]);
  const frameHeader = Buffer.alloc(6);
  frameHeader.writeUInt16LE(1);
  frameHeader.writeUInt32LE(blocks.length, 2);
  return Buffer.concat([header, frameHeader, blocks, Buffer.alloc(4)]);
}
