/** Turns the raw logs of a run into one trace. */
import { writeTrace } from '../trace/file';
import type { Process, Route, Thread } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import { EntryNamer } from './cleanup-entries';
import { inspectElf } from './elf';
import type { Happening, RawChange, RawRoute, RawThread, RawUnwind } from './happenings';
import { HeapLedger } from './heap-ledger';
import { openRawLogs, type RawLog } from './raw-log';
import { buildRoute } from './route';
import { Symbols } from './symbols';
import { threadsOf } from './thread-story';

/** The process that the recording started, as its parent saw it. */
export type Launched = Pick<Process, 'pid' | 'command' | 'exitCode' | 'signal'>;

export interface Conversion {
  unwindCount: number;
  changeCount: number;
  /** The trace's gaps, and why any frames are nameless. */
  warnings: string[];
}

interface LoggedProcess {
  process: Process;
  /** The id of the first throw of the exception that now has each address. */
  firstThrows: Map<number | undefined, number>;
  heap: HeapLedger;
  entries: EntryNamer;
}

interface LoggedThread extends LoggedProcess {
  id: number;
  latestLeave?: number;
}

interface Entry {
  happening: Happening;
  thread: LoggedThread;
}

function* mergeByTime(streams: readonly Iterable<Entry>[]): Generator<Entry> {
  if (streams.length <= 1) {
    yield* streams[0] ?? [];
    return;
  }
  const half = streams.length >> 1;
  const others = mergeByTime(streams.slice(half));
  let other = others.next();
  for (const entry of mergeByTime(streams.slice(0, half))) {
    for (; !other.done && other.value.happening.time < entry.happening.time; other = others.next()) yield other.value;
    yield entry;
  }
  for (; !other.done; other = others.next()) yield other.value;
}

function* entriesOf(happenings: Iterable<Happening>, thread: LoggedThread): Generator<Entry> {
  for (const happening of happenings) yield { happening, thread };
}

function* knownGaps(logs: readonly RawLog[], launched: Launched): Generator<string> {
  if (!logs.some(({ pid }) => pid === launched.pid)) {
    yield `${launched.command.join(' ')} left no log: it did not load the recorder, or had no space to write.`;
  }
  for (const { pid, incomplete } of logs) {
    if (incomplete) yield `Process ${pid} could not extend its log, so its later unwinds are missing.`;
  }
  for (const executable of new Set(logs.map((log) => log.executable))) {
    if (inspectElf(executable, (elf) => elf.containsCxxRuntime)) {
      yield `${executable} has the C++ runtime linked in statically, so its own throws may be missing.`;
    }
  }
}

class Converter {
  unwindCount = 0;
  changeCount = 0;
  readonly gaps = new Set<string>();
  private readonly routes = new WeakMap<RawRoute, Route>();
  private readonly threads = new WeakMap<object, Thread>();

  constructor(
    private readonly writer: TraceWriter,
    private readonly symbols: Symbols,
    private readonly startTime: number,
  ) {}

  addGap(gap: string): void {
    this.gaps.add(gap);
    this.writer.addGap(gap);
  }

  addLogs(logs: readonly RawLog[], launched: Launched): void {
    // After an exec, the same pid has another log. The exit status belongs to the last.
    const exited = logs.findLast(({ pid }) => pid === launched.pid);
    if (!exited) this.writer.addProcess(launched);
    let threadCount = 0;
    const streams = logs.flatMap((log) => {
      const { pid, parentPid, command, unixTime } = log;
      const { exitCode, signal }: Partial<Launched> = log === exited ? launched : {};
      const process = { pid, parentPid, command, time: log.time - this.startTime, unixTime, exitCode, signal };
      const heap = new HeapLedger(this.symbols);
      const entries = new EntryNamer(this.symbols, heap);
      const logged: LoggedProcess = { process, firstThrows: new Map(), heap, entries };
      this.writer.addProcess(process);
      return threadsOf(log).map((happenings) => entriesOf(happenings, { ...logged, id: ++threadCount }));
    });
    for (const entry of mergeByTime(streams)) this.add(entry);
  }

