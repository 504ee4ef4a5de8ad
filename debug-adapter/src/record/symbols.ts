import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Frame } from '../trace/model';
import { inspectElf } from './elf';
import type { Happening, RawRoute } from './happenings';
import type { Module, RawStack } from './raw-log';
import { addressesOf } from './route';
import { demangleTypes, findSymbolizer, symbolize } from './symbolizer';
import { toolFailure } from './tools';

interface Binary {
  path: string;
  buildId: string;
  framesByOffset: Map<number, Frame[]>;
}

/** Gathers what a run's routes mention, then names it all at once: a symbolizer takes far longer to start than to ask. */
export class Symbols {
  private readonly binaries = new Map<string, Binary>();
  private readonly mangledTypes = new Set<string>();
  private types = new Map<string, string>();
  private readonly requested = new WeakSet<RawRoute | RawStack>();
  private readonly stacks = new WeakMap<RawStack, Frame[]>();

  request(happening: Happening): void {
    if (happening.what === 'unwind') this.requestRoute(happening.route);
    if (happening.what === 'allocation' || happening.what === 'change') this.requestStack(happening.stack);
    if (happening.what !== 'change') return;
    const { item, mangledType, stack } = happening.entry;
    if (item) this.framesAt(item.operation, stack.modules);
    if (mangledType !== undefined) this.mangledTypes.add(mangledType);
  }

  /** Returns a warning for each reason that some frames stay nameless. */
  async resolve(): Promise<string[]> {
    this.types = await demangleTypes([...this.mangledTypes]);
    if (this.binaries.size === 0) return [];
    const tool = findSymbolizer();
    if (!tool) return ['Frames have no names, because neither llvm-symbolizer nor addr2line is installed.'];
    const problems = await pLimit(availableParallelism()).map(this.binaries.values(), async (binary) => {
      const problem = await nameFrames(tool, binary);
      return problem === undefined ? [] : [`Frames in ${binary.path} have no names: ${problem}.`];
    });
    return problems.flat();
  }

  typeOf({ mangledType }: { mangledType?: string }): string | undefined {
    return mangledType === undefined ? undefined : this.types.get(mangledType);
  }

  framesAt(address: bigint, modules: readonly Module[]): Frame[] {
    const module = modules.find(({ start, end }) => start <= address && address < end);
    if (!module) return [{ offset: Number(address) }];
    const { framesByOffset } = this.binaryOf(module);
    const offset = Number(address - module.bias);
    const frames = framesByOffset.get(offset) ?? [{ module: module.path, offset }];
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

  private requestRoute(route: RawRoute): void {
    if (this.requested.has(route)) return;
    this.requested.add(route);
    if (route.mangledType !== undefined) this.mangledTypes.add(route.mangledType);
    for (const address of addressesOf(route)) this.framesAt(address, route.modules);
  }

  private requestStack(stack: RawStack): void {
    if (this.requested.has(stack)) return;
    this.requested.add(stack);
    for (const address of stack.addresses) this.framesAt(address, stack.modules);
  }

  private binaryOf({ path, buildId }: Module): Binary {
    const key = `${buildId} ${path}`;
    const binary = this.binaries.get(key) ?? { path, buildId, framesByOffset: new Map<number, Frame[]>() };
    this.binaries.set(key, binary);
    return binary;
  }
}

/** Returns the reason if it cannot. */
async function nameFrames(tool: string, { path, buildId, framesByOffset }: Binary): Promise<string | undefined> {
  const presentBuildId = inspectElf(path, (elf) => elf.buildId);
  if (presentBuildId === undefined) return 'the file cannot be read';
  if (presentBuildId !== buildId) return 'the file was rebuilt after it was loaded';
  try {
    for (const [offset, names] of await symbolize(tool, path, [...framesByOffset.keys()])) {
      const frames = names.map((name, index) => {
        return { ...name, module: path, offset, inlined: index < names.length - 1 || undefined };
      });
      if (frames.length > 0) framesByOffset.set(offset, frames);
    }
    return undefined;
  } catch (error) {
    return toolFailure(error);
  }
}
