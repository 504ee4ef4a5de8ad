// Holds each unwind of `show --format json` against the one that really happened.
import type { Program, Routine } from './program';
import { clauseFor, type Scenario, type TrueUnwind } from './testimony';

interface Frame {
  function: string | null;
  file: string | null;
  line: number | null;
}

export interface ShownUnwind {
  id: number;
  pid: number;
  kind: string;
  type: string | null;
  origin: number | null;
  outcome: string;
  stack: Frame[];
  handler: (Frame & { clause?: string | null; inferred: boolean }) | null;
  steps: { action: string; depth: number; inferred: boolean; mismatch: boolean; incomplete: boolean }[];
  cleanups: { function: string | null; depth: number; inferred: boolean }[];
}

export interface Fault {
  kind: 'false statement' | 'wrong clause' | 'wrong border' | 'inexact destructors';
  /** The id of the unwind in the trace. */
  unwind?: number;
  text: string;
}

/** A function's name as `__func__` gives it: `void ns::f<int>(int)` is `f`. */
function bareName(name: string | null | undefined) {
  let bare = (name ?? '?').replaceAll('operator()', 'operator@');
  const innermostBrackets = /<[^<>()]*>|\([^<>()]*\)/g;
  while (bare.match(innermostBrackets)) bare = bare.replace(innermostBrackets, '');
  return bare.replaceAll(' const', '').trim().split(/::| /).at(-1)!.replace('@', '()');
}

/** The generator numbers every name, so those of the library and of `witness.h` are told from them. */
const isGenerated = (name: string) => /^~?[A-Za-z]+\d+$/.test(name);

/** One unwind, as it was and as it is shown. */
class Hearing {
  /** The function of the program that each frame stands for. Those of the library have none. */
  private readonly routines: (Routine | undefined)[] = [];
  private readonly stackErrors: string[] = [];

  constructor(
    private readonly program: Program,
    private readonly file: string,
    private readonly truth: TrueUnwind,
    private readonly shown: ShownUnwind,
  ) {
    this.matchFrames();
  }

  /** A frame may be missing, as after a tail call, and a line may be unknown. What is shown must be so. */
  private matchFrames() {
    let callers = this.truth.stack;
    for (const [depth, frame] of this.shown.stack.entries()) {
      const name = bareName(frame.function);
      const isHere = frame.file === this.file;
      const holder = isHere && frame.line ? this.program.lines[frame.line - 1]?.routine : undefined;
      if (!holder && !isGenerated(name) && !(isHere && name === 'operator()')) continue;
      const namesakes = callers.filter(({ routine }) => routine.name === name);
      const place = namesakes.find(({ routine }) => routine === holder) ?? namesakes.at(0);
      if (!place) {
        this.stackErrors.push(`frame ${depth}, ${name} at line ${frame.line}, is not on the stack there`);
        continue;
      }
      this.routines[depth] = place.routine;
      callers = callers.slice(callers.indexOf(place) + 1);
      const isRight = isHere && (place.line ? frame.line === place.line.number : holder === place.routine);
      if (frame.line && !isRight) {
        const expected = place.line?.number ?? 'one of its own';
        this.stackErrors.push(`frame ${depth}, ${name}, is at line ${frame.line}, not at ${expected}`);
      }
    }
  }

  private nameAt(depth: number) {
    return bareName(this.shown.stack[depth]?.function);
  }

  *falseStatements(originId: number | undefined) {
    const { truth, shown } = this;
    const kind = truth.origin ? 'rethrow' : 'throw';
    if (shown.kind !== kind) yield `it is a ${shown.kind}, not a ${kind}`;
    if (shown.type !== truth.type) yield `its type is ${shown.type}, not ${truth.type}`;
    if (truth.origin && shown.origin !== originId) yield `its origin is ${shown.origin}, not ${originId}`;
    const outcomes = truth.outcome === 'interrupted' ? ['terminated', 'ended', 'unknown'] : [truth.outcome];
    if (!outcomes.includes(shown.outcome)) yield `it is ${shown.outcome}, not ${truth.outcome}`;
    yield* this.stackErrors;
    if (!shown.handler?.inferred) yield* this.wrongClause();
    for (const step of shown.steps.filter(({ inferred }) => !inferred)) {
      const objection = this.objectionTo(step);
      if (objection) yield `the step "${step.action}" in ${this.nameAt(step.depth)} is false: ${objection}`;
    }
    for (const { function: name, depth, inferred } of shown.cleanups) {
      const bare = bareName(name);
      const ran = truth.destroyed.some(
        ({ destructor, owner }) => destructor.name === bare && owner === this.routines[depth],
      );
      if (!inferred && isGenerated(bare) && !ran) yield `${bare} did not run in ${this.nameAt(depth)}`;
    }
    if (!shown.steps.some(({ incomplete }) => incomplete)) yield* this.omissions();
  }

