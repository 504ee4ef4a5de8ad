/** Infers which instructions a landing pad ran. Where a branch cannot be decided, it takes the shortest way out. */
import { Emulator } from './emulator';
import type { PadFrame } from './machine-state';
import type { Instruction, PadCode, PadExit } from './pad-code';

/** One run of a pad. Addresses are as the file counts them. */
export interface Landing {
  pad: number;
  selector: number;
  frame?: PadFrame;
  /** The last byte of a call that the run is known to have got to, and no further. */
  reached?: number;
}

export interface Guess {
  branch: Instruction;
  /** What the other ways from the branch could have run before they rejoin the one that was taken. */
  detour: Instruction[];
}

export interface Way {
  /** In the order in which they ran, so a loop's are there many times. */
  instructions: Instruction[];
  guesses: Guess[];
  /** False if the pad could not be followed to its end, or only by going against what a branch decided. */
  isWhole: boolean;
  /** It ends as at a border that no exception may cross, and not because a destructor calls std::terminate. */
  endsAtBorder: boolean;
}

/** A loop that goes on for longer is left, so that a huge container costs no more than a small one. */
const mostRepeats = 100;
/** An undecided branch leads to the first of these that it can reach. */
const exitsByLikelihood: readonly PadExit[] = ['resume', 'border', 'terminate', 'catch'];

function reachable(starts: readonly number[], code: PadCode, admits: (address: number) => boolean): Instruction[] {
  const addresses = new Set(starts);
  const found: Instruction[] = [];
  for (const address of addresses) {
    const instruction = admits(address) ? code.get(address) : undefined;
    if (instruction) found.push(instruction);
    for (const next of instruction?.successors ?? []) addresses.add(next);
  }
  return found;
}

/** Numbers each instruction that leads to a goal. The earlier its group of goals and the nearer, the lower. */
function rankByDistance(instructions: readonly Instruction[], goals: readonly Instruction[][]): Map<number, number> {
  const predecessors = new Map<number, number[]>();
  for (const { address, successors } of instructions)
    for (const next of successors) predecessors.set(next, [...(predecessors.get(next) ?? []), address]);
  const ranks = new Map<number, number>();
  for (const group of goals) {
    const queue = new Set(group.map(({ address }) => address));
    for (const address of queue) {
      if (ranks.has(address)) continue;
      ranks.set(address, ranks.size);
      for (const earlier of predecessors.get(address) ?? []) queue.add(earlier);
    }
  }
  return ranks;
}

export function followPad({ pad, selector, frame, reached }: Landing, code: PadCode): Way {
  const all = reachable([pad], code, () => true);
  const stop = all.find(({ end }) => end - 1 === reached);
  const exits = exitsByLikelihood.map((kind) => all.filter(({ exit }) => exit === kind));
  const ranks = rankByDistance(all, stop ? [[stop]] : exits);
  const nearest = (addresses: readonly number[]): number | undefined =>
    addresses.filter((address) => ranks.has(address)).sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0))[0];

  const emulator = new Emulator(selector, frame);
  const instructions: Instruction[] = [];
  const repeats = new Map<Instruction, number>();
  const guessedAt = new Map<Instruction, number>();
  let isForced = false;
  for (let at = ranks.has(pad) ? code.get(pad) : undefined; at;) {
    instructions.push(at);
    if (at === stop) break;
    emulator.run(at);
    const open = at.successors.filter((address) => ranks.has(address));
    const count = (repeats.get(at) ?? 0) + 1;
    repeats.set(at, count);
    const decided = at.successors.length > 1 && count <= mostRepeats ? emulator.successorOf(at) : undefined;
    isForced ||= decided !== undefined && !ranks.has(decided);
    const next = decided !== undefined && ranks.has(decided) ? decided : nearest(open);
    if (open.length > 1 && next !== decided) guessedAt.set(at, instructions.length);
    at = next === undefined ? undefined : code.get(next);
  }

  const lastRunAt = new Map(instructions.map(({ address }, index) => [address, index]));
  const guesses = Array.from(guessedAt, ([branch, index]): Guess => {
    const isAside = (address: number): boolean => ranks.has(address) && (lastRunAt.get(address) ?? -1) < index;
    return { branch, detour: reachable(branch.successors, code, isAside) };
  });
  const last = instructions.at(-1);
  // Before version 14, g++ calls plain std::terminate at a border, from a pad that has no way on.
  const endsAtBorder =
    last?.exit === 'border' || (last?.exit === 'terminate' && !all.some(({ exit }) => exit === 'resume'));
  const missesStop = reached !== undefined && !stop && (last?.exit === 'resume' || last?.exit === 'catch');
  return { instructions, guesses, isWhole: last !== undefined && !isForced && !missesStop, endsAtBorder };
}
