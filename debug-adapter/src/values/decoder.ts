/** Reads the variables of snapshots, with one gdb for as long as they are of one process. */
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { UserError } from '../../../common/errors';
import type { Route } from '../trace/model';
import { isOwnCode, siteDepth } from '../trace/own-code';
import type { CoreThread, LoadedModule, Snapshot, Values, Variable } from '../trace/values';
import { alignFrames } from './alignment';
import { Gdb, type Root } from './gdb';
import { isRecordedFile, locate, moduleAt, sizeAndTimeOf } from './modules';
import { traceFrameOf } from './trace-frame';

/** docs/values.md states these bounds. A budget is about how many members are read ahead of need. */
const mostFrames = 512;
const framesReadAhead = 32;
const budgets = { site: 400, own: 40, library: 0, thrown: 100, onRequest: 1 };

/** The unwind whose variables are wanted. */
export interface Subject {
  snapshot: Snapshot;
  route: Route;
}

interface Session {
  gdb: Gdb;
  /** What it has loaded. A snapshot that needs anything else needs another gdb. */
  loaded: Pick<Snapshot, 'modules'> & { core?: string };
  /** The modules whose files are not those that ran. */
  strangers: LoadedModule[];
  opened?: { snapshot: Snapshot; levels: Map<number, number>; obstacle?: LoadedModule };
}

interface Opened {
  gdb: Gdb;
  levels: ReadonlyMap<number, number>;
  levelOf: (depth: number) => number;
  /** Some frames lie beyond a module whose file is not the one that ran. */
  isObstructed: boolean;
}

const changed = (file: string): UserError =>
  new UserError(`These variables cannot be read, because ${file} is missing or has changed since the run.`);

export class Decoder {
  private session: Session | undefined;
  private readonly inTurn = pLimit(1);

  /** `sysroot` is the folder under which the recorded machine's binaries lie. */
  constructor(private readonly sysroot?: string) {}

  /** Reads the innermost frames and the thrown object. */
  values(subject: Subject): Promise<Values> {
    const { route, snapshot } = subject;
    const site = siteDepth(route);
    const budgetAt = (depth: number): number =>
      depth === site ? budgets.site : isOwnCode(route.stack[depth] ?? {}) ? budgets.own : budgets.library;
    return this.within(subject, async ({ gdb, levels, levelOf, isObstructed }) => {
      if (!levels.has(site) && !isObstructed) return { frames: [] };
      const level = levelOf(site);
      const depths = [...levels.keys()]
        .filter((depth) => depth >= site - 1 && route.stack[depth]?.file !== undefined)
        .sort((a, b) => a - b)
        .slice(0, framesReadAhead);
      const lists = await gdb.ask('variables', { levels: depths.map(levelOf), budgets: depths.map(budgetAt) });
      const root = thrownRoot(route, snapshot);
      // The debug information may not describe the type.
      const thrown =
        root && (await gdb.ask('inspect', { level, root, path: [], budget: budgets.thrown }).catch(() => undefined));
      return {
        thrown: thrown?.value === undefined || /^\{(<No data fields>)?\}$/.test(thrown.value) ? undefined : thrown,
        frames: depths.map((depth, index) => ({ depth, variables: lists[index] ?? [] })),
      };
    });
  }

  variablesAt(subject: Subject, depth: number): Promise<Variable[]> {
    return this.within(subject, async ({ gdb, levelOf }) => {
      return (await gdb.ask('variables', { levels: [levelOf(depth)], budgets: [0] })).flat();
    });
  }

  /** Reads a value and its children. `places` leads from the root to one of its members. */
  inspect(subject: Subject, depth: number, root: Root, places: readonly number[]): Promise<Variable> {
    return this.within(subject, ({ gdb, levelOf }) =>
      gdb.ask('inspect', { level: levelOf(depth), root, path: places, budget: budgets.onRequest }),
    );
  }

  close(): void {
    this.session?.gdb.close();
    this.session = undefined;
  }

  private within<T>(subject: Subject, work: (opened: Opened) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      const session = await this.sessionFor(subject.snapshot);
      if (session.opened?.snapshot !== subject.snapshot) await this.open(session, subject);
      const { levels = new Map<number, number>(), obstacle } = session.opened ?? {};
      const levelOf = (depth: number): number => {
        const level = levels.get(depth);
        if (level !== undefined) return level;
        throw obstacle ? changed(locate(obstacle, this.sysroot)) : new UserError('This frame was not recorded.');
      };
      return work({ gdb: session.gdb, levels, levelOf, isObstructed: obstacle !== undefined });
    });
  }

  private async sessionFor({ modules, core }: Snapshot): Promise<Session> {
    const loaded = { modules, core: core?.file };
    if (this.session && !this.session.gdb.hasEnded && isDeepStrictEqual(this.session.loaded, loaded))
      return this.session;
    this.close();
    const fileOf = (module: LoadedModule): string =>
      core && module === modules[0] ? core.program : locate(module, this.sysroot);
    const strangers = modules.filter((module) => !isRecordedFile(fileOf(module), module));
    const session = (this.session = { gdb: new Gdb(), loaded, strangers });
    const usable = modules.filter((module) => !strangers.includes(module));
    try {
      if (core) await this.loadCore(session, core);
      else await session.gdb.ask('loadModules', { modules: usable.map((each) => ({ ...each, file: fileOf(each) })) });
    } catch (error) {
      this.close();
      throw error;
    }
    return session;
  }

  private async loadCore({ gdb }: Session, { file, identity, program }: CoreThread): Promise<void> {
    if (sizeAndTimeOf(file) !== identity) throw changed(file);
    await gdb.ask('openCore', { program, core: file, sysroot: this.sysroot });
  }

  private async open(session: Session, { snapshot, route }: Subject): Promise<void> {
    const { gdb, strangers } = session;
    session.opened = undefined;
    if (snapshot.core) await gdb.ask('selectThread', { id: snapshot.core.thread });
    else if (snapshot.memory) {
      const file = path.join(gdb.scratch, 'snapshot');
      writeFileSync(file, traceFrameOf(snapshot.memory.pieces));
      const registers = Buffer.from(snapshot.memory.registers).toString('hex');
      // gdb keeps the file open, so the next snapshot must be a new one.
      await gdb.ask('openSnapshot', { file: path.basename(file), registers }).finally(() => rmSync(file));
    }
    // Without a module's tables, the registers of every frame beyond it are guesses.
    const frames = await gdb.ask('frames', { most: mostFrames });
    const end = frames.findIndex(({ address }) => moduleAt(address, strangers));
    const levels = alignFrames(route, end < 0 ? frames : frames.slice(0, end), snapshot.modules);
    session.opened = { snapshot, levels, obstacle: moduleAt(frames[end]?.address ?? 0, strangers) };
  }
}

export function thrownRoot({ type, bases }: Route, { object }: Snapshot): Root | undefined {
  // The library's own exceptions hold only their message.
  const isStandard = type?.startsWith('std::') && bases?.includes('std::exception');
  return type === undefined || object === undefined || isStandard ? undefined : { thrown: { type, address: object } };
}
