/** Drives debug-adapter/native/launcher, which starts runs far more cheaply than Node can. */
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { UserError } from '../../../common/errors';
import { signalName } from '../host/signals';
import type { ProcessEnd } from '../raw-log/records';
import { endOf, signalGroup } from '../launch/start';
import { cannotStart, type Command } from '../host/tools';
import type { Plan, Run } from './run';

const isolations = ['none', 'user-namespace', 'privileged'] as const;

/** What the system allows for keeping runs away from the user's files. */
export interface Protection {
  isolation: (typeof isolations)[number];
  /** Each change to a file is reported and, without isolation, refused. */
  isGuarded: boolean;
}

/** What one run did with files. Each set holds paths. */
export interface FileUse {
  /** What a run changed, or tried to. */
  changes: Set<string>;
  /** What it was kept from changing by a way that leads past any overlay. */
  stopped: Set<string>;
  /** The sockets and named pipes that it used. */
  reaches: Set<string>;
  /** The layers that could not be mounted for it. */
  unmounted: Set<string>;
}

export interface LauncherSetup {
  executable: string;
  command: Command;
  logFolder: string;
  allowWrites: boolean;
}

const noFileUse = (): FileUse => ({ changes: new Set(), stopped: new Set(), reaches: new Set(), unmounted: new Set() });

export class Launcher {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: AsyncIterator<string, undefined>;
  private readonly command: Command;
  private protection: Protection | undefined;
  private files = noFileUse();
  private runningPid: number | undefined;
  private closed = false;

  /** `layers` are as native/launcher/isolation.h takes them. */
  constructor(
    { executable, command, logFolder, allowWrites }: LauncherSetup,
    readonly layers: readonly string[],
  ) {
    const { program, args, cwd, env } = (this.command = command);
    this.child = spawn(executable, [logFolder, allowWrites ? 'allow' : 'protect', ...layers, '--', program, ...args], {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
    });
    // A launcher that has failed shows it by giving no answer.
    for (const emitter of [this.child, this.child.stdin]) emitter.on('error', () => undefined);
    this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  async ready(): Promise<Protection> {
    if (this.protection) return this.protection;
    const [, isolation, isGuarded] = await this.answer();
    return (this.protection = { isolation: isolations[isolation] ?? 'none', isGuarded: isGuarded === 1 });
  }

  /** `onExit` is called as the first process ends, which others may outlive. */
  async run(
    subfolder: string,
    { allocation, turn, probe, patience }: Plan,
    onExit: () => void,
  ): Promise<Pick<Run, 'launched' | 'orphans' | 'killed'> & { files: FileUse }> {
    const { program, args } = this.command;
    await this.ready();
    const files = (this.files = noFileUse());
    this.child.stdin.write(`${subfolder} ${allocation} ${turn} ${Number(probe)} ${Math.ceil(patience)}\n`);
    const [beginning, pid] = await this.answer();
    if (beginning === 'refused') throw cannotStart(program, pid);
    this.runningPid = pid;
    if (this.closed) this.signal('SIGKILL');
    const { end, ...others } = await this.awaitEnds(onExit).finally(() => (this.runningPid = undefined));
    return { launched: { pid, command: [program, ...args], ...end }, ...others, files };
  }

  private async awaitEnds(onExit: () => void): Promise<Pick<Run, 'orphans' | 'killed'> & { end: ProcessEnd }> {
    const orphans: Run['orphans'] = [];
    const killed: number[] = [];
    for (let end: ProcessEnd = {}; ;) {
      const [word, first, second] = await this.answer();
      if (word === 'over') return { end, orphans, killed };
      if (word === 'orphan') orphans.push({ pid: first, signal: signalName(second) });
      else if (word === 'killed') killed.push(first);
      else {
        end = endOf(word, first);
        onExit();
      }
    }
  }

  /** Reaches the run that is under way, and its children. */
  signal(signal: NodeJS.Signals): void {
    signalGroup(this.runningPid, signal);
  }

  close(): void {
    this.closed = true;
    this.signal('SIGKILL');
    this.child.stdin.end();
  }

  private async answer(): Promise<[string, number, number]> {
    for (;;) {
      const { value } = await this.answers.next();
      if (value === undefined) throw new UserError(`cannot run ${this.command.program}: its launcher has ended`);
      const [word = '', ...rest] = value.split(' ');
      if (!(word in this.files)) return [word, Number(rest[0]), Number(rest[1])];
      this.files[word as keyof FileUse].add(rest.join(' '));
    }
  }
}
