/** Works out one thread's unwinds from its records, by following the C++ runtime's own bookkeeping. */
import { CleanupStory, innermostTrap } from './cleanup-story';
import { Facts } from './facts';
import type { Happening, RawRoute, RawUnwind } from './happenings';
import {
  decodeLeaks,
  decodeLosses,
  decodeStack,
  decodeVisits,
  Pop,
  readNumber,
  RecordKind,
  recordsOf,
  signalName,
  type Module,
  type RawLog,
  type RawRecord,
} from './raw-log';

interface Exception {
  object?: number;
  type?: RawRecord;
  message?: RawRecord;
}

/** An unwind that has begun. */
interface Flight
  extends
    Pick<RawUnwind, 'time' | 'endTime' | 'thread' | 'handledObject' | 'cleanupStack' | 'suspect' | 'followsLeave'>,
    Pick<RawRoute, 'kind' | 'ending' | 'label' | 'destroyed'> {
  what: 'flight';
  exception: Exception;
  stack: RawRecord[];
  visits: RawRecord[];
  losses: RawRecord[];
  modules: readonly Module[];
  failedAllocation?: number;
}

const cachedRoutes = 1024;
const mangledLeave = '15XLeaveException';
const noTrapPanics = ['E32USER-CBase 65', 'USER 175'];
const runLeavePanic = 'E32USER-CBase 47';

/** A leave is thrown only once it has destroyed its cleanup items. */
const isDestroying = (flight: Flight): boolean => flight.kind === 'leave' && flight.exception.object === undefined;

class ThreadStory {
  private readonly facts = new Facts();
  private readonly cleanup = new CleanupStory(this.facts);
  /** Unwinds under way, innermost last: a destructor may throw and catch while another exception passes. */
  private flights: Flight[] = [];
  /** Exceptions whose handlers are running, innermost last. */
  private readonly handled: Exception[] = [];
  private latestCatch: Flight | undefined;
  private terminating = false;
  private panicked = false;
  /** In order of their start, held back until all of them have ended. */
  private begun: (Flight | Happening)[] = [];
  private readonly routes = new Map<string, RawRoute>();

  /** Whether nothing that follows can change what has begun so far. */
  get settled(): boolean {
    return this.begun.length > 0 && this.flights.length === 0 && this.latestCatch === undefined;
  }

  read(record: RawRecord): void {
    if (record.kind === RecordKind.visits) this.flights.at(-1)?.visits.push(record);
    else if (record.kind === RecordKind.lost) this.flights.at(-1)?.losses.push(record);
    else if (record.kind < RecordKind.throw) this.facts.read(record);
    else this.readEvent(record.kind, readNumber(record.payload, 0), readNumber(record.payload, 8));
  }

  take(): Happening[] {
    const happenings = this.begun.map((item) => (item.what === 'flight' ? this.toUnwind(item) : item));
    this.begun = [];
    return happenings;
  }

  private readEvent(kind: number, time: number, subject: number): void {
    const { latestCatch } = this;
    const { type, message } = this.facts;
    this.latestCatch = undefined;
    switch (kind) {
      case RecordKind.throw:
        this.throw(time, { object: subject, type, message });
        break;
      case RecordKind.rethrowPointer:
        this.begin('rethrow', time, { object: subject, type, message });
        break;
      case RecordKind.rethrow:
        this.rethrow(time);
        break;
      case RecordKind.create:
        this.begun.push({ what: 'creation', time, object: subject });
        break;
      case RecordKind.catch:
        if (subject) this.enterHandler(time);
        else this.handled.push(foreignException);
        break;
      case RecordKind.endCatch:
        this.handled.pop();
        break;
      case RecordKind.terminate:
        if (subject && latestCatch) latestCatch.ending = 'terminate';
        this.terminate(time);
        break;
      case RecordKind.leave:
        Object.assign(this.begin('leave', time, {}), {
          label: { code: subject | 0 },
          followsLeave: this.cleanup.takeHidden(),
        });
        break;
      case RecordKind.panic:
        this.panic(time, { type: message?.payload.toString() ?? '', code: subject | 0 });
        break;
      case RecordKind.fault:
        this.fault(time, subject);
        break;
      default:
        if (kind < RecordKind.allocate) this.readCleanupEvent(kind, time, subject);
        else this.readHeapEvent(kind, time, subject);
    }
    this.facts.clear();
  }

  private readCleanupEvent(kind: number, time: number, subject: number): void {
    const change = this.cleanup.read(kind, time, subject);
    if (!change) return;
    const leave = kind === RecordKind.pop && subject === Pop.destroyLevel ? this.flights.at(-1) : undefined;
    if (leave && isDestroying(leave)) leave.destroyed++;
    else this.begun.push(change);
  }

  private readHeapEvent(kind: number, time: number, number: number): void {
    switch (kind) {
      case RecordKind.allocate:
        this.begun.push({ what: 'allocation', time, number, stack: this.facts.decodedStack() });
        break;
      case RecordKind.free:
        this.begun.push({ what: 'free', time, number });
        break;
      case RecordKind.failAllocation:
        this.mark('snapshot', time, { cause: 'failed-allocation' }).failedAllocation = number;
        break;
      case RecordKind.leakCheck:
        this.begun.push({ what: 'leaks', time, leaks: decodeLeaks(this.facts.leaks) });
        break;
      case RecordKind.outOfScanBudget:
        this.begun.push({ what: 'out-of-scan-budget', time });
    }
  }

