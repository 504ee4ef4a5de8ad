/** Runs a program under the sweep's recorder, as often as it is asked to. */
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { LoggedRun, type Launched } from '../record/logged-run';
import { preloading } from '../record/preload';
import { rawLogFiles } from '../record/raw-log';
import type { Command } from '../record/tools';
import { Launcher } from './launcher';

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
  launched: Launched;
  logged: LoggedRun;
  hung: boolean;
  discard(): void;
}

/** How long a program that has run out of time gets to log where it is. */
const lastWordsTime = 1000;

export class Runner {
  private runCount = 0;
  private readonly command: Command;
  private readonly launchers: Launcher[] = [];
  private readonly idle: Launcher[] = [];
  private closed = false;

  constructor(
    command: Command,
    private readonly tools: { library: string; launcher: string },
    private readonly folder: string,
  ) {
    // The launcher names each run's folder, and must leave no log of its own.
    const env = {
      ...preloading(command.env, tools.library),
      LANDINGPAD_LOG_DIR: undefined,
      LANDINGPAD_OUTPUT: 'none',
    };
    this.command = { ...command, env };
  }

  async run({ allocation, probe, timeLimit }: Plan): Promise<Run> {
    this.checkOpen();
    const name = String(++this.runCount);
    const folder = path.join(this.folder, name);
    mkdirSync(folder);
    const launcher = this.idle.pop() ?? this.addLauncher();
    let hung = false;
    let timer = setTimeout(() => {
      hung = true;
      launcher.signal('SIGXCPU');
      timer = setTimeout(() => launcher.signal('SIGKILL'), lastWordsTime);
    }, timeLimit);
    const launched = await launcher.run(name, allocation, probe).finally(() => clearTimeout(timer));
    this.idle.push(launcher);
    this.checkOpen();
    const discard = (): void => rmSync(folder, { recursive: true, force: true });
    return { allocation, launched, logged: new LoggedRun(rawLogFiles(folder), launched), hung, discard };
  }

  /** Ends the runs that are under way, and refuses more. */
  readonly close = (): void => {
    this.closed = true;
    for (const launcher of this.launchers) launcher.close();
  };

  private checkOpen(): void {
    if (this.closed) throw new Error('The sweep was interrupted.');
  }

  private addLauncher(): Launcher {
    const launcher = new Launcher(this.tools.launcher, this.command, this.folder);
    this.launchers.push(launcher);
    return launcher;
  }
}
