/**
 * Decodes all that some landing pads may run. An optimiser scatters a pad over shared tails and cold sections, so the
 * decoding follows jumps.
 */
import type { Frame } from '../../trace/model';
import { disassemble, pieceSize, type Decoded } from './disassembler';

/** What decoding needs of a program or a library. */
export interface MachineCode {
  /** The mangled name of each function, by its address. */
  functionNames(): Map<number, string>;
  /** What the loader puts in each pointer, by the pointer's address. */
  importNames(): Map<number, string>;
  /** The result is shorter than `length` if the section ends first. */
  codeAt(address: number, length: number): Buffer;
}

/** The call with which a pad's work is over. */
export type PadExit = 'resume' | 'catch' | 'border' | 'terminate';

export interface Instruction extends Decoded {
  /** Of a call: the mangled name, if the file has it. */
  symbol?: string;
  exit?: PadExit;
  /** The source frames at it, innermost first, and the name of what it calls. A symbolizer fills these in. */
  frames: Frame[];
  callee?: string;
  /** Of the call that enters a handler: the first instructions after it. */
  sequel?: Instruction[];
}

/** By address. */
export type PadCode = ReadonlyMap<number, Instruction>;

const mostRounds = 64;
const sequelLength = 12;
const longestJumpTable = 256;
/** How many instructions before an indirect jump may set it up. */
const jumpSetup = 10;
/** The optimiser's copy of a function is still that function, and so is the recorder's linked hook. */
const decorations = /^__wrap_|\..*/g;
const exits = new Map<string | undefined, PadExit>([
  ['_Unwind_Resume', 'resume'],
  ['__cxa_begin_catch', 'catch'],
  ['__cxa_call_terminate', 'border'],
  ['__cxa_call_unexpected', 'border'],
  ['__clang_call_terminate', 'border'],
  ['_ZSt9terminatev', 'terminate'],
]);
const neverReturns =
  /^(__cxa_((re)?throw|bad_\w+)|_ZSt17rethrow_exception\w+|abort|__stack_chk_fail|__assert_fail|__asan_report\w+|_ZN?St\w*(__throw_|_assert_fail|_verbose_abort)\w+)$/;

/** A stub in the procedure linkage table jumps through a pointer that the loader fills in. */
function pointerOfStub(file: MachineCode, address: number): number | undefined {
  const stub = /^((?:f30f1efa)?(?:f2)?ff25)(.{8})/.exec(file.codeAt(address, 16).toString('hex'));
  return stub ? address + stub[0].length / 2 + Buffer.from(stub[2] ?? '', 'hex').readInt32LE() : undefined;
}

/**
 * g++ picks one of many catch clauses through a table, after it has compared the selector with the last index. The
 * table holds distances from its own start or, in code that is not position-independent, addresses.
 */
function jumpTable(file: MachineCode, setup: readonly Decoded[]): number[] {
  const comparison = setup.findLastIndex(({ mnemonic }) => mnemonic === 'cmp');
  const count = Number(setup[comparison]?.operands[1]) + 1;
  if (!(count <= longestJumpTable)) return [];
  const lookUp = setup.slice(comparison);
  const relative = lookUp.findLast(({ mnemonic, pointer }) => mnemonic === 'lea' && pointer !== undefined)?.pointer;
  const absolute = /(?:\*8\+|,)(0x[0-9a-f]{6,})/.exec(lookUp.map(({ operands }) => operands.join()).join(' '))?.[1];
  const size = relative === undefined ? 8 : 4;
  const table = file.codeAt(relative ?? Number(absolute), count * size);
  return Array.from({ length: table.length / size }, (_, index) => (relative ?? 0) + table.readInt32LE(index * size));
}

/** `nestedCatches` leads from the last byte of a call that throws to the handler that caught it in the same pad. */
export function decodePads(
  file: MachineCode,
  objdump: string,
  pads: readonly number[],
  nestedCatches: ReadonlyMap<number, number>,
): PadCode {
  const [functions, imports] = [file.functionNames(), file.importNames()];
  const symbolOf = ({ target, pointer }: Decoded): string | undefined =>
    target === undefined
      ? imports.get(pointer ?? 0)
      : (functions.get(target) ?? imports.get(pointerOfStub(file, target) ?? 0));
  const decodedAt = new Map<number, Decoded>();

  function describe(decoded: Decoded): Instruction {
    const symbol = decoded.mnemonic === 'call' ? symbolOf(decoded)?.replace(decorations, '') : undefined;
    const exit = exits.get(symbol);
    const handler = nestedCatches.get(decoded.end - 1);
    const isEnd = exit !== undefined || neverReturns.test(symbol ?? '');
    const successors = isEnd ? [handler ?? []].flat() : decoded.successors;
    return {
      ...decoded,
      successors,
      symbol,
      exit,
      frames: [],
      sequel: exit === 'catch' ? sequelOf(decoded) : undefined,
    };
  }

  function sequelOf(call: Decoded): Instruction[] {
    const sequel: Instruction[] = [];
    for (
      let next = decodedAt.get(call.end);
      next && sequel.length < sequelLength;
      next = decodedAt.get(next.successors[0] ?? -1)
    )
      sequel.push({ ...next, frames: [] });
    return sequel;
  }

  const code = new Map<number, Instruction>();
  let missing = [...pads];
  for (let round = 0; round < mostRounds && missing.length > 0; round++) {
    const pieces = missing.map((address) => ({ address, code: file.codeAt(address, pieceSize) }));
    for (const piece of disassemble(objdump, pieces)) {
      for (const [index, decoded] of piece.entries()) {
        if (decoded.mnemonic === 'jmp' && decoded.successors.length === 0)
          decoded.successors = jumpTable(file, piece.slice(Math.max(index - jumpSetup, 0), index + 1));
        if (!decodedAt.has(decoded.address)) decodedAt.set(decoded.address, decoded);
      }
    }
    const reached = new Set(missing.filter((address) => decodedAt.has(address)));
    missing = [];
    for (const address of reached) {
      const decoded = decodedAt.get(address);
      if (!decoded) missing.push(address);
      if (!decoded || code.has(address)) continue;
      const instruction = describe(decoded);
      code.set(address, instruction);
      for (const next of instruction.successors) reached.add(next);
    }
  }
  return code;
}
