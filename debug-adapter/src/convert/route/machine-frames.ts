/** The frames of the machine's stack, each of which holds the source frames of all that was inlined into it. */
import { Verdict } from '../../raw-log/format';
import type { Visit } from '../../raw-log/records';
import type { Way } from '../../symbols/pads/way';
import type { Frame } from '../../trace/model';
import { withoutSplitCall } from '../../symbols/source/repairs';
import type { SourceFiles } from '../../symbols/source/source-files';

/** What is known of the code of one process. */
export interface Code {
  /** The source frames at an address, innermost first: more than one where calls were inlined, never none. */
  framesAt(address: bigint): Frame[];
  typeName(mangled: string): string;
  /** What the landing pad of a visit runs. `reached` lies in a call that it is known to have got to, and no further. */
  wayOf(visit: Visit, reached?: bigint): Way;
  sources: SourceFiles;
}

export interface MachineFrame {
  address: bigint;
  frames: Frame[];
  /** The depth of the innermost of its source frames. */
  depth: number;
  /** The source frames of the whole stack. */
  stack: readonly Frame[];
  /** What the personality answered in the search phase. */
  search?: Visit;
  /** The landing pads that ran in it. The end of a thread runs a second one when a handler passes it on. */
  landings: Visit[];
}

const searchVerdicts: readonly number[] = [Verdict.searchDeclined, Verdict.searchMismatch, Verdict.searchFound];
const cleanupVerdicts: readonly number[] = [Verdict.cleanupDeclined, Verdict.cleanupPad, Verdict.handlerPad];

export function layOut(addresses: readonly bigint[], code: Code): MachineFrame[] {
  const stack: Frame[] = [];
  return addresses.map((address) => {
    const frames = withoutSplitCall(code.framesAt(address), stack.at(-1), code.sources);
    return { address, frames, depth: stack.push(...frames) - frames.length, stack, landings: [] };
  });
}

/** The depths of its source frames, innermost first. */
export function depthsOf({ depth, frames }: MachineFrame): number[] {
  return frames.map((_, index) => depth + index);
}

export const outermostDepth = ({ depth, frames }: MachineFrame): number => depth + frames.length - 1;

/**
 * Notes one phase's visits in their frames, and returns the frames that the phase reached.
 * The personality hears nothing of frames that have neither handlers nor cleanups, so there are fewer visits.
 */
export function followPhase(
  stack: readonly MachineFrame[],
  visits: readonly Visit[],
  phase: 'search' | 'cleanup',
): MachineFrame[] {
  const verdicts = phase === 'search' ? searchVerdicts : cleanupVerdicts;
  let reached = 0;
  let resuming = false;
  for (const visit of visits.filter(({ verdict }) => verdicts.includes(verdict))) {
    // A cleanup pad ends by resuming the unwind, which visits the same frame again at another address.
    if (!resuming) {
      let next = reached;
      while (next < stack.length && stack[next]?.address !== visit.address) next++;
      // The runtime's own throwing functions lie above the recorded stack.
      if (next < stack.length) reached = next + 1;
    }
    const frame = stack[reached - 1];
    if (frame && phase === 'search') frame.search = visit;
    else if (visit.landingPad !== 0n) frame?.landings.push(visit);
    resuming = visit.verdict === Verdict.cleanupPad;
  }
  return stack.slice(0, reached);
}

/** How many of the outermost source frames at two addresses of one function are the same calls. At least one is. */
export function sharedFrames(one: readonly Frame[], other: readonly Frame[]): number {
  let shared = 1;
  for (; shared < Math.min(one.length, other.length); shared++) {
    const [call, otherCall] = [one.at(-shared)?.line, other.at(-shared)?.line];
    if (one.at(-shared - 1)?.function !== other.at(-shared - 1)?.function) break;
    if (call !== undefined && otherCall !== undefined && call !== otherCall) break;
  }
  return shared;
}

/** The depth of the source frame that owns some other code of the same function. */
export function ownerOf(machine: MachineFrame, code: readonly Frame[]): number {
  return outermostDepth(machine) + 1 - sharedFrames(machine.frames, code);
}

/** Where some other code of the same function stands in the source frame at a depth. */
export function placeIn(machine: MachineFrame, code: readonly Frame[], depth: number): Frame {
  const caller = machine.stack[depth];
  const frame = ownerOf(machine, code) <= depth ? code.at(depth - outermostDepth(machine) - 1) : undefined;
  // Clang gives many pads no line, and g++ gives some that of whatever code lies before them.
  return frame?.line === undefined || frame.file !== caller?.file ? { ...caller, offset: code[0]?.offset } : frame;
}
