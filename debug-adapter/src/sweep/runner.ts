/** Runs a program under the sweep's recorder, as often as it is asked to, each time from the same files. */
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { LoggedRun } from '../convert/logged-run';
import type { Command } from '../host/tools';
import { preloading } from '../launch/preload';
import { valuesSetting } from '../launch/values';
import { rawLogFiles } from '../raw-log/file';
import { Launcher, type FileUse, type LauncherSetup } from './launcher';
import { Overlays } from './overlays';
import type { Plan, Run } from './run';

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
    request: Command & { allowWrites?: boolean; values?: boolean },
    tools: { library: string; launcher: string },
    logFolder: string,
  ) {
    // The launcher names each run's folder, and must leave no log of its own.
    const env = {
      ...preloading(request.env, tools.library),
      LANDINGPAD_LOG_DIR: undefined,
      LANDINGPAD_OUTPUT: 'none',
      LANDINGPAD_VALUES: request.values ? valuesSetting() : undefined,
    };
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
