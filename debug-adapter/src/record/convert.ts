/** Turns the raw logs of a run into one trace. */
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { writeTrace } from '../trace/file';
import type { Process, Route, Thread } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import { inspectElf } from './elf';
import { openRawLog, recordsOf, type RawLog } from './raw-log';
import { buildRoute } from './route';
import { Symbols } from './symbols';
import { happeningsOf, type Happening, type RawRoute, type RawUnwind } from './thread-story';

/** The process that the recording started, as its parent saw it. */
export type Launched = Pick<Process, 'pid' | 'command' | 'exitCode' | 'signal'>;

export interface Conversion {
  unwindCount: number;
  /** The trace's gaps, and why any frames are nameless. */
  warnings: string[];
}

interface LoggedProcess {
  process: Process;
  /** The id of the first throw of the exception that now has each address. */
  firstThrows: Map<number | undefined, number>;
}

interface LoggedThread extends LoggedProcess {
  id: number;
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

function threadsOf(log: RawLog): Iterable<Happening>[] {
  return log.threads.map((chunks) => happeningsOf(recordsOf(log, chunks)));
}

function gatherSymbols(logs: readonly RawLog[]): Symbols {
  const symbols = new Symbols();
  const seen = new WeakSet<RawRoute>();
  for (const thread of logs.flatMap(threadsOf)) {
    for (const happening of thread) {
      if (happening.what !== 'unwind' || seen.has(happening.route)) continue;
      seen.add(happening.route);
      symbols.request(happening.route);
    }
  }
  return symbols;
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
      const logged: LoggedProcess = { process, firstThrows: new Map() };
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
    }
  }

  private addUnwind(raw: RawUnwind, thread: LoggedThread): void {
    const isRethrow = raw.route.kind === 'rethrow';
    const origin = thread.firstThrows.get(isRethrow ? raw.object : raw.handledObject);
    const id = this.writer.addUnwind({
      route: this.routeOf(raw.route, thread.process),
      thread: this.threadOf(raw, thread),
      message: raw.message,
      origin,
      time: raw.time - this.startTime,
      duration: raw.endTime === undefined ? undefined : raw.endTime - raw.time,
    });
    if (raw.object !== undefined && !(isRethrow && origin)) thread.firstThrows.set(raw.object, id);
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

  private threadOf(raw: RawUnwind, logged: LoggedThread): Thread {
    const key = raw.thread ?? logged;
    const thread = this.threads.get(key) ?? { id: logged.id, ...raw.thread, process: logged.process };
    this.threads.set(key, thread);
    return thread;
  }
}

/** Reads the logs twice, first for their addresses, so that the trace can be streamed with its names in place. */
export async function convertLogs(folder: string, launched: Launched, output: string): Promise<Conversion> {
  const opened = readdirSync(folder).map((name) => openRawLog(path.join(folder, name)));
  const logs = opened.filter((log) => log !== undefined).sort((a, b) => a.time - b.time);
  const symbols = gatherSymbols(logs);
  const nameless = await symbols.resolve();
  return writeTrace(output, (writer) => {
    const converter = new Converter(writer, symbols, logs[0]?.time ?? 0);
    if (logs.length < opened.length) converter.addGap('A process could not begin its log.');
    for (const gap of knownGaps(logs, launched)) converter.addGap(gap);
    converter.addLogs(logs, launched);
    return { unwindCount: converter.unwindCount, warnings: [...converter.gaps, ...nameless] };
  });
}
