import { LRUCache } from 'lru-cache';
import { siteDepth } from '../trace/own-code';
import type { Process, Route, Thread } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import type { LoggedEvent, LoggedThread } from './reading/events';

/** Writes the events of one log into a trace. */
export class EventWriter {
  private readonly processes = new Map<number | undefined, Process>();
  private readonly lacks = new Set<string>();
  private readonly threads = new Map<string, Thread>();
  /** The writer knows a route that it has seen by its identity, which saves it much work. */
  private readonly routes = new LRUCache<string, Route>({ maxSize: 1 << 24, sizeCalculation: (_, key) => key.length });

  constructor(
    private readonly file: string,
    private readonly writer: TraceWriter,
  ) {}

  write({ thread = {}, message, address, leak, provenance, ...facts }: LoggedEvent): void {
    if (provenance?.lack !== undefined) this.lacks.add(provenance.lack);
    const key = JSON.stringify(facts);
    // The device tracer reports a leave as a recorder would: with its steps, and with nothing to explain.
    const fromCrashLog = facts.steps === undefined || facts.notes !== undefined;
    const route = this.routes.get(key) ?? { ...facts, steps: facts.steps ?? [], fromCrashLog };
    this.routes.set(key, route);
    const unwind = this.writer.addUnwind({ route, message, address, thread: this.threadOf(thread) });
    if (leak) this.writer.addLeak({ ...leak, unwind, stack: route.stack, depth: siteDepth(route) });
    if (key.includes('\ufffd') || message?.includes('\ufffd'))
      this.writer.addGap('Some names are not valid text. Give the encoding of the log, such as gbk or shift_jis.');
  }

  finish(): void {
    for (const lack of this.lacks) this.writer.addGap(lack);
    if (this.processes.size === 0) this.processOf(undefined);
  }

  private processOf(pid: number | undefined): Process {
    const process = this.processes.get(pid) ?? { command: [this.file], pid };
    this.processes.set(pid, process);
    this.writer.addProcess(process);
    return process;
  }

  private threadOf({ pid, systemId, name, serial }: LoggedThread): Thread {
    const key = JSON.stringify([pid, systemId, name, serial]);
    const thread = this.threads.get(key) ?? { id: this.threads.size + 1, systemId, name, process: this.processOf(pid) };
    this.threads.set(key, thread);
    return thread;
  }
}
