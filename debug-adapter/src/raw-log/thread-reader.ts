/** Works out one thread's unwinds from its records, by following the C++ runtime's own bookkeeping. */
import { CleanupStory, innermostTrap } from './cleanup-tracker';
import { Facts } from './facts';
import { labelOf } from './fault-cause';
import { FaultStory } from './fault-tracker';
import { FlightDecoder, type Exception, type Flight } from './pending-unwind';
import type { Happening } from './events';
import { abandonsFrames, outcomeOf } from './outcome';
import { recordsOf, type RawLog } from './file';
import {
  decodeCatch,
  decodeFault,
  decodeThrow,
  eventSize,
  Pop,
  readNumber,
  RecordKind,
  word,
  type RawRecord,
} from './records';
import { sideEventOf } from './side-events';

const threadExits = ['pthread-exit', 'cancellation', 'raw-exit', 'ExitThread', '_endthreadex'];
const beginnings: readonly number[] = [
  RecordKind.throw,
  RecordKind.rethrowPointer,
  RecordKind.rethrow,
  RecordKind.threadExit,
  RecordKind.panic,
];
const faultEvents: readonly number[] = [
  RecordKind.fault,
  RecordKind.structured,
  RecordKind.faultStack,
  RecordKind.faultResumed,
];
const mangledLeave = '15XLeaveException';
const noTrapPanics = ['E32USER-CBase 65', 'USER 175'];
const runLeavePanic = 'E32USER-CBase 47';

/** A thread's cancellation, or an exception of another language: `catch (...)` sees it, but its rethrow begins nothing. */
const foreignException: Exception = {};

interface Handler {
  number: number;
  exception: Exception;
}

/** A leave is thrown only once it has destroyed its cleanup items. */
const isDestroying = (flight: Flight): boolean => flight.kind === 'leave' && flight.exception.object === undefined;

class ThreadStory {
  private readonly facts: Facts;
  private readonly cleanup: CleanupStory;
  private readonly faults = new FaultStory();
  private readonly decoder = new FlightDecoder();
  /** Unwinds under way, newest last: a destructor may throw and catch while another exception passes. */
  private flights: Flight[] = [];
  /** The one that the unwinder is working on. */
  private current: Flight | undefined;
  /** The latest catch clause to be entered, by how many others were around it. */
  private readonly handled = new Map<number, Handler>();
  private latestCatch: Flight | undefined;
  private terminating = false;
  /** An unwind or a panic already tells why the process will abort. */
  private abortIsExplained = false;
  private hasSeam = false;
  /** In order of their start, held back until all of them have ended. */
  private begun: (Flight | Happening)[] = [];

  constructor({ listings }: RawLog) {
    this.facts = new Facts(listings);
    this.cleanup = new CleanupStory(this.facts);
  }

  /** Whether neither this record nor any after it can change what has begun so far. */
  isSettledAt({ kind }: RawRecord): boolean {
    const mayChange = this.flights.length > 0 || this.faults.isOpen || kind === RecordKind.terminate;
    return this.begun.length > 0 && !mayChange;
  }

  read(record: RawRecord): void {
    const { kind } = record;
    if (kind === RecordKind.visits) this.current?.visits.push(record);
    else if (kind === RecordKind.lost) this.current?.losses.push(record);
    else if (kind === RecordKind.subject) this.turnTo(readNumber(record.payload, 0));
    else if (kind < RecordKind.throw) this.facts.read(record);
    else if (kind === RecordKind.seam) this.crossSeam();
    else if (kind >= RecordKind.output) this.readSideEvent(record);
    else this.readEvent(record);
  }

  take(): Happening[] {
    const shown = this.begun.filter((item) => item.what !== 'flight' || !item.hidden);
    this.begun = [];
    return shown.map((item) => (item.what === 'flight' ? this.decoder.unwindOf(item) : item));
  }

  private turnTo(subject: number): void {
    const newest = this.flights.at(-1);
    if (newest && !isDestroying(newest)) newest.subject ??= subject;
    this.current = this.flights.findLast((flight) => flight.subject === subject);
  }

  private crossSeam(): void {
    for (const flight of this.flights) flight.ending = 'dropped';
    this.flights = [];
    this.current = this.latestCatch = undefined;
    this.faults.goOn();
    this.facts.forget();
    this.hasSeam = true;
  }

  private readSideEvent(record: RawRecord): void {
    const happening = sideEventOf(record, this.facts);
    if (happening) this.begun.push(happening);
  }

  private readEvent(record: RawRecord): void {
    const { kind, payload } = record;
    const time = readNumber(payload, 0);
    if (faultEvents.includes(kind)) this.readFaultEvent(record, time);
    else if (!this.facts.thread && beginnings.includes(kind)) this.begun.push({ what: 'dropped-unwind', time });
    else this.readOtherEvent(record, time, readNumber(payload, word));
    this.facts.clear();
  }

  private readFaultEvent(record: RawRecord, time: number): void {
    const { stack, room, thread, modules } = this.facts;
    if (record.kind === RecordKind.faultResumed) this.faults.resume(time);
    else if (record.kind !== RecordKind.faultStack) this.fault(record, time);
    else this.faults.arrive({ stack, room, thread, modules }, record.payload.readBigUInt64LE(word));
  }