  private add({ happening, thread }: Entry): void {
    switch (happening.what) {
      case 'unwind':
        this.addUnwind(happening, thread);
        break;
      case 'creation':
        thread.firstThrows.delete(happening.object);
        break;
      case 'unseen-throw':
        this.addGap(`${thread.process.command.join(' ')} caught an exception that was thrown past the recorder.`);
        break;
      case 'change':
        this.addChange(happening, thread);
        break;
      case 'allocation':
        thread.heap.allocate(happening.number, happening.stack);
        break;
      case 'free':
        thread.heap.free(happening.number);
        break;
      case 'leaks':
        for (const leak of happening.leaks) this.writer.addLeak(thread.heap.explain(leak));
        break;
      case 'out-of-scan-budget':
        this.addGap(
          'Searching the heap at every unwind took too long, so some leaks are listed at the wrong one, or at none.',
        );
    }
  }

  private addChange({ action, stack, entry, top, time, thread: named }: RawChange, thread: LoggedThread): void {
    this.writer.addChange({
      action,
      thread: this.threadOf(named, thread),
      stack: this.symbols.framesOf(stack),
      entry: thread.entries.name(entry),
      cleanupStack: thread.entries.nameStack(top),
      time: time - this.startTime,
    });
    this.changeCount++;
  }

  private addUnwind(raw: RawUnwind, thread: LoggedThread): void {
    const isRethrow = raw.route.kind === 'rethrow';
    const handled = thread.firstThrows.get(isRethrow ? raw.object : raw.handledObject);
    const origin = raw.followsLeave ? thread.latestLeave : handled;
    const route = this.routeOf(raw.route, thread.process);
    const id = this.writer.addUnwind({
      route,
      thread: this.threadOf(raw.thread, thread),
      message: raw.failedAllocation === undefined ? raw.message : `number ${raw.failedAllocation}`,
      cleanupStack: thread.entries.nameStack(raw.cleanupStack),
      suspect: raw.suspect && thread.entries.name(raw.suspect),
      origin,
      time: raw.time - this.startTime,
      duration: raw.endTime === undefined ? undefined : raw.endTime - raw.time,
    });
    if (raw.object !== undefined && !(isRethrow && origin)) thread.firstThrows.set(raw.object, id);
    if (route.kind === 'leave') thread.latestLeave = origin ?? id;
    thread.heap.noteUnwind(id, route, raw.losses);
    this.unwindCount = id;
  }

  private routeOf(raw: RawRoute, { exitCode, signal }: Process): Route {
    let route = this.routes.get(raw);
    if (!route) {
      const ended = (exitCode ?? signal) !== undefined;
      route = buildRoute(
        raw,
        this.symbols.typeOf(raw),
        (address) => this.symbols.framesAt(address, raw.modules),
        ended,
      );
      this.routes.set(raw, route);
    }
    return route;
  }

  private threadOf(raw: RawThread | undefined, logged: LoggedThread): Thread {
    const key = raw ?? logged;
    const thread = this.threads.get(key) ?? { id: logged.id, ...raw, process: logged.process };
    this.threads.set(key, thread);
    return thread;
  }
}

/** The logs of one run. They are read twice, first for their addresses, so that a trace can be streamed with names. */
export class LoggedRun {
  readonly logs: readonly RawLog[];
  private readonly someAreEmpty: boolean;

  constructor(
    folder: string,
    readonly launched: Launched,
  ) {
    ({ logs: this.logs, someAreEmpty: this.someAreEmpty } = openRawLogs(folder));
  }

  requestSymbols(symbols: Symbols): void {
    for (const thread of this.logs.flatMap(threadsOf)) for (const happening of thread) symbols.request(happening);
  }

  /** `symbols` must have been resolved. `focus` is the unwind at which a replay should open. */
  writeTrace(output: string, symbols: Symbols, focus?: number): Conversion {
    return writeTrace(output, (writer) => {
      const converter = new Converter(writer, symbols, this.logs[0]?.time ?? 0);
      if (this.someAreEmpty) converter.addGap('A process could not begin its log.');
      for (const gap of knownGaps(this.logs, this.launched)) converter.addGap(gap);
      converter.addLogs(this.logs, this.launched);
      if (focus !== undefined) writer.setFocus(focus);
      return { unwindCount: converter.unwindCount, changeCount: converter.changeCount, warnings: [...converter.gaps] };
    });
  }
}

export async function convertLogs(folder: string, launched: Launched, output: string): Promise<Conversion> {
  const run = new LoggedRun(folder, launched);
  const symbols = new Symbols();
  run.requestSymbols(symbols);
  const nameless = await symbols.resolve();
  const conversion = run.writeTrace(output, symbols);
  return { ...conversion, warnings: [...conversion.warnings, ...nameless] };
}
