/** Has objdump decode many small pieces of x86-64 code at once. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export interface Decoded {
  address: number;
  end: number;
  mnemonic: string;
  /** In Intel's syntax, so the one that is written comes first. */
  operands: string[];
  /** Where control goes next, but for a call's own target. A conditional jump has its target second. */
  successors: number[];
  /** The address that a direct call goes to. */
  target?: number;
  /** The address that an operand gives relative to the instruction. */
  pointer?: number;
}

export const pieceSize = 512;
/** What follows a piece lets the decoder find its step again, should the piece end inside an instruction. */
const stride = pieceSize + 16;
const longestInstruction = 15;
const nop = 0x90;
const linePattern = /^ *([0-9a-f]+):\t(?:(?:bnd|notrack|addr32|data16|cs|lock|repn?z?) )*(\S+) *(.*)$/gm;

function runObjdump(objdump: string, code: Buffer): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'landingpad-'));
  try {
    const file = path.join(folder, 'code');
    writeFileSync(file, code);
    const args = ['-D', '-z', '-b', 'binary', '-m', 'i386:x86-64', '-M', 'intel', '--no-show-raw-insn', file];
    return execFileSync(objdump, args, { encoding: 'latin1', maxBuffer: Infinity, stdio: 'pipe' });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `shift` turns a place in objdump's input into an address. */
function decode(mnemonic: string, text: string, address: number, end: number, shift: number): Decoded {
  const addressIn = (pattern: RegExp): number | undefined => {
    const digits = pattern.exec(text)?.[1];
    return digits === undefined ? undefined : Number(BigInt.asIntN(64, BigInt(digits))) + shift;
  };
  const operands = text.replace(/ *#.*/, '').split(',').filter(Boolean);
  const decoded = { address, end, mnemonic, operands, pointer: addressIn(/# (0x[0-9a-f]+)/) };
  if (/^(ret|ud2|hlt|int3|\(bad\))/.test(mnemonic)) return { ...decoded, successors: [] };
  const target = addressIn(/^(0x[0-9a-f]+)/);
  if (mnemonic === 'call') return { ...decoded, successors: [end], target };
  const jumps = mnemonic.startsWith('j') && target !== undefined ? [target] : [];
  return { ...decoded, successors: mnemonic === 'jmp' ? jumps : [end, ...jumps] };
}

/** Each piece must begin at an instruction. Gives for each the instructions that lie wholly inside it. */
export function disassemble(objdump: string, pieces: readonly { address: number; code: Buffer }[]): Decoded[][] {
  const input = Buffer.alloc(pieces.length * stride, nop);
  for (const [index, { code }] of pieces.entries()) code.copy(input, index * stride, 0, pieceSize);
  const lines = [...runObjdump(objdump, input).matchAll(linePattern)];
  const decoded = pieces.map((): Decoded[] => []);
  for (const [index, [, place = '', mnemonic = '', operands = '']] of lines.entries()) {
    const [start, end] = [parseInt(place, 16), parseInt(lines[index + 1]?.[1] ?? '', 16)];
    const number = Math.floor(start / stride);
    const piece = pieces[number];
    if (!piece || !(end - number * stride <= piece.code.length)) continue;
    // An instruction that the end of the piece cuts short may decode as some other one.
    if (start - number * stride > pieceSize - longestInstruction) continue;
    const shift = piece.address - number * stride;
    decoded[number]?.push(decode(mnemonic, operands, start + shift, end + shift, shift));
  }
  return decoded;
}