  private readOtherEvent(record: RawRecord, time: number, subject: number): void {
    const { latestCatch } = this;
    const { kind } = record;
    this.latestCatch = undefined;
    if (kind === RecordKind.panic) this.faults.panic();
    else this.faults.goOn();
    switch (kind) {
      case RecordKind.throw:
      case RecordKind.rethrowPointer:
      case RecordKind.rethrow:
        this.readThrow(record, time);
        break;
      case RecordKind.catch: {
        const { depth, number } = decodeCatch(record);
        this.handled.set(depth, { number, exception: subject ? this.enterHandler(time) : foreignException });
        break;
      }
      case RecordKind.terminate:
        if (subject && latestCatch) latestCatch.ending = 'terminate';
        this.terminate(time, latestCatch);
        break;
      case RecordKind.threadExit:
        this.exitThread(time, threadExits[subject]);
        break;
      case RecordKind.leave:
        Object.assign(this.begin('leave', time, {}), {
          label: { code: subject | 0 },
          followsLeave: this.cleanup.takeHidden(),
        });
        break;
      case RecordKind.panic:
        this.panic(time, { type: this.facts.message?.payload.toString() ?? '', code: subject | 0 });
        break;
      case RecordKind.failAllocation:
        this.mark('snapshot', time, { cause: 'failed-allocation' }).failedAllocation = subject;
        break;
      default:
        if (kind >= RecordKind.trap && kind <= RecordKind.suspect) this.readCleanupEvent(kind, time, subject);
        else this.readSideEvent(record);
    }
  }

  private readThrow(record: RawRecord, time: number): void {
    const { object, handler } = decodeThrow(record);
    const { type, message } = this.facts;
    // If the catch around it was dropped, the one that is known is an older one.
    const around = this.innermostHandler;
    if (this.hasSeam && around && around.number !== handler) around.exception = {};
    if (record.kind === RecordKind.rethrow) this.rethrow(time);
    else if (record.kind === RecordKind.throw) this.throw(time, { object, type, message });
    else this.begin('rethrow', time, { object, type, message });
  }

  private readCleanupEvent(kind: number, time: number, subject: number): void {
    const change = this.cleanup.read(kind, time, subject);
    if (!change) return;
    const leave = kind === RecordKind.pop && subject === Pop.destroyLevel ? this.flights.at(-1) : undefined;
    if (leave && isDestroying(leave)) leave.destroyed++;
    else this.begun.push(change);
  }

  private get innermostHandler(): Handler | undefined {
    return this.handled.get((this.facts.thread?.handlers ?? 0) - 1);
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
      handledObject: this.innermostHandler?.exception.object,
      cleanupStack: this.cleanup.top,
      thread: this.facts.thread,
      modules: this.facts.modules,
      stack: this.facts.stack,
      room: this.facts.room,
      subject: undefined,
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
    this.abortIsExplained = true;
  }

  private fault(record: RawRecord, time: number): void {
    const fault = decodeFault(record);
    const label = labelOf(fault);
    const isHang = label.type === 'SIGXCPU';
    const flight = isHang ? this.mark('snapshot', time, { cause: 'hang' }) : this.mark('fault', time, label);
    this.faults.begin(
      Object.assign(flight, {
        // Should the rest never come, the faulting instruction is a stack of one frame.
        stack: [{ ...record, payload: record.payload.subarray(eventSize, eventSize + word) }],
        handledObject: undefined,
        fault: isHang ? undefined : fault,
        hidden: label.type === 'SIGABRT' && this.abortIsExplained,
      }),
    );
  }

  private exitThread(time: number, cause: string | undefined): void {
    const flight = abandonsFrames(cause) ? this.mark('thread-exit', time, {}) : this.begin('thread-exit', time, {});
    Object.assign(flight, { label: { cause }, handledObject: undefined });
  }

  private rethrow(time: number): void {
    const exception = this.innermostHandler?.exception ?? {};
    if (exception !== foreignException) this.begin('rethrow', time, exception);
  }

  private enterHandler(time: number): Exception {
    const flight = this.current;
    this.current = undefined;
    if (!flight) {
      if (!this.terminating && !this.hasSeam) this.begun.push({ what: 'unseen-throw', time });
      return {};
    }
    this.flights = this.flights.filter((other) => other !== flight);
    flight.ending = 'catch';
    flight.endTime = time;
    this.latestCatch = flight;
    return flight.exception;
  }

  private terminate(time: number, latestCatch: Flight | undefined): void {
    const caughtByRuntime = latestCatch && outcomeOf(this.decoder.routeOf(latestCatch), {}) !== 'caught';
    if (caughtByRuntime || this.flights.length > 0) this.abortIsExplained = true;
    for (const flight of this.flights) {
      flight.ending = 'terminate';
      flight.endTime = time;
    }
    this.flights = [];
    this.terminating = true;
  }
}

function* happeningsOf(log: RawLog, records: Iterable<RawRecord>): Generator<Happening> {
  const story = new ThreadStory(log);
  for (const record of records) {
    if (story.isSettledAt(record)) yield* story.take();
    story.read(record);
  }
  yield* story.take();
}

/** For each stream of a log, its happenings in order of time. */
export function threadsOf(log: RawLog): Iterable<Happening>[] {
  return log.streams.map((chunks) => happeningsOf(log, recordsOf(log, chunks)));
}
