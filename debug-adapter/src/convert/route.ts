/** Turns the addresses and personality verdicts of a raw route into frames and steps. */
import type { Action, Fold, Frame, Outcome, Route, Step } from '../trace/model';
import type { RawRoute } from '../raw-log/events';
import { abandonsFrames, outcomeOf } from '../raw-log/outcome';
import { Verdict } from '../raw-log/format';
import type { ProcessEnd, Visit } from '../raw-log/records';

/** What is known of the code of one process. */
export interface Code {
  /** The source frames at an address, innermost first: more than one where calls were inlined, never none. */
  framesAt(address: bigint): Frame[];
  typeName(mangled: string): string;
  /** What a landing pad destroys before it enters the catch clause or, without one, resumes the unwind. */
  destructorsOf(pad: bigint, clause?: bigint): Frame[];
  /** The source frames at which a landing pad calls std::terminate, if it cannot resume the unwind. */
  borderAt(pad: bigint): Frame[] | undefined;
}

/** One frame of the machine's stack, and what the unwinder did there. */
interface MachineFrame {
  address: bigint;
  frames: Frame[];
  /** The depth of the innermost of its source frames. */
  depth: number;
  landingPad?: bigint;
  /** The pad of its catch clauses, if the search found that none matches. */
  mismatch?: bigint;
}

const searchActions: readonly Action[] = ['search', 'find-handler', 'find-border'];

