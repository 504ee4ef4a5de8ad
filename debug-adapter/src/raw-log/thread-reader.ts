/** Works out one thread's unwinds from its records, by following the C++ runtime's own bookkeeping. */
import type { Chunk, ChunkReader } from './chunk';
import { CleanupTracker, innermostTrap } from './cleanup-tracker';
import { Facts } from './facts';
import { labelOf } from './fault-cause';
import { FaultTracker } from './fault-tracker';
import { Handlers } from './handlers';
import { UnwindDecoder, type Exception, type PendingUnwind } from './pending-unwind';
import { caughtUnwind, PlainThrows } from './plain-throws';
import type { RawEvent, RawUnwind } from './events';
import { abandonsFrames, outcomeOf } from './outcome';
import { readChunk, type RawLog } from './file';
import { Pop, RecordKind, ThreadExit, Verdict } from './format';
import {
  decodeCatch,
  decodeFault,
  decodeThrow,
  eventSize,
  isAboutVisits,
  latestLanding,
  word,
  type RawRecord,
  type RawStack,
} from './records';
import { Repeats } from './repeats';
import { sideEventOf } from './side-events';

const threadExits: Partial<Record<number, string>> = {
  [ThreadExit.exitCall]: 'pthread-exit',
  [ThreadExit.cancellation]: 'cancellation',
  [ThreadExit.rawExit]: 'raw-exit',
  [ThreadExit.exitThread]: 'ExitThread',
  [ThreadExit.endThread]: '_endthreadex',
};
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

/** A leave is thrown only once it has destroyed its cleanup items. */
const isDestroying = (unwind: PendingUnwind): boolean =>
  unwind.kind === 'leave' && unwind.exception.object === undefined;

class ThreadReader {
  private readonly cleanup: CleanupTracker;
  private readonly faults = new FaultTracker();
  /** Unwinds under way, newest last: a destructor may throw and catch while another exception passes. */
  private underWay: PendingUnwind[] = [];
  /** The unwind that the unwinder is working on. */
  private current: PendingUnwind | undefined;
  private readonly handlers: Handlers;
  private latestCatch: PendingUnwind | undefined;
  private terminating = false;
  /** An unwind or a panic already tells why the process will abort. */
  private abortIsExplained = false;
  /** It broke an exception specification. That terminates, unless the program has a handler for it that throws. */
  private unexpected: PendingUnwind | undefined;
  /** The end of the thread, while a handler that has `depth` others around it has not passed it on. */
  private heldExit: { unwind: PendingUnwind; depth: number } | undefined;
  private latestAbort: PendingUnwind | undefined;
  /** Events in the order in which they began. They are held back while any unwind is under way. */
  private begun: (PendingUnwind | RawEvent)[] = [];

  constructor(
    private readonly facts: Facts,
    private readonly decoder: UnwindDecoder,
    private readonly plainThrows: PlainThrows,
  ) {
    this.cleanup = new CleanupTracker(facts);
    this.handlers = new Handlers(facts);
  }

  /** Whether neither a record of this kind nor any after it can change what has begun so far. */
  isSettledAt(kind: number): boolean {
    return this.begun.length > 0 && !this.isBusy && kind !== RecordKind.terminate;
  }

  /** A short cut, which has the effect of `read` on each of its records. What is settled must have been taken. */
  readPlainThrow(records: ChunkReader): RawUnwind | undefined {
    const plain = !this.isBusy && this.facts.isClear && this.plainThrows.read(records, this.facts);
    if (!plain) return undefined;
    this.current = this.latestCatch = undefined;
    return caughtUnwind(plain, this.facts.thread, this.handlers, this.cleanup.top);
  }

  read(record: RawRecord): void {
    const { kind } = record;
    if (isAboutVisits(kind)) this.current?.visits.push(record);
    else if (kind === RecordKind.lost) this.current?.losses.push(record);
    else if (kind === RecordKind.subject) this.turnTo(record.numberAt(0));
    else if (kind < RecordKind.throw) this.facts.read(record);
    else if (kind >= RecordKind.output) this.readSideEvent(record);
    else this.readEvent(record);
  }

  /** The size limit dropped the records that would come next. */
  crossGap(): void {
    for (const unwind of this.underWay) unwind.ending = 'dropped';
    this.underWay = [];
    this.current = this.latestCatch = undefined;
    this.faults.goOn();
    this.facts.forget();
    this.handlers.hasGap = true;
  }

  take(): RawEvent[] {
    const shown = this.begun.filter((item) => item.what !== 'pending' || !item.hidden);
    this.begun = [];
    return shown.map((item) => (item.what === 'pending' ? this.decoder.unwindOf(item) : item));
  }

