/** Runs a program under the sweep's recorder, as often as it is asked to, each time from the same files. */
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { LoggedRun, type Launched } from '../convert/logged-run';
import { preloading } from '../launch/preload';
import { rawLogFiles } from '../raw-log/file';
import type { Command } from '../host/tools';
import { Launcher, type FileUse, type LauncherSetup } from './launcher';
import { Overlays } from './overlays';
import type { Death } from './workers';

export interface Target {
  /** The number of the allocation to fail, or 0 for none. Each process counts its own. */
  allocation: number;
  /** It fails only in the first process to come to it, or only in the second, and so on. With 0 it fails in all. */
  turn: number;
}

export interface Plan extends Target {
  /** A probe logs only what goes wrong. The other kind logs each allocation and push, with its stack. */
  probe: boolean;
  /** In milliseconds. */
  timeLimit: number;
  /** How many milliseconds the other processes may outlive the first. */
  patience: number;
}

export interface Run extends Target {
  /** Where its logs are. */
  folder: string;
  launched: Launched;
  logged: LoggedRun;
  hung: boolean;
  /** The processes that outlived their parents and then died of a signal. */
  orphans: Death[];
  /** The pids of those that outlasted the patience. */
  killed: number[];
  /** The files that it tried to change, and could be given no copy of. */
  refusedFiles: string[];
  discard(): void;
}

/** How long a program that has run out of time gets to log where it is. */
const lastWordsTime = 1000;

export class Runner {
  private runCount = 0;
  private readonly setup: LauncherSetup;
  private readonly launchers = new Set<Launcher>();
  private readonly idle: Launcher[] = [];
  private overlays: Overlays | undefined;
  private closed = false;

  constructor(
    request: Command & { allowWrites?: boolean },
    tools: { library: string; launcher: string },
    logFolder: string,
  ) {
    // The launcher names each run's folder, and must leave no log of its own.
    const env = { ...preloading(request.env, tools.library), LANDINGPAD_LOG_DIR: undefined, LANDINGPAD_OUTPUT: 'none' };
    const { allowWrites = false } = request;
    this.setup = { executable: tools.launcher, command: { ...request, env }, logFolder, allowWrites };
  }

  /** Finds out how the system lets files be protected. It comes before any run. */
  async prepare(): Promise<void> {
    const { command, logFolder, allowWrites } = this.setup;
    const launcher = this.takeLauncher([]);
    const protection = await launcher.ready();
    if (!allowWrites && protection.isolation === 'none' && !protection.isGuarded) {
      throw new UserError(
        `cannot sweep ${command.program} safely: this system can neither isolate a run nor see which files it changes (--allow-writes goes on)`,
      );
    }
    this.idle.push(launcher);
    this.overlays = new Overlays(protection, logFolder, command.cwd);
  }

  /** A run that met a read-only folder is made again, once that has an overlay. */
  async run(plan: Plan): Promise<Run> {
    for (;;) {
      const layers = this.overlays?.layers ?? [];
      const { files, ...run } = await this.runOnce(plan, this.takeLauncher(layers));
      const refusedFiles = this.overlays?.learnFrom(files) ?? [];
      if (this.overlays?.layers === layers) return { ...run, refusedFiles };
      run.discard();
    }
  }

  private async runOnce(plan: Plan, launcher: Launcher): Promise<Omit<Run, 'refusedFiles'> & { files: FileUse }> {
    const name = String(++this.runCount);
    const folder = path.join(this.setup.logFolder, name);
    mkdirSync(folder);
    let hung = false;
    let timer = setTimeout(() => {
      hung = true;
      launcher.signal('SIGXCPU');
      timer = setTimeout(() => launcher.signal('SIGKILL'), lastWordsTime);
    }, plan.timeLimit);
    const stopTimer = (): void => clearTimeout(timer);
    const outcome = await launcher.run(name, plan, stopTimer).finally(stopTimer);
    this.idle.push(launcher);
    this.checkOpen();
    const discard = (): void => rmSync(folder, { recursive: true, force: true });
    const logged = new LoggedRun(rawLogFiles(folder), outcome.launched);
    return { ...outcome, allocation: plan.allocation, turn: plan.turn, folder, logged, hung, discard };
  }

  /** Ends the runs that are under way, and refuses more. */
  readonly close = (): void => {
    this.closed = true;
    for (const launcher of this.launchers) launcher.close();
  };

  private checkOpen(): void {
    if (this.closed) throw new Error('The sweep was interrupted.');
  }

  private takeLauncher(layers: readonly string[]): Launcher {
    this.checkOpen();
    for (let idle = this.idle.pop(); idle; idle = this.idle.pop()) {
      if (idle.layers.join('\0') === layers.join('\0')) return idle;
      idle.close();
      this.launchers.delete(idle);
    }
    const launcher = new Launcher(this.setup, layers);
    this.launchers.add(launcher);
    return launcher;
  }
}
