/** Turns the addresses and personality verdicts of a raw route into frames and steps. */
import type { RawRoute } from '../../raw-log/events';
import { Verdict } from '../../raw-log/format';
import { abandonsFrames, outcomeOf } from '../../raw-log/outcome';
import type { ProcessEnd, Visit } from '../../raw-log/records';
import type { Way } from '../../symbols/pads/way';
import type { Action, Fold, Outcome, Route, Step } from '../../trace/model';
import { findBorder } from './borders';
import { cleanupSteps, endingWith } from './cleanup-steps';
import { catchAll } from './clause-pairing';
import { depthsInTry, findClause } from './handlers';
import { depthsOf, followPhase, layOut, ownerOf, placeIn, type Code, type MachineFrame } from './machine-frames';

const searchActions: readonly Action[] = ['search', 'find-handler', 'find-border'];

/** Where an unwind stops, or would have stopped had it got so far. */
interface Stop extends Pick<Step, 'depth' | 'clause' | 'clauseType' | 'inferred' | 'duringUnwind'> {
  machine: MachineFrame;
  isBorder: boolean;
}

function searchSteps(machine: MachineFrame, code: Code): Step[] {
  const { search, frames } = machine;
  const steps = depthsOf(machine).map((depth): Step => ({ action: 'search', depth }));
  if (!search || search.verdict === Verdict.searchDeclined) return steps;
  const inTry = frames.length > 1 ? depthsInTry(machine, code) : [machine.depth];
  if (inTry.length > 0 || search.verdict === Verdict.searchFound)
    return steps.map((step) => (inTry.includes(step.depth) ? { ...step, mismatch: true } : step));
  const owner = ownerOf(machine, code.framesAt(search.landingPad));
  return steps.map((step) => (step.depth === owner ? { ...step, mismatch: true, inferred: true } : step));
}

/**
 * Works out the steps of one route. It first runs without names, to ask for all that it will need, so what it asks of
 * `code` must not depend on the answers.
 */
class StepBuilder {
  private readonly searched: MachineFrame[];
  private readonly cleaned: MachineFrame[];
  /** The runtime's call of `__cxa_begin_catch`, or the handler's. */
  private readonly entered: Visit | undefined;
  private readonly ways = new Map<MachineFrame, Way[]>();

  constructor(
    private readonly raw: RawRoute,
    private readonly stack: MachineFrame[],
    private readonly outcome: Outcome,
    private readonly code: Code,
  ) {
    this.searched = followPhase(stack, raw.visits, 'search');
    this.cleaned = followPhase(stack, raw.visits, 'cleanup');
    this.entered = raw.visits.find(({ verdict }) => verdict === Verdict.handlerEntered);
    for (const machine of this.cleaned) {
      const lastLanding = machine === this.cleaned.at(-1) ? machine.landings.at(-1) : undefined;
      const reached = this.entered?.address ?? this.interruption;
      const ways = machine.landings.map((visit) => code.wayOf(visit, visit === lastLanding ? reached : undefined));
      this.ways.set(machine, ways);
    }
  }

  /** Gives the outcome too, because only the landing pads show some borders. */
  build(): Pick<Route, 'steps' | 'outcome'> {
    const { raw, outcome } = this;
    if (raw.kind === 'thread-exit' && !abandonsFrames(raw.label?.cause)) return { steps: this.threadExit(), outcome };
    if (outcome === 'uncaught') return this.uncaught();
    const target = this.searched.at(-1);
    if (target?.search?.verdict !== Verdict.searchFound) return { steps: this.searchUpTo(this.searched), outcome };

    const found = this.stopFoundIn(target, target.search);
    const unmarked = this.unmarkedBorder();
    if (!this.entered && !unmarked)
      return { steps: [...this.searchEndingAt(found), ...this.unfinishedCleanup()], outcome };
    const stop = unmarked ?? found;
    const isUnwound = !raw.visits.some(({ verdict }) => verdict === Verdict.nothingUnwound);
    const steps = isUnwound ? this.cleanupEndingAt(stop) : [this.lastStep(stop)];
    return { steps: [...this.searchEndingAt(stop), ...steps], outcome };
  }

  /** The call in the latest landing pad during which the process ended, if the stack of that end is known. */
  private get interruption(): bigint | undefined {
    if (this.outcome === 'caught' || (this.raw.kind === 'thread-exit' && this.outcome === 'ended')) return undefined;
    return this.raw.interrupter?.at(this.cleaned.length - 1 - this.stack.length);
  }

  /** At a call that has a pad, g++ leaves no mark of noexcept in its tables, so a search goes past the border. */
  private unmarkedBorder(): Stop | undefined {
    const machine = this.cleaned.at(-1);
    const latest = this.raw.visits.findLast((visit) => visit !== this.entered);
    if (!machine || latest?.verdict !== Verdict.cleanupPad || this.outcome !== 'terminated') return undefined;
    const way = this.ways.get(machine)?.at(-1);
    const border = this.borderIn(machine, way);
    return way?.endsAtBorder || (this.entered && !way?.isWhole) ? border : undefined;
  }

  private stopFoundIn(machine: MachineFrame, search: Visit): Stop {
    if (search.selector <= 0) return this.borderIn(machine, this.ways.get(machine)?.at(-1), search.selector < 0);
    const way = (this.entered && this.ways.get(machine)?.at(-1)) ?? this.code.wayOf(search);
    const [handler, border] = [this.handlerIn(machine, search, way), this.borderIn(machine, way)];
    // Clang compiles a border as a `catch (...)` that terminates.
    return (this.entered ? this.outcome !== 'caught' : way.endsAtBorder) ? border : handler;
  }

