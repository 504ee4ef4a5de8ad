/** Shows that a program is being recorded, and ends it on request. */
import path from 'node:path';
import { Event, OutputEvent, ThreadEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { counted } from '../../../common/counted';
import { printable } from '../../../common/terminal';
import { countUnwinds } from '../raw-log/file';
import type { RunningProgram } from '../launch/start';

/** The id of the thread that stands for the recording. No lane of a replay has this id. */
const threadId = 2 ** 31 - 1;
const progressId = 'recording';
/** These are in milliseconds. A program that ends before the first update is never announced. */
const updateInterval = 500;
const timeToExit = 3000;

export class LiveRecording {
  private count: number | undefined;
  private readonly updates = setInterval(() => this.update(), updateInterval);
  private killing: NodeJS.Timeout | undefined;
  private hasEnded = false;

  constructor(
    private readonly name: string,
    private readonly program: RunningProgram,
    private readonly logFolder: string,
    private readonly client: { send(event: DebugProtocol.Event): void; showsProgress: boolean },
  ) {
    void program.ended.then(() => {
      this.hasEnded = true;
      clearInterval(this.updates);
      clearTimeout(this.killing);
      this.progress('progressUpdate', { message: 'writing the trace' });
    });
  }

  /** An editor offers Pause only if there is a thread. */
  get thread(): DebugProtocol.Thread {
    return { id: threadId, name: `${this.title}: ${counted(this.count ?? 0, 'unwind')}` };
  }

  /** The program gets a chance to shut down, and to flush its output. */
  stop(): void {
    if (this.hasEnded || this.killing) return;
    this.program.stop('SIGTERM');
    this.killing = setTimeout(() => this.kill(), timeToExit);
  }

  kill(): void {
    if (!this.hasEnded) this.program.stop('SIGKILL');
  }

  /** Removes the thread and the progress notification, once the trace is written. */
  close(): void {
    if (this.count !== undefined) this.client.send(new ThreadEvent('exited', threadId));
    this.progress('progressEnd');
  }

  private get title(): string {
    return `Recording ${printable(path.basename(this.name))}`;
  }

  private update(): void {
    const previous = this.count;
    try {
      this.count = countUnwinds(this.logFolder);
    } catch {
      // If the logs cannot be read, the writing of the trace will say why.
      this.count ??= 0;
    }
    if (this.count === previous) return;
    const message = counted(this.count, 'unwind');
    if (previous === undefined) {
      this.client.send(new OutputEvent(`${this.title}. Stop or Pause ends it, and opens the replay.\n`, 'console'));
      this.progress('progressStart', { title: this.title, message });
    } else {
      this.progress('progressUpdate', { message });
    }
    // This makes the editor ask for the thread's name again.
    this.client.send(new ThreadEvent('started', threadId));
  }

  private progress(event: string, body = {}): void {
    if (this.count !== undefined && this.client.showsProgress)
      this.client.send(new Event(event, { progressId, ...body }));
  }
}