  private get isBusy(): boolean {
    return this.underWay.length > 0 || this.faults.isOpen || this.unexpected !== undefined;
  }

  private turnTo(subject: number): void {
    const newest = this.underWay.at(-1);
    if (newest && !isDestroying(newest)) newest.subject ??= subject;
    this.current = this.underWay.findLast((unwind) => unwind.subject === subject);
  }

  private readSideEvent(record: RawRecord): void {
    const event = sideEventOf(record, this.facts);
    if (event) this.begun.push(event);
  }

  private readEvent(record: RawRecord): void {
    const { kind } = record;
    const time = record.numberAt(0);
    if (faultEvents.includes(kind)) this.readFaultEvent(record, time);
    else if (!this.facts.thread && beginnings.includes(kind)) this.begun.push({ what: 'dropped-unwind', time });
    else this.readOtherEvent(record, time, record.numberAt(word));
    this.facts.clear();
  }

  private readFaultEvent(record: RawRecord, time: number): void {
    const { stack, extent, thread, modules } = this.facts;
    if (record.kind === RecordKind.faultResumed) this.faults.resume(time);
    else if (record.kind !== RecordKind.faultStack) this.fault(record, time);
    else {
      this.faults.arrive({ stack, extent, thread, modules }, record.payload.readBigUInt64LE(word));
      this.noticeSwallowedExit();
    }
  }

  /** glibc aborts when a handler ends without having passed the end of the thread on. */
  private noticeSwallowedExit(): void {
    const { heldExit, latestAbort } = this;
    if (!heldExit || !latestAbort || (this.facts.thread?.handlers ?? 0) > heldExit.depth) return;
    Object.assign(heldExit.unwind, { ending: 'swallowed', endTime: latestAbort.time, interrupter: undefined });
    latestAbort.hidden = true;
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
        if (!subject && this.current?.kind === 'thread-exit') this.heldExit = { unwind: this.current, depth };
        this.handlers.enter(depth, number, subject ? this.enterHandler(time) : foreignException);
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
        this.panic(time, { type: this.facts.message?.text ?? '', code: subject | 0 });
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
    const { type, message, value } = this.facts;
    if (this.unexpected) {
      this.unexpected.ending = 'unexpected';
      this.unexpected = undefined;
      this.abortIsExplained = false;
    }
    this.handlers.doubt(handler);
    if (record.kind === RecordKind.rethrow) this.rethrow(time);
    else if (record.kind === RecordKind.throw) this.throw(time, { object, type, message, value });
    else this.begin('rethrow', time, { object, type, message, value });
  }

  private readCleanupEvent(kind: number, time: number, subject: number): void {
    const change = this.cleanup.read(kind, time, subject);
    if (!change) return;
    const leave = kind === RecordKind.pop && subject === Pop.destroyLevel ? this.underWay.at(-1) : undefined;
    if (leave && isDestroying(leave)) leave.destroyed++;
    else this.begun.push(change);
  }

  private newUnwind(kind: PendingUnwind['kind'], time: number, exception: Exception): PendingUnwind {
    return {
      what: 'pending',
      kind,
      time,
      endTime: undefined,
      ending: 'end-of-log',
      destroyed: 0,
      exception,
      handledObject: this.handlers.exception?.object,
      cleanupStack: this.cleanup.top,
      thread: this.facts.thread,
      modules: this.facts.modules,
      stack: this.facts.stack,
      extent: this.facts.extent,
      subject: undefined,
      visits: [],
      losses: [],
    };
  }

  private begin(kind: PendingUnwind['kind'], time: number, exception: Exception): PendingUnwind {
    const unwind = this.newUnwind(kind, time, exception);
    const outer = this.underWay.at(-1);
    if (outer) {
      const landing = latestLanding(outer.visits);
      unwind.outerLanding = landing && BigInt(landing.address);
      outer.interrupter = unwind;
    }
    this.underWay.push(unwind);
    // A terminate handler rethrows the fatal exception only to print it.
    if (kind !== 'rethrow' || !this.terminating) this.begun.push(unwind);
    return unwind;
  }

  /** Adds an event that has a stack but unwinds nothing, such as a panic or a fault. */
  private mark(kind: PendingUnwind['kind'], time: number, label: PendingUnwind['label']): PendingUnwind {
    const unwind = { ...this.newUnwind(kind, time, {}), label };
    this.begun.push(unwind);
    return unwind;
  }

  private throw(time: number, exception: Exception): void {
    const leave = this.underWay.at(-1);
    if (!leave || !isDestroying(leave) || exception.type?.text !== mangledLeave) {
      this.begin('throw', time, exception);
      return;
    }
    leave.exception = { object: exception.object };
    const trap = this.cleanup.endTrap();
    // A leave out of a cleanup item takes the TRAP from the leave that was destroying the item.
    this.underWay = this.underWay.filter((other) => !isDestroying(other) || innermostTrap(other.cleanupStack) !== trap);
  }

