/**
 * Infers which instructions a landing pad ran: the shortest way to its catch clause, or to the call that resumes the
 * unwind. An optimiser scatters a pad over shared tails and cold sections, so the way follows jumps.
 */
import type { CodeFile } from './binary-file';
import { inspectCode } from './code-file';
import { disassemble, pieceSize, type Decoded } from './disassembler';
import type { PadRun } from './binary';
import { findTool } from '../host/tools';

export interface Instruction extends Decoded {
  /** Of a call: the mangled name, if the file has it. */
  callee?: string;
}

const mostRounds = 32;
const mostInstructions = 4096;
/** The optimiser's copy of a function is still that function. */
const cloneSuffix = /\..*/;
const resume = '_Unwind_Resume';
const beginCatch = '__cxa_begin_catch';
const terminates = /^(_ZSt9terminatev|__cxa_call_terminate)$/;
const neverReturns =
  /^(_ZSt9terminatev|__clang_call_terminate|__cxa_(call_\w+|(re)?throw)|abort|__stack_chk_fail|__assert_fail|__asan_report\w+|_ZSt\d+__throw\w+)$/;

const plainName = ({ callee }: Instruction): string => callee?.replace(/^__wrap_/, '') ?? '';

function endsPad(instruction: Instruction): boolean {
  const name = plainName(instruction);
  return name === resume || name === beginCatch || neverReturns.test(name);
}

export interface Passage {
  way: Instruction[];
  /** The call of std::terminate, if that is all that awaits an exception which no clause matches. */
  border?: Instruction;
}

/** Searches breadth first through what has been decoded, and says what else it would need. */
function search({ pad, clause }: PadRun, code: ReadonlyMap<number, Instruction>): Passage & { missing: number[] } {
  const cameFrom = new Map<number, Instruction | undefined>([[pad, undefined]]);
  const missing: number[] = [];
  const ends: Instruction[] = [];
  for (const address of cameFrom.keys()) {
    const instruction = code.get(address);
    if (!instruction) missing.push(address);
    else if (endsPad(instruction) || instruction.end - 1 === clause) ends.push(instruction);
    else if (cameFrom.size < mostInstructions) {
      for (const next of instruction.successors) if (!cameFrom.has(next)) cameFrom.set(next, instruction);
    }
  }
  const calling = (name: string): Instruction | undefined => ends.find((end) => plainName(end) === name);
  // The end of a thread enters `catch (...)` as if that were a cleanup.
  const goal =
    clause === undefined ? (calling(resume) ?? calling(beginCatch)) : ends.find(({ end }) => end - 1 === clause);
  const way: Instruction[] = [];
  for (let step = goal; step; step = cameFrom.get(step.address)) way.push(step);
  const mayResume = calling(resume) !== undefined || missing.length > 0 || cameFrom.size >= mostInstructions;
  const border = mayResume ? undefined : ends.find((end) => terminates.test(plainName(end)));
  return { way: way.reverse(), border, missing };
}

/** A stub in the procedure linkage table jumps through a pointer that the loader fills in. */
function pointerOfStub(file: CodeFile, address: number): number | undefined {
  const stub = /^((?:f30f1efa)?(?:f2)?ff25)(.{8})/.exec(file.codeAt(address, 16).toString('hex'));
  return stub ? address + stub[0].length / 2 + Buffer.from(stub[2] ?? '', 'hex').readInt32LE() : undefined;
}

function tracePadsIn(file: CodeFile, objdump: string, runs: readonly PadRun[]): Map<PadRun, Passage> {
  const [functions, imports] = [file.functionNames(), file.importNames()];
  const calleeOf = ({ target, pointer }: Decoded): string | undefined =>
    target === undefined
      ? imports.get(pointer ?? 0)
      : (functions.get(target)?.replace(cloneSuffix, '') ?? imports.get(pointerOfStub(file, target) ?? 0));

  const code = new Map<number, Instruction>();
  const passages = new Map<PadRun, Passage>();
  const asked = new Set<number>();
  for (let round = 0; round < mostRounds; round++) {
    const wanted: number[] = [];
    for (const run of runs) {
      const { missing, ...passage } = search(run, code);
      passages.set(run, passage);
      for (const address of missing.filter((address) => !asked.has(address))) {
        asked.add(address);
        wanted.push(address);
      }
    }
    if (wanted.length === 0) break;
    const pieces = wanted.map((address) => ({ address, code: file.codeAt(address, pieceSize) }));
    for (const decoded of disassemble(objdump, pieces).flat())
      code.set(decoded.address, { ...decoded, callee: calleeOf(decoded) });
  }
  return passages;
}

/** Gives nothing where it cannot tell: without objdump, or for another processor. */
export function tracePads(file: string, runs: readonly PadRun[]): Map<PadRun, Passage> {
  const objdump = runs.length > 0 ? findTool('objdump') : undefined;
  const passages =
    objdump === undefined
      ? undefined
      : inspectCode(file, (code) => (code.isX64 ? tracePadsIn(code, objdump, runs) : undefined));
  return passages ?? new Map<PadRun, Passage>();
}
