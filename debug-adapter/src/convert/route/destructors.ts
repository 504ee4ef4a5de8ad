/** Reads the destructors off the instructions that a landing pad ran. */
import type { Instruction } from '../../symbols/pads/pad-code';
import type { Way } from '../../symbols/pads/way';
import type { Frame } from '../../trace/model';
import { ownName } from '../../symbols/source/source-files';
import { ownerOf, sharedFrames, type Code, type MachineFrame } from './machine-frames';

export interface Destruction {
  /** The destructor's name, with the place from which it is called. */
  destructor: Frame;
  /** Of the source frame whose object it destroys. */
  depth: number;
}

/** The part that one instruction has in a destructor. */
interface Part extends Destruction {
  /** It is the same for all the instructions of an inlined call. */
  key: string;
  /** The source frames from the instruction out to the destructor. There are none if it calls the destructor. */
  inner: Frame[];
}

/** The destruction of one object, as far as the way has been read. */
interface Run {
  addresses: Set<number>;
  firstCall?: string;
  /** Code from outside the destructor has run since the latest instruction in `addresses`. */
  wasLeft: boolean;
}

export const isDestructor = (name = ''): boolean => /(^|::)~\w+(<.*>)?(\[abi:\w+\])?(\(\))?$/.test(name);

/** Without optimisation, every string that is made from a literal has one of these. */
const doesNothing = /^std::(__1::)?allocator<.*>::~allocator/;
/** What a pad calls besides destructors: it ends handlers, frees what was never constructed, and tells a sanitizer. */
const housekeeping = /^(__cxa_|__[atm]san_|__clang_call_terminate|_Unwind_|_Zd[la]Pv|_ZSt9terminatev)/;

const placeOf = ({ function: name, file, line }: Frame): string => `${name} ${file} ${line}`;

const isCall = ({ mnemonic }: Instruction): boolean => mnemonic === 'call';

/** An optimiser moves loads and arithmetic far from their source, and gives some the place of the code before them. */
function hasEffect(instruction: Instruction): boolean {
  const { mnemonic, operands, successors, symbol = '', exit } = instruction;
  if (isCall(instruction)) return exit === undefined && !/^__([atm]san|cxa)_/.test(symbol);
  return successors.length > 1 || (/\[(?!r[sb]p\b)/.test(operands[0] ?? '') && !/^(cmp|test|nop|push)/.test(mnemonic));
}

/** An inlined destructor shows in the debug information of its instructions, and any other as a call. */
function partOf({ frames, callee, address }: Instruction, machine: MachineFrame): Part | undefined {
  // The outermost is that of the local variable. Those inside it are its members'.
  const entered = frames.slice(0, -sharedFrames(machine.frames, frames));
  const inlined = entered.findLastIndex((frame) => isDestructor(frame.function));
  const name = frames[inlined]?.function ?? callee;
  if (!isDestructor(name)) return undefined;
  const callers = frames.slice(inlined + 1);
  return {
    destructor: { function: name, file: callers[0]?.file, line: callers[0]?.line },
    depth: ownerOf(machine, frames),
    key: inlined < 0 ? `${address}` : JSON.stringify([name, callers.map(placeOf)]),
    inner: frames.slice(0, inlined + 1),
  };
}

/**
 * Objects that die on one line have the same debug information, so an inlined destructor that makes its first call
 * again has begun on another object. That is unsure if the destructor itself could make the call twice.
 */
function isMadeOnce({ inner }: Part, { callee }: Instruction, code: Code): boolean {
  const called = [callee, ...inner.slice(0, -1).map((frame) => frame.function)];
  const word = ownName(called.at(-1)).replace(/^operator ?/, '');
  const line = code.sources.lineAt(inner.at(-1) ?? {});
  return line !== undefined && word !== '' && line.split(word).length <= 2 && !called.some(isDestructor);
}

function mayMissSome({ instructions, guesses, isWhole }: Way, machine: MachineFrame): boolean {
  if (!isWhole || machine.frames.every(({ line }) => line === undefined)) return true;
  const isStray = (instruction: Instruction): boolean =>
    isCall(instruction) && !housekeeping.test(instruction.symbol ?? '') && !partOf(instruction, machine);
  if (instructions.some(isStray)) return true;
  return guesses.some(({ branch, detour }) => {
    const within = partOf(branch, machine)?.key;
    return detour
      .filter(hasEffect)
      .some((other) => isStray(other) || (partOf(other, machine)?.key ?? within) !== within);
  });
}

export function destructorsAlong(
  way: Way,
  machine: MachineFrame,
  code: Code,
): { destructions: Destruction[]; incomplete: boolean } {
  const destructions: Destruction[] = [];
  const runs = new Map<string, Run>();
  let incomplete = mayMissSome(way, machine);
  for (const instruction of way.instructions) {
    const part = partOf(instruction, machine);
    for (const [key, run] of runs) run.wasLeft ||= key !== part?.key;
    if (!part || !hasEffect(instruction) || doesNothing.test(part.destructor.function ?? '')) continue;
    const call = isCall(instruction) ? JSON.stringify([instruction.callee, part.inner.map(placeOf)]) : undefined;
    let run = runs.get(part.key);
    if (run?.addresses.has(instruction.address)) {
      // A loop over an array leaves the destructor between its elements, and a loop of the destructor's own does not.
      if (run.wasLeft || part.inner.length === 0) run = undefined;
    } else if (call !== undefined && run?.firstCall === call) {
      if (isMadeOnce(part, instruction, code)) run = undefined;
      else incomplete = true;
    }
    if (!run) destructions.push({ destructor: part.destructor, depth: part.depth });
    const addresses = (run?.addresses ?? new Set<number>()).add(instruction.address);
    runs.set(part.key, { addresses, firstCall: run?.firstCall ?? call, wasLeft: false });
  }
  return { destructions, incomplete };
}