  private panic(time: number, label: { type: string; code: number }): void {
    const leave = this.underWay.findLast(({ kind }) => kind === 'leave');
    const name = `${label.type} ${label.code}`;
    if (leave) leave.ending = isDestroying(leave) && noTrapPanics.includes(name) ? 'no-trap' : 'panic';
    const followsLeave = leave !== undefined || name === runLeavePanic;
    Object.assign(this.mark('panic', time, label), { suspect: this.cleanup.takeSuspect(), followsLeave });
    this.underWay = [];
    this.abortIsExplained = true;
  }

  private fault(record: RawRecord, time: number): void {
    const fault = decodeFault(record);
    const label = labelOf(fault);
    const isHang = label.type === 'SIGXCPU';
    const unwind = isHang ? this.mark('snapshot', time, { cause: 'hang' }) : this.mark('fault', time, label);
    const outer = this.underWay.at(-1);
    if (outer) outer.interrupter = unwind;
    this.latestAbort = label.type === 'SIGABRT' ? unwind : undefined;
    this.faults.begin(
      Object.assign(unwind, {
        // Should the rest never come, the faulting instruction is a stack of one frame.
        stack: [record.wordAs(RecordKind.stack, eventSize)],
        handledObject: undefined,
        fault: isHang ? undefined : fault,
        hidden: label.type === 'SIGABRT' && this.abortIsExplained,
      }),
    );
  }

  private exitThread(time: number, cause: string | undefined): void {
    const unwind = abandonsFrames(cause) ? this.mark('thread-exit', time, {}) : this.begin('thread-exit', time, {});
    Object.assign(unwind, { label: { cause }, handledObject: undefined });
  }

  private rethrow(time: number): void {
    const exception = this.handlers.exception ?? {};
    if (exception === foreignException) this.heldExit = undefined;
    // The handler may have changed the object since it was thrown.
    else this.begin('rethrow', time, { ...exception, value: undefined });
  }

  private enterHandler(time: number): Exception {
    const unwind = this.current;
    this.current = undefined;
    if (!unwind) {
      if (!this.terminating && !this.handlers.hasGap) this.begun.push({ what: 'unseen-throw', time });
      return {};
    }
    this.underWay = this.underWay.filter((other) => other !== unwind);
    unwind.ending = 'catch';
    unwind.endTime = time;
    this.latestCatch = unwind;
    const landing = latestLanding(unwind.visits);
    // Since version 14, g++ has a pad call `__cxa_call_terminate`, which catches the exception and terminates unseen.
    if (landing?.verdict === Verdict.cleanupPad) this.terminate(time, unwind);
    else if (landing && landing.selector < 0) {
      unwind.ending = 'terminate';
      this.unexpected = unwind;
      this.abortIsExplained = true;
    }
    return unwind.exception;
  }

  private terminate(time: number, latestCatch: PendingUnwind | undefined): void {
    const caughtByRuntime = latestCatch && outcomeOf(this.decoder.routeOf(latestCatch), {}) !== 'caught';
    if (caughtByRuntime || this.underWay.length > 0) this.abortIsExplained = true;
    const innermost = this.underWay.at(-1);
    if (innermost && !caughtByRuntime) innermost.interrupter = { stack: this.facts.stack };
    for (const unwind of this.underWay) {
      unwind.ending = 'terminate';
      unwind.endTime = time;
    }
    this.underWay = [];
    this.unexpected = undefined;
    this.terminating = true;
  }
}

function* eventsOf(log: RawLog, chunks: readonly Chunk[], reader: ThreadReader): Generator<RawEvent> {
  let expected = 0;
  for (const chunk of chunks) {
    if (chunk.sequence !== expected) reader.crossGap();
    expected = chunk.sequence + 1;
    const records = readChunk(log, chunk);
    while (records.nextKind !== 0) {
      if (reader.isSettledAt(records.nextKind)) yield* reader.take();
      const unwind = reader.readPlainThrow(records);
      if (unwind) {
        yield unwind;
        continue;
      }
      const record = records.next();
      if (!record) break;
      reader.read(record);
    }
  }
  yield* reader.take();
}

/** For each stream of a log, its events in order of time. */
export function threadsOf(log: RawLog): Iterable<RawEvent>[] {
  const [stacks, decoder] = [new Repeats<RawStack>(), new UnwindDecoder()];
  const plainThrows = new PlainThrows(decoder);
  const newReader = (): ThreadReader => new ThreadReader(new Facts(log.listings, stacks), decoder, plainThrows);
  return log.streams.map((chunks) => eventsOf(log, chunks, newReader()));
}