function layOut(stack: readonly bigint[], code: Code): MachineFrame[] {
  let depth = 0;
  return stack.map((address) => {
    const frame = { address, frames: code.framesAt(address), depth };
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
    if (frame && landingPad !== 0n && verdict !== Verdict.searchDeclined)
      frame[verdict === Verdict.searchMismatch ? 'mismatch' : 'landingPad'] ??= landingPad;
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
    // Clang gives many pads no line, and g++ gives some that of whatever code lies before them.
    frame:
      caller && (frame?.line === undefined || frame.file !== caller.file)
        ? { ...caller, offset: frame?.offset }
        : frame,
  };
}

function stepsThrough({ depth, frames }: MachineFrame, action: Action): Step[] {
  return frames.map((_, index) => ({ action, depth: depth + index }));
}

function searchSteps(machine: MachineFrame, code: Code): Step[] {
  const steps = stepsThrough(machine, 'search');
  if (machine.mismatch === undefined) return steps;
  const { depth } = placeIn(machine, code.framesAt(machine.mismatch));
  return steps.map((step) => (step.depth === depth ? { ...step, mismatch: true } : step));
}

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

function cleanupSteps(machine: MachineFrame, code: Code): Step[] {
  const steps = stepsThrough(machine, 'pass');
  if (machine.landingPad === undefined) return steps;
  const { depth, frame: pad } = placeIn(machine, code.framesAt(machine.landingPad));
  const destructors = unlessEmpty(code.destructorsOf(machine.landingPad));
  // Inlined frames share one pad, which may clean up for any of them.
  return steps.map((step) =>
    step.depth === depth ? { action: 'clean-up', depth, pad, destructors } : { ...step, inferred: true },
  );
}

function visitsWith({ visits }: RawRoute, ...verdicts: number[]): Visit[] {
  return visits.filter(({ verdict }) => verdicts.includes(verdict));
}

/** For an unwind that reached no catch clause. */
function unfinishedCleanup(cleaned: readonly MachineFrame[], outcome: Outcome, code: Code): Step[] {
  const cleanup = cleaned.flatMap((frame) => cleanupSteps(frame, code));
  const last = cleanup.at(-1);
  return last && outcome === 'terminated' ? [...cleanup, { action: 'terminate', depth: last.depth }] : cleanup;
}

function stepsOf(raw: RawRoute, stack: MachineFrame[], outcome: Outcome, code: Code): Step[] {
  const searched = followPhase(
    stack,
    visitsWith(raw, Verdict.searchDeclined, Verdict.searchMismatch, Verdict.searchFound),
  );
  const search = (outcome === 'uncaught' ? stack : searched).flatMap((frame) => searchSteps(frame, code));
  const cleaned = followPhase(stack, visitsWith(raw, Verdict.cleanupDeclined, Verdict.cleanupPad, Verdict.handlerPad));
  // The end of a thread has no search, and goes through every frame.
  if (raw.kind === 'thread-exit' && !abandonsFrames(raw.label?.cause)) {
    return unfinishedCleanup(outcome === 'ended' ? stack : cleaned, outcome, code);
  }
  const target = searched.at(-1);
  if (!target || visitsWith(raw, Verdict.searchFound).length === 0) return search;

  const [entered] = visitsWith(raw, Verdict.handlerEntered);
  const clause = entered && outcome === 'caught' ? placeIn(target, code.framesAt(entered.address)) : undefined;
  const depth = clause?.depth ?? target.depth + target.frames.length - 1;
  const atBorder = entered !== undefined && outcome === 'terminated';
  const searchPhase: Step[] = [...search.slice(0, depth), { action: atBorder ? 'find-border' : 'find-handler', depth }];
  if (!entered) return [...searchPhase, ...unfinishedCleanup(cleaned, outcome, code)];
  if (visitsWith(raw, Verdict.nothingUnwound).length > 0) return [...searchPhase, { action: 'terminate', depth }];

  // The frames that are inlined into the handler's have its pad, whose destructors are told once, at the catch.
  const cleanup = searched
    .flatMap((frame) => cleanupSteps(frame, frame === target ? { ...code, destructorsOf: () => [] } : code))
    .slice(0, depth);
  const { landingPad } = target;
  const landing =
    landingPad === undefined
      ? {}
      : {
          pad: placeIn(target, code.framesAt(landingPad)).frame,
          destructors: atBorder ? undefined : unlessEmpty(code.destructorsOf(landingPad, entered.address)),
        };
  const matched = atBorder ? undefined : visitsWith(raw, Verdict.searchFound)[0]?.clauses?.at(-1);
  const clauseType = matched === '' ? '...' : matched && code.typeName(matched);
  return [
    ...searchPhase,
    ...cleanup,
    { action: atBorder ? 'terminate' : 'catch', depth, ...landing, clause: clause?.frame, clauseType },
  ];
}

/**
 * Around a `try`, g++ leaves no mark of noexcept in its tables, so a search passes the border and may find no handler.
 * Only the landing pad shows that the exception could not have left. Gives the steps up to that border.
 */
function stepsToUnmarkedBorder(
  stack: readonly MachineFrame[],
  search: readonly Step[],
  code: Code,
): Step[] | undefined {
  for (const machine of stack) {
    const border = machine.mismatch === undefined ? undefined : code.borderAt(machine.mismatch);
    if (!border) continue;
    const { depth } = placeIn(machine, border);
    const last = (['find-border', 'terminate'] as const).map((action): Step => ({ action, depth, inferred: true }));
    return [...search.slice(0, depth), ...last];
  }
  return undefined;
}

/** A leave goes to the innermost TRAP whatever its code, so its search tells nothing. Its cleanup items come first. */
function leaveSteps({ destroyed, stack }: RawRoute, steps: readonly Step[]): Step[] {
  const items = Array.from({ length: stack.length > 0 ? destroyed : 0 }, (): Step => ({ action: 'destroy', depth: 0 }));
  return [...items, ...steps.filter(({ action }) => !searchActions.includes(action))];
}

function foldInSource({ depth, omitted, period }: Fold, stack: readonly MachineFrame[]): Fold {
  const count = (from: number): number => stack.slice(from, depth).reduce((sum, { frames }) => sum + frames.length, 0);
  const sourcePeriod = count(depth - period);
  return { depth: count(0), omitted: period > 0 ? (omitted / period) * sourcePeriod : omitted, period: sourcePeriod };
}

export function buildRoute(raw: RawRoute, type: string | undefined, code: Code, end: ProcessEnd): Route {
  const stack = layOut(raw.stack, code);
  const outcome = outcomeOf(raw, end);
  const logged = stepsOf(raw, stack, outcome, code);
  const toBorder = outcome === 'uncaught' ? stepsToUnmarkedBorder(stack, logged, code) : undefined;
  const steps = toBorder ?? logged;
  return {
    kind: raw.kind,
    type,
    ...raw.label,
    outcome: toBorder ? 'terminated' : outcome,
    stack: stack.flatMap(({ frames }) => frames),
    steps: raw.kind === 'leave' ? leaveSteps(raw, steps) : steps,
    folds: raw.folds?.map((fold) => foldInSource(fold, stack)),
    faultHandler: raw.faultHandler === undefined ? undefined : code.framesAt(raw.faultHandler).at(-1),
  };
}