  private handlerIn(machine: MachineFrame, { clauses = [], landingPad }: Visit, way: Way): Stop {
    const { code, entered } = this;
    const tried = clauses.map((type) => (type === '' ? catchAll : code.typeName(type)));
    const entry = code.framesAt(entered?.address ?? landingPad);
    const evidence = { tried, entry, wasEntered: entered !== undefined, way };
    return { ...findClause(machine, evidence, code), machine, isBorder: false };
  }

  private borderIn(machine: MachineFrame, way: Way | undefined, isSpecification = false): Stop {
    const { code, raw } = this;
    const exit = way?.endsAtBorder ? way.instructions.at(-1)?.frames : undefined;
    const outerLanding = raw.outerLanding === undefined ? undefined : code.framesAt(raw.outerLanding);
    const types = [raw.mangledType ?? [], raw.mangledBases].flat();
    const refusedTypes = isSpecification ? types.map((type) => code.typeName(type)) : undefined;
    return { ...findBorder(machine, { refusedTypes, exit, outerLanding }, code), machine, isBorder: true };
  }

  private searchUpTo(frames: readonly MachineFrame[]): Step[] {
    return frames.flatMap((machine) => searchSteps(machine, this.code));
  }

  private searchEndingAt({ machine, depth, inferred, duringUnwind, isBorder }: Stop, frames = this.searched): Step[] {
    const action = isBorder ? 'find-border' : 'find-handler';
    // If the stop is unsure, it may as well be in one of the functions that are inlined there.
    const passed = this.searchUpTo(frames)
      .slice(0, depth)
      .map((step) => (inferred && step.depth >= machine.depth ? { ...step, inferred } : step));
    return [...passed, { action, depth, inferred, duringUnwind }];
  }

  private cleanupThrough(frames: readonly MachineFrame[]): Step[] {
    return frames.flatMap((machine) => cleanupSteps(machine, this.ways.get(machine) ?? [], this.code));
  }

  private lastStep({ machine, isBorder, ...place }: Stop): Step {
    const [landing] = machine.landings;
    const pad = landing && placeIn(machine, this.code.framesAt(landing.landingPad), place.depth);
    if (!isBorder) return { ...place, action: 'catch', pad };
    // A border's pad has no line of its own, so the step keeps that of the call which the exception came from.
    return { ...place, action: this.raw.ending === 'unexpected' ? 'clean-up' : 'terminate' };
  }

  private cleanupEndingAt(stop: Stop): Step[] {
    const frames = this.stack.slice(0, this.stack.indexOf(stop.machine) + 1);
    return endingWith(this.cleanupThrough(frames), this.lastStep(stop));
  }

  /** For an unwind that got to neither a catch clause nor a border, as when one of its destructors ends the process. */
  private unfinishedCleanup(): Step[] {
    const cleanup = this.cleanupThrough(this.cleaned);
    const machine = this.cleaned.at(-1);
    const isInPad = machine !== undefined && machine.landings.length > 0;
    const steps = isInPad
      ? cleanup.slice(0, cleanup.findLastIndex(({ action }) => action === 'clean-up') + 1)
      : cleanup;
    const last = steps.at(-1);
    if (last && isInPad && this.interruption === undefined) last.incomplete = true;
    return last && this.outcome === 'terminated' ? [...steps, { action: 'terminate', depth: last.depth }] : steps;
  }

  /** With no handler beyond it, a border that g++ left unmarked shows only in what its landing pad would have done. */
  private uncaught(): Pick<Route, 'steps' | 'outcome'> {
    const { stack, code } = this;
    const stops = stack.map((machine) => {
      const way = machine.search?.landingPad ? code.wayOf(machine.search) : undefined;
      return way && { ...this.borderIn(machine, way), inferred: true, isBorder: way.endsAtBorder };
    });
    const stop = stops.find((each) => each?.isBorder);
    if (!stop) return { steps: this.searchUpTo(stack), outcome: 'uncaught' };
    return { steps: [...this.searchEndingAt(stop, stack), this.lastStep(stop)], outcome: 'terminated' };
  }

  /** The end of a thread has no search, and goes through every frame. */
  private threadExit(): Step[] {
    const { raw, outcome } = this;
    if (outcome === 'ended') return this.cleanupThrough(this.stack);
    const swallower = this.cleaned.findLast(({ landings }) => landings.some(({ clauses }) => clauses));
    const caught = swallower?.landings.findLast(({ clauses }) => clauses);
    if (raw.ending === 'swallowed' && swallower && caught)
      return this.cleanupEndingAt(this.handlerIn(swallower, caught, this.code.wayOf(caught)));
    const machine = this.cleaned.at(-1);
    const way = machine && this.ways.get(machine)?.at(-1);
    const border = machine && this.borderIn(machine, way);
    return border && (way?.endsAtBorder ?? true) ? this.cleanupEndingAt(border) : this.unfinishedCleanup();
  }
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
  const { steps, outcome } = new StepBuilder(raw, stack, outcomeOf(raw, end), code).build();
  return {
    kind: raw.kind,
    type,
    ...raw.label,
    outcome,
    stack: stack.flatMap(({ frames }) => frames),
    steps: raw.kind === 'leave' ? leaveSteps(raw, steps) : steps,
    folds: raw.folds?.map((fold) => foldInSource(fold, stack)),
    faultHandler: raw.faultHandler === undefined ? undefined : code.framesAt(raw.faultHandler).at(-1),
  };
}
