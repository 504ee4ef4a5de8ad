/** Finds the file that holds a binary's debug information, and makes it readable to any symbolizer. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isSystemModule } from '../../../common/system-code';
import { findTool, runTool, toolFailure } from '../host/tools';
import { inspectElf } from './elf';
import { downloadDebugFile, type Download } from './debuginfod';

export interface DebugSearch {
  /** The folder under which the recorded machine's files lie. */
  sysroot?: string;
  /** Gets the reason that debug information which may exist could not be had. */
  onProblem?: (problem: string) => void;
}

const debugFolder = '/usr/lib/debug';

const usesZstd = (file: string): boolean => inspectElf(file, (elf) => elf.hasZstdSections) === true;

/** These are the places where gdb looks, in its order. */
function localPlaces(binary: string, buildId: string, sysroot = '/'): string[] {
  const root = path.join(sysroot, debugFolder);
  const byId = path.join(root, '.build-id', buildId.slice(0, 2), `${buildId.slice(2)}.debug`);
  const link = inspectElf(binary, (elf) => elf.debugLink);
  if (link === undefined) return [byId];
  const folder = path.dirname(binary);
  const linked = [folder, path.join(folder, '.debug'), path.join(root, path.relative(sysroot, folder))];
  return [byId, ...linked.map((place) => path.join(place, link))];
}

/** Gives no file where the symbolizer does best with the binary itself. */
async function findSeparateFile(binary: string, sysroot: string | undefined): Promise<Download> {
  const buildId = inspectElf(binary, (elf) => (elf.hasDebugInformation ? undefined : elf.buildId));
  if (!buildId) return {};
  const isRight = (file: string): boolean =>
    inspectElf(file, (elf) => elf.buildId === buildId && elf.hasDebugInformation) === true;
  const local = localPlaces(binary, buildId, sysroot).find(isRight);
  // A symbolizer finds this machine's files by itself, and then prefers the binary's public names to internal aliases.
  if (local !== undefined) return sysroot === undefined && !usesZstd(local) ? {} : { file: local };
  // The runtime's frames are folded away, and its debug files are large.
  return isSystemModule(binary) ? {} : downloadDebugFile(buildId, isRight);
}

/** Calls `read` with the file that a symbolizer should be given for a binary. That file may be gone afterwards. */
export async function withDebugFile<T>(
  binary: string,
  { sysroot, onProblem }: DebugSearch,
  read: (file: string) => Promise<T>,
): Promise<T> {
  const { file = binary, problem } = await findSeparateFile(binary, sysroot);
  if (problem !== undefined) onProblem?.(problem);
  if (!usesZstd(file)) return read(file);

  // A symbolizer that was built without zstd, as every LLVM before 16 was, silently gives no lines.
  const scratch = await mkdtemp(path.join(tmpdir(), 'landingpad-'));
  try {
    const copy = path.join(scratch, path.basename(file));
    const objcopy = findTool('objcopy', 'llvm-objcopy') ?? 'objcopy';
    const readable = await runTool(objcopy, ['--decompress-debug-sections', path.resolve(file), copy]).then(
      () => copy,
      (error: unknown) => {
        onProblem?.(`its zstd sections need objcopy from binutils 2.40 or later (${toolFailure(error)})`);
        return file;
      },
    );
    return await read(readable);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
