import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { groupsOf } from '../../../common/groups';
import { remember } from '../../../common/remember';
import type { RawEvent, RawRoute, RawUnwind } from '../raw-log/events';
import { Verdict } from '../raw-log/format';
import type { Module, RawStack, Visit } from '../raw-log/records';
import { AddressNames } from '../symbols/address-names';
import type { Binary, SymbolSource } from '../symbols/binary';
import { LandingPads } from '../symbols/landing-pads';
import type { Way } from '../symbols/pads/way';
import { describeSources } from '../symbols/source/source-files';
import { demangleTypes } from '../symbols/symbolizer';
import { isPartOfWindows } from '../symbols/windows-paths';
import type { Frame, Source } from '../trace/model';
import { isOwnCode } from '../trace/own-code';
import type { LoadedModule } from '../trace/values';
import { readEnumerators } from '../values/enumerators';
import { loadedModules } from './loaded-modules';
import type { Code } from './route/machine-frames';
import { buildRoute } from './route/route';
import { describeThrown, isEnumerator, type Enumerators } from './thrown-values';

const moduleAt = (address: bigint, modules: readonly Module[]): Module | undefined =>
  modules.find(({ start, end }) => start <= address && address < end);

/** The sources of the system itself are on no machine at hand. */
function loggedName(address: bigint, { names, path }: Module): Frame | undefined {
  const name = names.get(address);
  return name && isPartOfWindows(path) ? { function: name.function } : name;
}

/** The names of the code and the types that a recorded run mentions. They are requested, resolved and then read. */
export class RunSymbols {
  private readonly binaries = new Map<string, Binary>();
  private readonly mangledTypes = new Set<string>();
  private types = new Map<string, string>();
  private readonly requested = new WeakSet<RawRoute | RawStack>();
  private readonly stacks = new WeakMap<RawStack, Frame[]>();
  /** For each enumeration that was thrown, the modules of a process that threw it. */
  private readonly enumerations = new Map<string, LoadedModule[]>();
  private readonly enumerators = new Map<string, Enumerators>();

  constructor(readonly source: SymbolSource) {}

  /** `unixTime` is when the event's process began. */
  request(event: RawEvent, unixTime: number): void {
    if (event.what === 'unwind') this.requestRoute(event.route);
    if (event.what === 'unwind' && event.value && isEnumerator(event.value)) {
      const { mangledType = '', modules } = event.route;
      remember(this.enumerations, mangledType, () => loadedModules(modules, unixTime, this.source.sysroot));
    }
    if ('stack' in event) this.requestStack(event.stack);
    if (event.what === 'coroutine') this.framesAt(event.entry, event.stack.modules);
    if (event.what !== 'change') return;
    const { item, mangledType, stack } = event.entry;
    if (item) this.framesAt(item.operation, stack.modules);
    if (mangledType !== undefined) this.mangledTypes.add(mangledType);
  }

  /** Returns a warning for each reason that some frames stay nameless. */
  async resolve(): Promise<string[]> {
    this.types = await demangleTypes([...this.mangledTypes]);
    await this.resolveEnumerations();
    const warnings = await pLimit(availableParallelism()).map(this.binaries.values(), (binary) =>
      this.source.answer(binary),
    );
    return [...new Set(warnings)].filter((warning) => warning !== undefined);
  }

  typeOf({ mangledType }: { mangledType?: string }): string | undefined {
    return mangledType === undefined ? undefined : this.types.get(mangledType);
  }

  valueOf({ value, route: { mangledType = '' } }: RawUnwind): string | undefined {
    return value && describeThrown(value, mangledType, this.enumerators.get(this.typeOf({ mangledType }) ?? ''));
  }

  framesAt(address: bigint, modules: readonly Module[]): Frame[] {
    const module = moduleAt(address, modules);
    if (!module) return [address <= Number.MAX_SAFE_INTEGER ? { offset: Number(address) } : {}];
    const offset = Number(address - module.bias);
    const frames = this.binaryOf(module).names.framesAt(offset);
    return frames.length > 0 ? frames : [{ ...loggedName(address, module), module: module.path, offset }];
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
      typeName: (mangled) => {
        this.mangledTypes.add(mangled);
        return this.types.get(mangled) ?? mangled;
      },
      wayOf: (visit, reached) => this.wayOf(visit, reached, modules),
      sources: this.source.sources,
    };
  }

  /** The user's source files that frames name, and that are on this machine. */
  describeSources(): Source[] {
    const binaries = new Map<string, string>();
    for (const { path, names } of this.binaries.values()) {
      for (const { file } of names.allFrames().filter(isOwnCode))
        if (file !== undefined) binaries.set(file, this.source.locate(path));
    }
    return describeSources(binaries);
  }

  private async resolveEnumerations(): Promise<void> {
    for (const group of groupsOf([...this.enumerations], ([, modules]) => modules.map(({ path }) => path).join('\0'))) {
      const types = group.flatMap(([mangledType]) => this.typeOf({ mangledType }) ?? []);
      for (const [type, names] of await readEnumerators(types, group[0][1], this.source.sysroot))
        this.enumerators.set(type, names);
    }
  }

  private wayOf(
    { landingPad, selector, padFrame }: Visit,
    reached: bigint | undefined,
    modules: readonly Module[],
  ): Way {
    const module = moduleAt(landingPad, modules);
    if (!module) return { instructions: [], guesses: [], isWhole: false, endsAtBorder: false };
    return this.binaryOf(module).pads.follow({
      pad: Number(landingPad - module.bias),
      selector,
      frame: padFrame,
      reached: reached === undefined ? undefined : Number(reached - module.bias),
    });
  }

  private requestRoute(route: RawRoute): void {
    if (this.requested.has(route)) return;
    this.requested.add(route);
    if (route.mangledType !== undefined) this.mangledTypes.add(route.mangledType);
    for (const base of route.mangledBases) this.mangledTypes.add(base);
    if (route.outerLanding !== undefined) this.noteNestedCatch(route);
    // Building it without names asks every question that building it with them will.
    buildRoute(route, undefined, this.codeOf(route.modules), {});
  }

  private noteNestedCatch({ visits, modules }: RawRoute): void {
    const [landing, entry] = visits.slice(-2);
    const module = landing?.verdict === Verdict.handlerPad ? moduleAt(landing.address, modules) : undefined;
    if (landing && entry && module)
      this.binaryOf(module).pads.noteNestedCatch(
        Number(landing.address - module.bias),
        Number(entry.address - module.bias),
      );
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
      names: new AddressNames(),
      pads: new LandingPads(),
    };
    this.binaries.set(key, binary);
    return binary;
  }
}
