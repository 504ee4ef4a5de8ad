/** One gdb, which runs debug-adapter/gdb/serve.py and answers its requests in turn. */
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { UserError } from '../../../common/errors';
import { installedPath } from '../../../common/installation';
import { findTool } from '../host/tools';
import type { Frame } from '../trace/model';
import type { Variable } from '../trace/values';

export const gdbAdvice = 'Reading variables needs gdb, with Python: install it, as with "apt install gdb".';

/** In milliseconds. A pretty-printer may go round in circles on garbage, and the symbols of a large program take long. */
const patience = 120_000;

export interface GdbFrame {
  /** Inside the instruction that it is at. */
  address: number;
  function: string | null;
  file: string | null;
  line: number | null;
  inlined: NonNullable<Frame['inlined']>;
}

/** `variable` is a place in the frame's list. */
export type Root = { variable: number } | { expression: string } | { thrown: { type: string; address: number } };

/** A level is a place in what `frames` gives. A budget is about how many members may be read. */
interface Operations {
  loadModules(request: { modules: { file: string; bias: number }[] }): null;
  /** `file` is in the scratch folder, and `registers` is in hexadecimal. */
  openSnapshot(request: { file: string; registers: string }): null;
  /** Gives the ids of the threads, of which the first got the signal. */
  openCore(request: { program: string; core: string; sysroot?: string }): number[];
  /** Gives its stack pointer. */
  selectThread(request: { id: number }): number;
  /** The latest that the thread has caught and not yet finished with. */
  handledException(
    request: object,
  ): { address: number; mangledType: string; message: string | null; isOnly: boolean } | null;
  frames(request: { most: number }): GdbFrame[];
  variables(request: { levels: number[]; budgets: number[] }): Variable[][];
  inspect(request: { level: number; root: Root; path: readonly number[]; budget: number }): Variable;
  enumerators(request: { name: string }): [value: string, name: string][];
}

export const hasGdb = (): boolean => findTool('gdb') !== undefined;

export class Gdb {
  /** Only its owner can read it, and it is removed on `close`. */
  readonly scratch: string;
  hasEnded = false;
  private readonly child: ChildProcess;
  private readonly replies: AsyncIterator<string, undefined>;
  private hasAnswered = false;

  constructor() {
    const program = findTool('gdb');
    if (program === undefined) throw new UserError(gdbAdvice);
    this.scratch = mkdtempSync(path.join(tmpdir(), 'landingpad-'));
    // The user's own gdbinit is read, for its pretty-printers. The scratch folder has none to add to it.
    const args = ['-batch', '-x', installedPath('debug-adapter', 'gdb', 'serve.py')];
    this.child = spawn(program, args, {
      cwd: this.scratch,
      // gdb would fetch the debug files of every system library.
      env: { ...process.env, DEBUGINFOD_URLS: undefined },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    });
    // Either failure also ends the replies, which is where it is reported.
    for (const emitter of [this.child, this.requests]) emitter.on('error', () => undefined);
    this.replies = createInterface(this.child.stdio[4] as Readable)[Symbol.asyncIterator]();
  }

  /** The caller must wait for each answer before it asks again. */
  async ask<Name extends keyof Operations>(
    operation: Name,
    request: Parameters<Operations[Name]>[0],
  ): Promise<ReturnType<Operations[Name]>> {
    this.requests.write(`${JSON.stringify([operation, request])}\n`);
    const timer = setTimeout(() => this.child.kill('SIGKILL'), patience);
    const { value: line } = await this.replies.next().finally(() => clearTimeout(timer));
    if (line === undefined) {
      this.hasEnded = true;
      if (this.child.killed) throw new UserError(`gdb gave no answer in ${patience / 1000} seconds.`);
      throw new UserError(this.hasAnswered ? 'gdb ended while it was reading the variables.' : gdbAdvice);
    }
    this.hasAnswered = true;
    const { result, error } = JSON.parse(line) as { result: ReturnType<Operations[Name]>; error?: string };
    if (error !== undefined) throw new UserError(error);
    return result;
  }

  close(): void {
    this.child.kill('SIGKILL');
    rmSync(this.scratch, { recursive: true, force: true });
  }

  private get requests(): Writable {
    return this.child.stdio[3] as Writable;
  }
}

export async function withGdb<T>(use: (gdb: Gdb) => Promise<T>): Promise<T> {
  const gdb = new Gdb();
  return use(gdb).finally(() => gdb.close());
}
