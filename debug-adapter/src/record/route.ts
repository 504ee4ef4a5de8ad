/** Turns the addresses and personality verdicts of a raw route into frames and steps. */
import type { Action, Frame, Outcome, Route, Step } from '../trace/model';
import type { RawRoute } from './happenings';
import { Verdict, type Visit } from './raw-log';

/** Gives the source frames at an address, innermost first: more than one where calls were inlined, never none. */
export type Locate = (address: bigint) => Frame[];

/** One frame of the machine's stack, and what the unwinder did there. */
interface MachineFrame {
  address: bigint;
  frames: Frame[];
  /** The depth of the innermost of its source frames. */
  depth: number;
  landingPad?: bigint;
}

const searchActions: readonly Action[] = ['search', 'find-handler', 'find-border'];

export function addressesOf({ stack, visits }: RawRoute): bigint[] {
  const pads = visits.map(({ landingPad }) => landingPad).filter((pad) => pad !== 0n);
  const clauses = visits.filter(({ verdict }) => verdict === Verdict.handlerEntered).map(({ address }) => address);
  return [...stack, ...pads, ...clauses];
}

function layOut(stack: readonly bigint[], locate: Locate): MachineFrame[] {
  let depth = 0;
  return stack.map((address) => {
    const frame = { address, frames: locate(address), depth };
    depth += frame.frames.length;
    return frame;
  });
}

/**
 * Matches one phase's visits to the stack, notes the landing pads, and returns the frames that the phase reached.
 * The personality hears nothing of frames that have neither handlers nor cleanups, so there are fewer visits.
 */
function followPhase(stack: readonly MachineFrame[], visits: readonly Visit[]): MachineFrame[] {
  let reached = 0;
  let resuming = false;
  for (const { verdict, address, landingPad } of visits) {
    // A cleanup pad ends by resuming the unwind, which visits the same frame again at another address.
    if (!resuming) {
      let next = reached;
      while (next < stack.length && stack[next]?.address !== address) next++;
      // The runtime's own throwing functions lie above the recorded stack.
      if (next < stack.length) reached = next + 1;
    }
    const frame = stack[reached - 1];
    if (frame && landingPad !== 0n) frame.landingPad ??= landingPad;
    resuming = verdict === Verdict.cleanupPad;
  }
  return stack.slice(0, reached);
}

/** Finds which of a machine frame's source frames owns some other code of the same function, and its line there. */
function placeIn(machine: MachineFrame, code: readonly Frame[]): { depth: number; frame: Frame | undefined } {
  let shared = 1;
  const outward = (frames: readonly Frame[]): string | undefined => frames.at(-shared - 1)?.function;
  while (outward(code) !== undefined && outward(code) === outward(machine.frames)) shared++;
  const [frame, caller] = [code.at(-shared), machine.frames.at(-shared)];
  return {
    depth: machine.depth + machine.frames.length - shared,
    // Clang gives many pads no line.
    frame: frame?.line === undefined && caller ? { ...caller, offset: frame?.offset } : frame,
  };
}

function stepsThrough({ depth, frames }: MachineFrame, action: Action): Step[] {
  return frames.map((_, index) => ({ action, depth: depth + index }));
}

function cleanupSteps(machine: MachineFrame, locate: Locate): Step[] {
  const steps = stepsThrough(machine, 'pass');
  if (machine.landingPad === undefined) return steps;
  const { depth, frame: pad } = placeIn(machine, locate(machine.landingPad));
  // Inlined frames share one pad, which may clean up for any of them.
  return steps.map((step) => (step.depth === depth ? { action: 'clean-up', depth, pad } : { ...step, inferred: true }));
}

export function outcomeOf({ kind, ending, visits }: RawRoute, processEnded: boolean): Outcome {
  if (kind === 'snapshot') return 'unknown';
  if (kind === 'panic' || kind === 'fault' || ending === 'panic') return 'ended';
  if (ending === 'no-trap') return 'uncaught';
  if (ending === 'end-of-log') return processEnded ? 'ended' : 'unknown';
  // The runtime itself "catches" an exception before it terminates: with no handler found, or none landed in.
  const saw = (wanted: number): boolean => visits.some(({ verdict }) => verdict === wanted);
  if (saw(Verdict.handlerEntered) && !saw(Verdict.searchFound)) return 'uncaught';
  return ending === 'catch' && saw(Verdict.handlerPad) ? 'caught' : 'terminated';
}

function stepsOf(raw: RawRoute, stack: MachineFrame[], outcome: Outcome, locate: Locate): Step[] {
  if (outcome === 'uncaught') return stack.flatMap((frame) => stepsThrough(frame, 'search'));

  const visitsWith = (...verdicts: number[]): Visit[] => raw.visits.filter(({ verdict }) => verdicts.includes(verdict));
  const searched = followPhase(stack, visitsWith(Verdict.searchDeclined, Verdict.searchFound));
  const cleaned = followPhase(stack, visitsWith(Verdict.cleanupDeclined, Verdict.cleanupPad, Verdict.handlerPad));
  const search = searched.flatMap((frame) => stepsThrough(frame, 'search'));
  const target = searched.at(-1);
  if (!target || visitsWith(Verdict.searchFound).length === 0) return search;

  const [entered] = visitsWith(Verdict.handlerEntered);
  const clause = entered && outcome === 'caught' ? placeIn(target, locate(entered.address)) : undefined;
  const depth = clause?.depth ?? target.depth + target.frames.length - 1;
  const atBorder = entered !== undefined && outcome === 'terminated';
  const found: Step = { action: atBorder ? 'find-border' : 'find-handler', depth };
  const searchPhase = [...search.slice(0, depth), found];
  if (!entered) {
    const cleanup = cleaned.flatMap((frame) => cleanupSteps(frame, locate));
    const last = cleanup.at(-1);
    const cutOff: Step[] = last && outcome === 'terminated' ? [{ action: 'terminate', depth: last.depth }] : [];
    return [...searchPhase, ...cleanup, ...cutOff];
  }

  const cleanup = searched.flatMap((frame) => cleanupSteps(frame, locate)).slice(0, depth);
  const pad = target.landingPad === undefined ? undefined : placeIn(target, locate(target.landingPad)).frame;
  return [...searchPhase, ...cleanup, { action: atBorder ? 'terminate' : 'catch', depth, pad, clause: clause?.frame }];
}

/** A leave goes to the innermost TRAP whatever its code, so its search tells nothing. Its cleanup items come first. */
function leaveSteps({ destroyed, stack }: RawRoute, steps: readonly Step[]): Step[] {
  const items = Array.from({ length: stack.length > 0 ? destroyed : 0 }, (): Step => ({ action: 'destroy', depth: 0 }));
  return [...items, ...steps.filter(({ action }) => !searchActions.includes(action))];
}

export function buildRoute(raw: RawRoute, type: string | undefined, locate: Locate, processEnded: boolean): Route {
  const stack = layOut(raw.stack, locate);
  const outcome = outcomeOf(raw, processEnded);
  const unwinding = stepsOf(raw, stack, outcome, locate);
  const steps = raw.kind === 'leave' ? leaveSteps(raw, unwinding) : unwinding;
  return { kind: raw.kind, type, ...raw.label, outcome, stack: stack.flatMap(({ frames }) => frames), steps };
}