  private *omissions() {
    const listed = this.shown.cleanups.map((cleanup) => bareName(cleanup.function));
    for (const { destructor } of this.truth.destroyed) {
      if (listed.includes(destructor.name)) listed.splice(listed.indexOf(destructor.name), 1);
      else yield `${destructor.name} ran, and is missing from a list that is not marked as incomplete`;
    }
  }

  private objectionTo({ action, depth, mismatch }: ShownUnwind['steps'][number]) {
    const { stack, type, handler, destroyed, outcome } = this.truth;
    const routine = this.routines[depth];
    const place = stack.find((each) => each.routine === routine);
    const matches = place?.tries.some((attempt) => clauseFor(attempt, type));
    switch (action) {
      case 'search':
        if (handler && routine === handler.routine) return 'its handler ran';
        return mismatch && place?.tries.length === 0 ? 'no catch clause is around that place' : undefined;
      case 'find-handler':
        return (handler ? routine === handler.routine : matches) ? undefined : 'the handler is not there';
      case 'pass':
        return destroyed.some(({ owner }) => owner === routine) ? 'destructors ran there' : undefined;
      case 'catch':
        return handler && routine === handler.routine ? undefined : 'no handler ran there';
      case 'find-border':
      case 'terminate':
        return outcome === 'interrupted' || this.isBorder(depth) ? undefined : 'the border is not there';
      default:
        return outcome === 'uncaught' ? 'nothing was unwound' : undefined;
    }
  }

  private isBorder(depth: number) {
    return this.truth.borders?.some((border) => border === this.routines[depth]);
  }

  /** Clauses and borders must be right, whether or not they are marked as inferred. */
  *wrongClause() {
    const { handler } = this.truth;
    if (!handler) return;
    const shown = this.shown.handler;
    const line = shown?.file === this.file ? shown.line : `${shown?.file}:${shown?.line}`;
    const said = `catch (${shown?.clause}) in ${bareName(shown?.function)} at line ${line}`;
    const ran = `catch (${handler.clause}) in ${handler.routine.name} at line ${handler.line}`;
    if (said !== ran) yield `${shown ? said : 'no handler'}, not ${ran}`;
  }

  *wrongBorder() {
    const { borders } = this.truth;
    const step = this.shown.steps.findLast(({ action }) => action === 'terminate');
    if (borders && !(step && this.isBorder(step.depth)))
      yield `${step ? this.nameAt(step.depth) : 'no border'}, not ${borders[0].name}`;
  }

  /** A list is exact if it has each destructor as often as it ran, in order, and in the function that ran it. */
  destructorLists() {
    const listed = this.shown.cleanups
      .filter((cleanup) => isGenerated(bareName(cleanup.function)))
      .map((cleanup) => `${bareName(cleanup.function)} in ${this.nameAt(cleanup.depth)}`);
    const ran = this.truth.destroyed.map(({ destructor, owner }) => `${destructor.name} in ${owner.name}`);
    return { listed: listed.join(', '), ran: ran.join(', ') };
  }
}

/**
 * `lists` counts the unwinds in which a destructor ran or is said to have run. The marks are counted too, since a
 * replay that doubted everything would never be false.
 */
export function judge(program: Program, file: string, scenarios: Scenario[], shownUnwinds: ShownUnwind[]) {
  const faults: Fault[] = [];
  const counts = { unwinds: 0, clauses: 0, borders: 0, lists: 0, markedIncomplete: 0, inferredLandings: 0 };
  for (const { pid, unwinds } of scenarios) {
    const shown = shownUnwinds.filter((unwind) => unwind.pid === pid);
    if (shown.length < unwinds.length)
      faults.push({
        kind: 'false statement',
        text: `process ${pid} has ${shown.length} unwinds, not ${unwinds.length}`,
      });
    for (const { id, kind, type } of shown.slice(unwinds.length))
      faults.push({ kind: 'false statement', unwind: id, text: `there was no such ${kind} of ${type}` });

    for (const [index, truth] of unwinds.slice(0, shown.length).entries()) {
      const hearing = new Hearing(program, file, truth, shown[index]);
      const report = (kind: Fault['kind'], texts: Iterable<string>) =>
        faults.push(...[...texts].map((text) => ({ kind, unwind: shown[index].id, text })));
      report('false statement', hearing.falseStatements(truth.origin && shown[unwinds.indexOf(truth.origin)].id));
      report('wrong clause', hearing.wrongClause());
      report('wrong border', hearing.wrongBorder());
      const { listed, ran } = hearing.destructorLists();
      if (listed !== ran) report('inexact destructors', [`[${listed}], not [${ran}]`]);
      counts.unwinds++;
      if (truth.handler) counts.clauses++;
      if (truth.borders) counts.borders++;
      if (listed || ran) counts.lists++;
      const { steps } = shown[index];
      if ((listed || ran) && steps.some(({ incomplete }) => incomplete)) counts.markedIncomplete++;
      if ((truth.handler || truth.borders) && steps.at(-1)?.inferred) counts.inferredLandings++;
    }
  }
  return { faults, counts };
}
