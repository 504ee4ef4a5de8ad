/** Runs a program under the sweep's recorder, as often as it is asked to. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describeError, UserError } from '../../../common/errors';
import { LoggedRun } from '../record/convert';
import { recordingEnvironment } from '../record/record';

export interface Command {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Ends the runs that are under way, and refuses more. */
  signal?: AbortSignal;
}

export interface Plan {
  /** The number of the allocation to fail, or 0 for none. */
  allocation: number;
  /** A probe logs only what goes wrong. The other kind logs each allocation and push, with its stack. */
  probe: boolean;
  /** In milliseconds. */
  timeLimit: number;
}

export interface Run {
  allocation: number;
  logged: LoggedRun;
  hung: boolean;
  discard(): void;
}

/** How long a program that has run out of time gets to log where it is. */
const lastWordsTime = 1000;

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader !== undefined) process.kill(-leader, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export class Runner {
  private runCount = 0;
  private readonly env: NodeJS.ProcessEnv;
  /** Each run leads a process group, so that its children end with it. */
  private readonly running = new Set<number | undefined>();

  constructor(
    private readonly command: Command,
    library: string,
    private readonly folder: string,
  ) {
    this.env = recordingEnvironment(command.env, library, folder);
  }

  async run({ allocation, probe, timeLimit }: Plan): Promise<Run> {
    this.command.signal?.throwIfAborted();
    const { program, args, cwd } = this.command;
    const folder = path.join(this.folder, String(++this.runCount));
    mkdirSync(folder);
    const env = {
      ...this.env,
      LANDINGPAD_LOG_DIR: folder,
      LANDINGPAD_FAIL_ALLOCATION: String(allocation),
      LANDINGPAD_PROBE: probe ? '1' : undefined,
    };
    const child = spawn(program, args, { cwd, env, stdio: 'ignore', detached: true });
    const { pid } = child;
    let hung = false;
    let timer = setTimeout(() => {
      hung = true;
      signalGroup(pid, 'SIGXCPU');
      timer = setTimeout(() => signalGroup(pid, 'SIGKILL'), lastWordsTime);
    }, timeLimit);
    this.running.add(pid);
    try {
      await once(child, 'exit');
    } catch (error) {
      throw new UserError(`cannot start ${program}: ${describeError(error)}`);
    } finally {
      clearTimeout(timer);
      this.running.delete(pid);
      signalGroup(pid, 'SIGKILL');
    }
    this.command.signal?.throwIfAborted();

    const ending = { exitCode: child.exitCode ?? undefined, signal: child.signalCode ?? undefined };
    const logged = new LoggedRun(folder, { pid, command: [program, ...args], ...ending });
    return { allocation, logged, hung, discard: () => rmSync(folder, { recursive: true, force: true }) };
  }

  readonly killAll = (): void => {
    for (const pid of this.running) signalGroup(pid, 'SIGKILL');
  };
}
