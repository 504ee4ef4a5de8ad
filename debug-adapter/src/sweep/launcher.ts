/** Drives debug-adapter/native/launcher, which starts runs far more cheaply than Node can. */
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { describeError, UserError } from '../../../common/errors';
import type { Launched } from '../record/logged-run';
import { signalName } from '../record/records';
import type { Command } from '../record/tools';

export class Launcher {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: AsyncIterator<string, undefined>;
  private runningPid: number | undefined;
  private closed = false;

  constructor(
    executable: string,
    private readonly command: Command,
    logFolder: string,
  ) {
    const { program, args, cwd, env } = command;
    this.child = spawn(executable, [logFolder, program, ...args], {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
    });
    // A launcher that has failed shows it by giving no answer.
    for (const emitter of [this.child, this.child.stdin]) emitter.on('error', () => undefined);
    this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  async run(subfolder: string, allocation: number, probe: boolean): Promise<Launched> {
    const { program, args } = this.command;
    this.child.stdin.write(`${subfolder} ${allocation} ${Number(probe)}\n`);
    const [beginning, pid] = await this.answer();
    if (beginning === 'refused') {
      throw new UserError(`cannot start ${program}: ${describeError(Object.assign(new Error(), { errno: -pid }))}`);
    }
    this.runningPid = pid;
    if (this.closed) this.signal('SIGKILL');
    const [ending, status] = await this.answer().finally(() => (this.runningPid = undefined));
    return {
      pid,
      command: [program, ...args],
      ...(ending === 'exited' ? { exitCode: status } : { signal: signalName(status) }),
    };
  }

  /** Reaches the run that is under way, and its children. */
  signal(signal: NodeJS.Signals): void {
    try {
      if (this.runningPid !== undefined) process.kill(-this.runningPid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }

  close(): void {
    this.closed = true;
    this.signal('SIGKILL');
    this.child.stdin.end();
  }

  private async answer(): Promise<[string | undefined, number]> {
    const { value } = await this.answers.next();
    if (value === undefined) throw new UserError(`cannot run ${this.command.program}: its launcher has ended`);
    const [word, number] = value.split(' ');
    return [word, Number(number)];
  }
}
