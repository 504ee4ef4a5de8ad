/** The raw logs of one run, and what they are known to lack. */
import { existsSync } from 'node:fs';
import { isRunning } from '../host/survivors';
import { openRawLog, type RawLog } from '../raw-log/file';
import type { ProcessEnd } from '../raw-log/records';
import { readSnapshots } from '../raw-log/snapshots';
import { threadsOf } from '../raw-log/thread-reader';
import { isWindowsPath } from '../symbols/windows-paths';
import type { Process } from '../trace/model';
import { writeTrace } from '../trace/replacement';
import { writeWithValues } from '../values/storing';
import { Converter, type LateFacts } from './converter';
import type { RunSymbols } from './run-symbols';

/** The process that the recording started, as its parent saw it. */
export interface Launched extends Pick<Process, 'pid' | 'command' | 'exitCode' | 'signal' | 'stopped'> {
  /** The pids of its descendants that were running after it had ended. */
  survivors?: readonly number[];
}

export interface Conversion {
  unwindCount: number;
  changeCount: number;
  /** How much of the program's output the trace holds. */
  outputBytes: number;
  /** How many unwinds it holds the memory of. */
  snapshotCount: number;
  /** The trace's gaps, and why any frames are nameless. */
  warnings: string[];
  /** How to get the lines that are missing. A reader of the trace can work this out too. */
  advice?: string[];
}

const isFromWindows = ({ executable }: RawLog): boolean => isWindowsPath(executable);

/** The logs are read twice, first for their addresses, so that a trace can be streamed with names. */
export class LoggedRun {
  /** Oldest first. */
  readonly logs: readonly RawLog[];
  private readonly someAreEmpty: boolean;
  /** After an exec, the same pid has another log. The end belongs to the last. */
  private readonly logsByPid = new Map<number | undefined, RawLog[]>();
  private readonly launchedLog: RawLog | undefined;
  private readonly seenEnds = new Map<RawLog | undefined, ProcessEnd>();
  private readonly lateMessages = new Map<RawLog, LateFacts['lateMessages']>();

  /**
   * Without `launched`, nobody watched the run, and it may be from another machine. `copies` are read in place of the
   * logs that are their keys.
   */
  constructor(
    files: readonly string[],
    private readonly launched?: Launched,
    copies?: ReadonlyMap<string, string>,
  ) {
    const logs = files.map((file) => openRawLog(copies?.get(file) ?? file, file)).filter((log) => log !== undefined);
    this.logs = logs.sort((a, b) => a.unixTime - b.unixTime || a.time - b.time);
    this.someAreEmpty = logs.length < files.length;
    for (const log of logs) this.logsByPid.set(log.pid, [...(this.logsByPid.get(log.pid) ?? []), log]);
    // Wine has process ids of its own.
    const first = this.logs[0];
    this.launchedLog = launched && (first && isFromWindows(first) ? first : this.logsByPid.get(launched.pid)?.at(-1));
    if (launched) this.seenEnds.set(this.launchedLog, launched);
  }

  /** The logs whose processes may still be writing. */
  get openLogs(): RawLog[] {
    const isLast = (log: RawLog): boolean => isFromWindows(log) || this.logsByPid.get(log.pid)?.at(-1) === log;
    const unended = this.logs.filter((log) => isLast(log) && !log.end && !this.seenEnds.has(log));
    return unended.filter((log) => !this.launched || isFromWindows(log) || isRunning(log.pid));
  }

  /** Also learns what the logs tell only afterwards: how each child ended, and on Windows some messages. */
  requestSymbols(symbols: RunSymbols): void {
    for (const log of this.logs) {
      const messages = new Map<number, string>();
      this.lateMessages.set(log, messages);
      for (const thread of threadsOf(log)) {
        for (const event of thread) {
          symbols.request(event, log.unixTime);
          if (event.what === 'late-message') messages.set(event.serial, event.message);
          if (event.what !== 'child-ended') continue;
          const child = this.logsByPid.get(event.pid)?.findLast(({ time }) => time <= event.time);
          if (!this.seenEnds.has(child)) this.seenEnds.set(child, event.end);
        }
      }
    }
  }

  /** `symbols` must have been requested and resolved. `focus` is the unwind at which a replay should open. */
  async writeTrace(output: string, symbols: RunSymbols, focus?: number): Promise<Conversion> {
    const files = this.logs.filter(({ snapshotFile }) => existsSync(snapshotFile));
    if (files.length === 0) return this.writeEvents(output, symbols, focus);
    const snapshots = new Map(files.map((log) => [log, readSnapshots(log.snapshotFile)]));
    const { problems, ...conversion } = await writeWithValues(
      output,
      (draft) => this.writeEvents(draft, symbols, focus, snapshots),
      symbols.source,
    );
    return { ...conversion, warnings: [...conversion.warnings, ...problems] };
  }

  /** Writes a trace that has no values. */
  writeEvents(
    output: string,
    symbols: RunSymbols,
    focus?: number,
    rawSnapshots?: ReadonlyMap<RawLog, LateFacts['snapshots']>,
  ): Conversion & Pick<Converter, 'snapshots'> {
    return writeTrace(output, (writer) => {
      const converter = new Converter(writer, symbols);
      if (this.launched && !this.launchedLog) {
        const { pid, command, exitCode, signal } = this.launched;
        writer.addProcess({ pid, command, exitCode, signal });
        writer.addGap(`${command.join(' ')} left no log: it did not load the recorder, or had no space to write.`);
      }
      for (const gap of this.knownGaps(symbols)) writer.addGap(gap);
      converter.addLogs(this.logs, (log) => ({
        end: this.endOf(log),
        lateMessages: this.lateMessages.get(log),
        snapshots: rawSnapshots?.get(log),
      }));
      for (const source of symbols.describeSources()) writer.addSource(source);
      if (focus !== undefined) writer.setFocus(focus);
      const { unwindCount, changeCount, outputBytes, snapshots } = converter;
      return {
        unwindCount,
        changeCount,
        outputBytes,
        snapshots,
        snapshotCount: snapshots.size,
        warnings: [...writer.gaps],
        advice: converter.missingLines.advice,
      };
    });
  }

  private endOf(log: RawLog): ProcessEnd {
    // Wine passes on only the low byte of an exit code.
    const { exitCode, signal } = (isFromWindows(log) ? log.end : undefined) ?? this.seenEnds.get(log) ?? log.end ?? {};
    return {
      exitCode,
      signal,
      stopped: log === this.launchedLog ? this.launched?.stopped : undefined,
      orderly: log.end?.orderly,
    };
  }

  private *knownGaps({ source }: RunSymbols): Generator<string> {
    if (this.someAreEmpty) yield 'A process could not begin its log.';
    for (const { pid, incomplete, cutShort } of this.logs) {
      if (incomplete) yield `Process ${pid} could not extend its log, so its later unwinds are missing.`;
      if (cutShort) yield `The log of process ${pid} is cut short.`;
    }
    for (const pid of new Set([...this.openLogs.map((log) => log.pid), ...(this.launched?.survivors ?? [])])) {
      yield `Process ${pid} was still running${this.launched ? '' : ', or had been killed,'} when its log was read.`;
    }
    for (const executable of new Set(this.logs.map((log) => log.executable))) {
      const blindSpot = source.blindSpotOf(executable);
      if (blindSpot !== undefined) yield blindSpot;
    }
  }
}
