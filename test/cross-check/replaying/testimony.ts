// Reads what a program printed as the unwinds that really happened.
import assert from 'node:assert/strict';
import { constants } from 'node:os';
import { catches } from './exceptions';
import { stackAt, type Guard, type Place, type Program, type Routine, type Try } from './program';

export interface TrueUnwind {
  type: string;
  stack: Place[];
  /** Of a rethrow: the unwind that first threw the object. */
  origin?: TrueUnwind;
  destroyed: Guard[];
  /** An unwind is interrupted when one of its destructors ends the process. */
  outcome: 'caught' | 'terminated' | 'uncaught' | 'interrupted';
  handler?: { routine: Routine; line: number; clause: string };
  /** The functions that may be named for a termination. */
  borders?: Routine[];
}

export interface Scenario {
  pid: number;
  unwinds: TrueUnwind[];
}

export function clauseFor({ clauses }: Try, thrown: string) {
  return clauses.find(({ type }) => catches(type, thrown));
}

/**
 * No handler ran, so the exception stopped at the first function that it could not leave. A destructor that may throw
 * is such a function while another unwind runs it. It broke no promise of its own, so its caller may be named too.
 */
function bordersOf({ stack, type }: TrueUnwind, interrupted: TrueUnwind[]) {
  for (const { routine } of stack) {
    if (routine.allowed?.every((allowed) => !catches(allowed, type))) return [routine];
    const running = interrupted.map(({ destroyed }) => destroyed.at(-1)).find((guard) => guard?.destructor === routine);
    if (running) return [routine, running.owner];
  }
  return undefined;
}

/** An assertion that fails here is a fault of the generator, and not of the replay. */
export function readTestimony(program: Program, printed: string): Scenario[] {
  const scenarios: Scenario[] = [];
  const lastCaught = new Map<Try, TrueUnwind>();
  let inFlight: TrueUnwind[] = [];

  function begin(id: number) {
    const site = program.throws[id];
    const caught = 'rethrows' in site ? lastCaught.get(site.rethrows)! : undefined;
    const unwind: TrueUnwind = {
      type: 'type' in site ? site.type : caught!.type,
      stack: stackAt(site.place),
      origin: caught?.origin ?? caught,
      destroyed: [],
      outcome: 'interrupted',
    };
    scenarios.at(-1)!.unwinds.push(unwind);
    inFlight.push(unwind);
  }

  function land(attempt: Try) {
    const unwind = inFlight.pop()!;
    const { type, line } = clauseFor(attempt, unwind.type)!;
    unwind.outcome = 'caught';
    unwind.handler = { routine: attempt.routine, line: line.number!, clause: type };
    lastCaught.set(attempt, unwind);
    return unwind.handler;
  }

  function end(signal: number) {
    const unwind = inFlight.pop();
    assert.equal(signal, unwind ? constants.signals.SIGABRT : 0, 'a scenario ended in a way that nothing explains');
    if (!unwind) return;
    unwind.borders = bordersOf(unwind, inFlight);
    unwind.outcome = unwind.borders ? 'terminated' : 'uncaught';
    inFlight = [];
  }

  for (const row of printed.split('\n').filter(Boolean)) {
    const [event, number, line, name, clause] = row.split('\t');
    const id = Number(number);
    const stack = inFlight.at(-1)?.stack ?? [];
    if (event === 'start') scenarios.push({ pid: id, unwinds: [] });
    else if (event === 'throw') begin(id);
    else if (event === 'end') end(id);
    else if (event === 'catch') {
      const handler = land(program.tries[id]);
      assert.deepEqual([handler.line, handler.routine.name, handler.clause], [Number(line), name, clause]);
    } else if (event === 'over') {
      if (stack.some(({ tries }) => tries.includes(program.tries[id]))) land(program.tries[id]);
    } else {
      assert.equal(event, 'destroy');
      // What a destructor destroys in its turn is not the unwind's own doing.
      const guard = program.guards[id];
      if (stack.some(({ routine }) => routine === guard.owner)) inFlight.at(-1)!.destroyed.push(guard);
    }
  }
  return scenarios;
}
