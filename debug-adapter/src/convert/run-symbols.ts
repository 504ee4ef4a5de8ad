import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { isOwnCode } from '../trace/own-code';
import type { Frame } from '../trace/model';
import type { Happening, RawRoute } from '../raw-log/events';
import type { Module, RawStack } from '../raw-log/records';
import { buildRoute, type Code } from './route';
import { demangleTypes } from '../symbols/symbolizer';
import { isPartOfWindows } from '../symbols/windows-paths';

/** One way through a landing pad: to a catch clause or, without one, to the next frame. */
export interface PadRun {
  pad: number;
  clause: number | undefined;
  destructors: Frame[];
  /** The frames at its call of std::terminate, if it has no way to the next frame. */
  border?: Frame[];
}

/** What a run asks about one file. Addresses are as the file counts them. */
export interface Binary {
  /** On the machine that was recorded. */
  path: string;
  buildId: string;
  /** Each holds one frame, mostly nameless, until it is answered. */
  framesByOffset: Map<number, Frame[]>;
  padRuns: Map<string, PadRun>;
}

/** Knows the binaries of one kind of system. */
export interface SymbolSource {
  /** Fills in the frames and the destructors. Returns a warning if the frames stay nameless. */
  answer(binary: Binary): Promise<string | undefined>;
  /** Where the file is on this machine. */
  locate(path: string): string;
  /** A sentence, if the way in which this program was built hides its throws from the recorder. */
  blindSpotOf(executable: string): string | undefined;
}

const moduleAt = (address: bigint, modules: readonly Module[]): Module | undefined =>
  modules.find(({ start, end }) => start <= address && address < end);

/** The sources of the system itself are on no machine at hand. */
function loggedName(address: bigint, { names, path }: Module): Frame | undefined {
  const name = names.get(address);
  return name && isPartOfWindows(path) ? { function: name.function } : name;
}

/** Gathers what a run's routes mention, then names it all at once: a symbolizer takes far longer to start than to ask. */
export class Symbols {
  private readonly binaries = new Map<string, Binary>();
  private readonly mangledTypes = new Set<string>();
  private types = new Map<string, string>();
  private readonly requested = new WeakSet<RawRoute | RawStack>();
  private readonly stacks = new WeakMap<RawStack, Frame[]>();

  constructor(readonly source: SymbolSource) {}

  request(happening: Happening): void {
    if (happening.what === 'unwind') this.requestRoute(happening.route);
    if ('stack' in happening) this.requestStack(happening.stack);
    if (happening.what === 'coroutine') this.framesAt(happening.entry, happening.stack.modules);
    if (happening.what !== 'change') return;
    const { item, mangledType, stack } = happening.entry;
    if (item) this.framesAt(item.operation, stack.modules);
    if (mangledType !== undefined) this.mangledTypes.add(mangledType);
  }

  /** Returns a warning for each reason that some frames stay nameless. */
  async resolve(): Promise<string[]> {
    this.types = await demangleTypes([...this.mangledTypes]);
    const warnings = await pLimit(availableParallelism()).map(this.binaries.values(), (binary) =>
      this.source.answer(binary),
    );
    return [...new Set(warnings)].filter((warning) => warning !== undefined);
  }

  typeOf({ mangledType }: { mangledType?: string }): string | undefined {
    return mangledType === undefined ? undefined : this.types.get(mangledType);
  }

  framesAt(address: bigint, modules: readonly Module[]): Frame[] {
    const module = moduleAt(address, modules);
    if (!module) return [address <= Number.MAX_SAFE_INTEGER ? { offset: Number(address) } : {}];
    const { framesByOffset } = this.binaryOf(module);
    const offset = Number(address - module.bias);
    const frames = framesByOffset.get(offset) ?? [{ ...loggedName(address, module), module: module.path, offset }];
    framesByOffset.set(offset, frames);
    return frames;
  }

  /** Gives the same array each time, which a trace's writer recognises at once. */
  framesOf(stack: RawStack): Frame[] {
    const frames =
      this.stacks.get(stack) ?? stack.addresses.flatMap((address) => this.framesAt(address, stack.modules));
    this.stacks.set(stack, frames);
    return frames;
  }

  codeOf(modules: readonly Module[]): Code {
    return {
      framesAt: (address) => this.framesAt(address, modules),
      destructorsOf: (pad, clause) => this.padRun(pad, clause, modules)?.destructors ?? [],
      borderAt: (pad) => this.padRun(pad, undefined, modules)?.border,
    };
  }

  /** Each source file that a frame names, and where on this machine a binary lies that was built from it. */
  sourceFiles(): Map<string, string> {
    const files = new Map<string, string>();
    for (const { path, framesByOffset } of this.binaries.values()) {
      for (const frames of framesByOffset.values()) {
        for (const { file } of frames.filter(isOwnCode))
          if (file !== undefined) files.set(file, this.source.locate(path));
      }
    }
    return files;
  }

  private padRun(pad: bigint, clause: bigint | undefined, modules: readonly Module[]): PadRun | undefined {
    const module = moduleAt(pad, modules);
    if (!module) return undefined;
    const { padRuns } = this.binaryOf(module);
    const offsets = {
      pad: Number(pad - module.bias),
      clause: clause === undefined ? undefined : Number(clause - module.bias),
    };
    const key = `${offsets.pad} ${offsets.clause}`;
    const run = padRuns.get(key) ?? { ...offsets, destructors: [] };
    padRuns.set(key, run);
    return run;
  }

  private requestRoute(route: RawRoute): void {
    if (this.requested.has(route)) return;
    this.requested.add(route);
    if (route.mangledType !== undefined) this.mangledTypes.add(route.mangledType);
    // Building it without names asks every question that building it with them will.
    buildRoute(route, undefined, this.codeOf(route.modules), {});
  }

  private requestStack(stack: RawStack): void {
    if (this.requested.has(stack)) return;
    this.requested.add(stack);
    for (const address of stack.addresses) this.framesAt(address, stack.modules);
  }

  private binaryOf({ path, buildId }: Module): Binary {
    const key = `${buildId} ${path}`;
    const binary = this.binaries.get(key) ?? {
      path,
      buildId,
      framesByOffset: new Map<number, Frame[]>(),
      padRuns: new Map<string, PadRun>(),
    };
    this.binaries.set(key, binary);
    return binary;
  }
}
