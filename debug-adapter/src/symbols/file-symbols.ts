/** Names the code of programs, from their ELF or PE files. */
import path from 'node:path';
import { UserError } from '../../../common/errors';
import type { Frame } from '../trace/model';
import { inspectCode } from './code-file';
import type { DebugSearch } from './debug-files';
import { inspectElf } from './elf';
import { SourceFiles } from './source/source-files';
import { repairFrames } from './source/repairs';
import { findSymbolizer, symbolize } from './symbolizer';
import type { Binary, SymbolSource } from './binary';
import { toolFailure } from '../host/tools';
import { isPartOfWindows, isWindowsPath, locateWindowsFile } from './windows-paths';

export interface FileOptions {
  /** The folder under which the recorded machine's binaries lie, each at its own path. */
  sysroot?: string;
  winePrefix?: string;
  /** Makes a binary that is not the one that ran an error. Otherwise its frames stay nameless. */
  refuseMismatch?: boolean;
}

export class FileSymbols implements SymbolSource {
  readonly sources = new SourceFiles((module) => this.locate(module));
  private readonly tool = findSymbolizer();

  constructor(private readonly options: FileOptions = {}) {}

  get sysroot(): string | undefined {
    return this.options.sysroot;
  }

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
    { path: module, names: wanted, pads }: Binary,
    search: DebugSearch,
  ): Promise<void> {
    const inPads = pads.decode(file);
    const names = new Map<number, Frame[]>();
    await wanted.resolve(async (offsets) => {
      for (const [offset, found] of await symbolize(tool, file, [...new Set([...offsets, ...inPads])], search)) {
        const frames = found.map((name) => ({ ...name, module, offset }));
        names.set(offset, repairFrames(frames, this.sources));
      }
      return names;
    });
    await pads.name(names);
  }
}
