/** Works out one thread's unwinds from its records, by following the C++ runtime's own bookkeeping. */
import {
  decodeModule,
  decodeStack,
  decodeThread,
  decodeVisits,
  readNumber,
  RecordKind,
  type Module,
  type RawRecord,
  type Visit,
} from './raw-log';

/** A route as the recorder saw it: addresses, not names. */
export interface RawRoute {
  kind: 'throw' | 'rethrow';
  mangledType: string | undefined;
  /** The last thing that happened to it. A catch clause that only calls std::terminate counts as `terminate`. */
  ending: 'catch' | 'terminate' | 'end-of-log';
  stack: bigint[];
  visits: Visit[];
  modules: readonly Module[];
}

export interface RawUnwind {
  what: 'unwind';
  time: number;
  endTime: number | undefined;
  route: RawRoute;
  thread: { systemId: number; name: string } | undefined;
  message: string | undefined;
  /** The address of the exception object, and of the one being handled when it was thrown. */
  object: number | undefined;
  handledObject: number | undefined;
}

export type Happening =
  | RawUnwind
  /** An exception object was made without a throw. */
  | { what: 'creation'; time: number; object: number }
  /** An exception was caught whose throw went past the recorder. */
  | { what: 'unseen-throw'; time: number };

interface Exception {
  object?: number;
  type?: RawRecord;
  message?: RawRecord;
}

/** An unwind that has begun. */
interface Flight extends Pick<RawUnwind, 'time' | 'endTime' | 'thread' | 'handledObject'> {
  what: 'flight';
  kind: RawRoute['kind'];
  ending: RawRoute['ending'];
  exception: Exception;
  stack: RawRecord[];
  visits: RawRecord[];
  modules: readonly Module[];
}

const cachedRoutes = 1024;

class ThreadStory {
  private thread: RawUnwind['thread'];
  private threadRecord: RawRecord | undefined;
  private modules: Module[] = [];
  private facts: Pick<Exception, 'type' | 'message'> & { stack: RawRecord[] } = { stack: [] };
  /** Unwinds under way, innermost last: a destructor may throw and catch while another exception passes. */
  private flights: Flight[] = [];
  /** Exceptions whose handlers are running, innermost last. */
  private readonly handled: Exception[] = [];
  private latestCatch: Flight | undefined;
  private terminating = false;
  /** In order of their start, held back until all of them have ended. */
  private begun: (Flight | Happening)[] = [];
  private readonly routes = new Map<string, RawRoute>();

  /** Whether nothing that follows can change what has begun so far. */
  get settled(): boolean {
    return this.begun.length > 0 && this.flights.length === 0 && this.latestCatch === undefined;
  }

  read(record: RawRecord): void {
    if (record.kind < RecordKind.throw) this.readFact(record);
    else this.readEvent(record.kind, readNumber(record.payload, 0), readNumber(record.payload, 8));
  }

  take(): Happening[] {
    const happenings = this.begun.map((item) => (item.what === 'flight' ? this.toUnwind(item) : item));
    this.begun = [];
    return happenings;
  }

  private readFact(record: RawRecord): void {
    switch (record.kind) {
      case RecordKind.thread:
        if (record !== this.threadRecord) this.thread = decodeThread(record);
        this.threadRecord = record;
        break;
      case RecordKind.modules:
        this.modules = [];
        break;
      case RecordKind.module:
        this.modules.push(decodeModule(record));
        break;
      case RecordKind.type:
        this.facts.type = record;
        break;
      case RecordKind.message:
        this.facts.message = record;
        break;
      case RecordKind.stack:
        this.facts.stack.push(record);
        break;
      case RecordKind.visits:
        this.flights.at(-1)?.visits.push(record);
    }
  }

  private readEvent(kind: number, time: number, subject: number): void {
    const { latestCatch } = this;
    const { type, message } = this.facts;
    this.latestCatch = undefined;
    switch (kind) {
      case RecordKind.throw:
        this.begin('throw', time, { object: subject, type, message });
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
    }
    this.facts = { stack: [] };
  }

  private begin(kind: Flight['kind'], time: number, exception: Exception): void {
    const flight: Flight = {
      what: 'flight',
      kind,
      time,
      endTime: undefined,
      ending: 'end-of-log',
      exception,
      handledObject: this.handled.at(-1)?.object,
      thread: this.thread,
      modules: this.modules,
      stack: this.facts.stack,
      visits: [],
    };
    this.flights.push(flight);
    // A terminate handler rethrows the fatal exception only to print it.
    if (kind === 'throw' || !this.terminating) this.begun.push(flight);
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
    const { time, endTime, thread, handledObject, exception } = flight;
    const message = exception.message?.payload.toString();
    const route = this.routeOf(flight);
    return { what: 'unwind', time, endTime, route, thread, message, object: exception.object, handledObject };
  }

  /** A repeated unwind is recognised by the places of its records, without decoding them. */
  private routeOf({ kind, ending, exception, stack, visits, modules }: Flight): RawRoute {
    const key = [kind, ending, exception.type?.offset, ...[...stack, ...visits].map(({ offset }) => offset)].join();
    let route = this.routes.get(key);
    if (route?.modules !== modules) {
      const mangledType = exception.type?.payload.toString();
      route = { kind, ending, mangledType, modules, stack: decodeStack(stack), visits: decodeVisits(visits) };
      if (this.routes.size >= cachedRoutes) this.routes.clear();
      this.routes.set(key, route);
    }
    return route;
  }
}

/** A thread's cancellation, or an exception of another language: `catch (...)` sees it, but it is not recorded. */
const foreignException: Exception = {};

/** Yields in order of time. */
export function* happeningsOf(records: Iterable<RawRecord>): Generator<Happening> {
  const story = new ThreadStory();
  for (const record of records) {
    story.read(record);
    if (story.settled) yield* story.take();
  }
  yield* story.take();
}