  private newFlight(kind: Flight['kind'], time: number, exception: Exception): Flight {
    return {
      what: 'flight',
      kind,
      time,
      endTime: undefined,
      ending: 'end-of-log',
      destroyed: 0,
      exception,
      handledObject: this.handled.at(-1)?.object,
      cleanupStack: this.cleanup.top,
      thread: this.facts.thread,
      modules: this.facts.modules,
      stack: this.facts.stack,
      visits: [],
      losses: [],
    };
  }

  private begin(kind: Flight['kind'], time: number, exception: Exception): Flight {
    const flight = this.newFlight(kind, time, exception);
    this.flights.push(flight);
    // A terminate handler rethrows the fatal exception only to print it.
    if (kind !== 'rethrow' || !this.terminating) this.begun.push(flight);
    return flight;
  }

  /** For what has a stack, but unwinds nothing. */
  private mark(kind: Flight['kind'], time: number, label: Flight['label']): Flight {
    const flight = { ...this.newFlight(kind, time, {}), label };
    this.begun.push(flight);
    return flight;
  }

  private throw(time: number, exception: Exception): void {
    const leave = this.flights.at(-1);
    if (!leave || !isDestroying(leave) || exception.type?.payload.toString() !== mangledLeave) {
      this.begin('throw', time, exception);
      return;
    }
    leave.exception = { object: exception.object };
    const trap = this.cleanup.endTrap();
    // A leave out of a cleanup item takes the TRAP from the leave that was destroying the item.
    this.flights = this.flights.filter((other) => !isDestroying(other) || innermostTrap(other.cleanupStack) !== trap);
  }

  private panic(time: number, label: { type: string; code: number }): void {
    const leave = this.flights.findLast(({ kind }) => kind === 'leave');
    const name = `${label.type} ${label.code}`;
    if (leave) leave.ending = isDestroying(leave) && noTrapPanics.includes(name) ? 'no-trap' : 'panic';
    const followsLeave = leave !== undefined || name === runLeavePanic;
    Object.assign(this.mark('panic', time, label), { suspect: this.cleanup.takeSuspect(), followsLeave });
    this.flights = [];
    this.panicked = true;
  }

  private fault(time: number, signal: number): void {
    const type = signalName(signal);
    if (type === 'SIGXCPU') this.mark('snapshot', time, { cause: 'hang' });
    else if (type !== 'SIGABRT') this.mark('fault', time, { type });
    // A panic ends the process by aborting it.
    else if (!this.panicked) this.mark('fault', time, { type, cause: 'abort' });
  }

  private rethrow(time: number): void {
    const exception = this.handled.at(-1) ?? {};
    if (exception !== foreignException) this.begin('rethrow', time, exception);
  }

  private enterHandler(time: number): void {
    const flight = this.flights.pop();
    this.handled.push(flight?.exception ?? {});
    if (flight) {
      flight.ending = 'catch';
      flight.endTime = time;
      this.latestCatch = flight;
    } else if (!this.terminating) {
      this.begun.push({ what: 'unseen-throw', time });
    }
  }

  private terminate(time: number): void {
    for (const flight of this.flights) {
      flight.ending = 'terminate';
      flight.endTime = time;
    }
    this.flights = [];
    this.terminating = true;
  }

  private toUnwind(flight: Flight): RawUnwind {
    const { time, endTime, thread, handledObject, exception, cleanupStack, suspect, followsLeave } = flight;
    return {
      what: 'unwind',
      time,
      endTime,
      route: this.routeOf(flight),
      thread,
      message: exception.message?.payload.toString(),
      object: exception.object,
      handledObject,
      cleanupStack,
      suspect,
      followsLeave,
      failedAllocation: flight.failedAllocation,
      losses: decodeLosses(flight.losses),
    };
  }

  /** A repeated unwind is recognised by the places of its records, without decoding them. */
  private routeOf({ kind, ending, label, destroyed, exception, stack, visits, modules }: Flight): RawRoute {
    const places = [...stack, ...visits].map(({ offset }) => offset);
    const key = [kind, ending, label && JSON.stringify(label), destroyed, exception.type?.offset, ...places].join();
    let route = this.routes.get(key);
    if (route?.modules !== modules) {
      const mangledType = exception.type?.payload.toString();
      route = {
        kind,
        ending,
        label,
        destroyed,
        mangledType,
        modules,
        stack: decodeStack(stack),
        visits: decodeVisits(visits),
      };
      if (this.routes.size >= cachedRoutes) this.routes.clear();
      this.routes.set(key, route);
    }
    return route;
  }
}

/** A thread's cancellation, or an exception of another language: `catch (...)` sees it, but it is not recorded. */
const foreignException: Exception = {};

function* happeningsOf(records: Iterable<RawRecord>): Generator<Happening> {
  const story = new ThreadStory();
  for (const record of records) {
    story.read(record);
    if (story.settled) yield* story.take();
  }
  yield* story.take();
}

/** For each thread of a log, its happenings in order of time. */
export function threadsOf(log: RawLog): Iterable<Happening>[] {
  return log.threads.map((chunks) => happeningsOf(recordsOf(log, chunks)));
}
