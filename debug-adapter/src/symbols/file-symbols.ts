/** Names the code of programs, from their ELF or PE files. */
import path from 'node:path';
import { UserError } from '../../../common/errors';
import type { Frame } from '../trace/model';
import { inspectCode } from './code-file';
import type { DebugSearch } from './debug-files';
import { inspectElf } from './elf';
import { tracePads, type Instruction } from './landing-pads';
import { demangleTypes, findSymbolizer, symbolize } from './symbolizer';
import type { Binary, SymbolSource } from './binary';
import { toolFailure } from '../host/tools';
import { isPartOfWindows, isWindowsPath, locateWindowsFile } from './windows-paths';

type Names = ReadonlyMap<number, Frame[]>;

const isDestructor = (name = ''): boolean => /(^|::)~\w+(<.*>)?(\[abi:\w+\])?(\(\))?$/.test(name);

/** Without optimisation, every string that is made from a literal has one of these. */
const doesNothing = /^std::(__1::)?allocator<.*>::~allocator/;

/** An inlined destructor shows in the debug information of its instructions, and any other as a call. */
function destructorsAlong(way: readonly Instruction[], names: Names, callees: ReadonlyMap<string, string>): Frame[] {
  const destructors = new Map<string | number, Frame>();
  for (const { address, target, callee } of way) {
    const frames = names.get(address) ?? [];
    // The outermost is that of the local variable. Those inside it are its members'.
    const depth = frames.slice(0, -1).findLastIndex((frame) => isDestructor(frame.function));
    const called = callee === undefined ? names.get(target ?? 0)?.at(-1)?.function : callees.get(callee);
    const name = frames[depth]?.function ?? called;
    if (!isDestructor(name) || doesNothing.test(name ?? '')) continue;
    const callers = frames.slice(depth + 1);
    const key = depth < 0 ? address : JSON.stringify([name, callers]);
    destructors.set(key, { function: name, file: callers[0]?.file, line: callers[0]?.line });
  }
  return [...destructors.values()];
}

export interface FileOptions {
  /** The folder under which the recorded machine's binaries lie, each at its own path. */
  sysroot?: string;
  winePrefix?: string;
  /** Makes a binary that is not the one that ran an error. Otherwise its frames stay nameless. */
  refuseMismatch?: boolean;
}

export class FileSymbols implements SymbolSource {
  private readonly tool = findSymbolizer();

  constructor(private readonly options: FileOptions = {}) {}

  locate(file: string): string {
    const { sysroot, winePrefix } = this.options;
    if (isWindowsPath(file)) return locateWindowsFile(file, sysroot, winePrefix);
    return sysroot === undefined ? file : path.join(sysroot, file);
  }

  blindSpotOf(executable: string): string | undefined {
    if (!inspectElf(this.locate(executable), (elf) => elf.containsCxxRuntime && !elf.containsRecorder))
      return undefined;
    return `${executable} has the C++ runtime linked in statically, so its own throws may be missing. Link it with $(landingpad flags link).`;
  }

  async answer(binary: Binary): Promise<string | undefined> {
    if (!this.tool) return 'Frames have no names, because neither llvm-symbolizer nor addr2line is installed.';
    // The kernel's vDSO has a name but no file.
    if (!path.isAbsolute(binary.path) && !isWindowsPath(binary.path)) return undefined;
    if (isPartOfWindows(binary.path)) return undefined;
    const file = this.locate(binary.path);
    const nameless = (reason: string): string => `Frames in ${file} have no names: ${reason}.`;
    const buildId = inspectCode(file, (code) => code.buildId);
    if (buildId === undefined) return nameless('the file cannot be read');
    if (buildId !== binary.buildId) {
      const reason = 'its build id differs from that of the file that ran';
      if (!this.options.refuseMismatch) return nameless(reason);
      throw new UserError(
        `cannot use ${file}: ${reason} (give the right one with --sysroot, or do without its names with --allow-mismatch)`,
      );
    }
    let warning: string | undefined;
    const onProblem = (problem: string): void => {
      warning = `Frames in ${file} may have no lines: ${problem}.`;
    };
    return this.nameCode(this.tool, file, binary, { sysroot: this.options.sysroot, onProblem }).then(
      () => warning,
      (error: unknown) => nameless(toolFailure(error)),
    );
  }

  private async nameCode(
    tool: string,
    file: string,
    { path: module, names: wanted, padRuns }: Binary,
    search: DebugSearch,
  ): Promise<void> {
    const passages = tracePads(file, [...padRuns.values()]);
    const instructions = [...passages.values()].flatMap(({ way, border }) => (border ? [...way, border] : way));
    const inPads = instructions.flatMap(({ address, target, callee }) =>
      target === undefined || callee !== undefined ? [address] : [address, target],
    );
    const callees = await demangleTypes([...new Set(instructions.flatMap(({ callee }) => callee ?? []))]);
    let names: Names = new Map();
    await wanted.resolve(async (offsets) => {
      names = await symbolize(tool, file, [...new Set([...offsets, ...inPads])], search);
      const inModule = (offset: number): Frame[] =>
        (names.get(offset) ?? []).map((name) => ({ ...name, module, offset }));
      return new Map(offsets.map((offset) => [offset, inModule(offset)]));
    });
    for (const [run, { way, border }] of passages) {
      run.destructors = destructorsAlong(way, names, callees);
      run.border = border && (names.get(border.address) ?? []);
    }
  }
}
