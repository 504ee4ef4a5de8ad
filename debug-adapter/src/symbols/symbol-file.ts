/** Names addresses from a file that a build leaves: an ELF file, the GNU linker's map, or a ROM's .symbol file. */
import { UserError } from '../../../common/errors';
import { countWhile } from '../../../common/search';
import { inspectElf } from './elf';
import { demangleTypes, findSymbolizer, symbolize } from './symbolizer';
import { toolFailure } from '../host/tools';
import type { Frame } from '../trace/model';
import { linesOf } from '../host/text-file';

export interface SymbolFile {
  path: string;
  /** A ROM's addresses are those of a running process. */
  isRom: boolean;
  /** Where the linker put the start of the code. */
  codeStart: number;
  addressOf(functionName: string): number | undefined;
  /** Innermost first, and none outside every function. The answer is good once `resolve` has followed the question. */
  framesAt(address: number): Frame[];
  /** Names all that was asked for at once, since a tool takes far longer to start than to ask. */
  resolve(): Promise<void>;
}

/** Symbian's tools link every ELF file so. */
const elfCodeStart = 0x8000;

function elfFile(path: string): SymbolFile {
  const asked = new Set<number>();
  let answers = new Map<number, Frame[]>();
  return {
    path,
    isRom: false,
    codeStart: elfCodeStart,
    addressOf: (name) => inspectElf(path, (elf) => elf.addressOfFunction(name)),
    framesAt(address) {
      asked.add(address);
      const frames = answers.get(address) ?? [];
      return frames.map((frame, index) => ({ ...frame, inlined: index < frames.length - 1 || undefined }));
    },
    async resolve() {
      if (asked.size === 0) return;
      const tool = findSymbolizer();
      if (!tool) throw new UserError(`cannot read ${path}: neither llvm-symbolizer nor addr2line is installed`);
      answers = await symbolize(tool, path, [...asked]).catch((error: unknown) => {
        throw new UserError(`cannot read ${path}: ${toolFailure(error)}`);
      });
    },
  };
}

/** Where a function begins or, with no name, where one ends or an object file's code begins. */
interface Landmark {
  address: number;
  name?: string;
  module?: string;
}

/** A section's address and size follow its name, on the next line if the name is long. Its symbols come after. */
function* landmarksOfMap(file: string): Generator<Landmark> {
  let inCode = false;
  for (const line of linesOf(file)) {
    if (/^\S/.test(line)) inCode = /^(\.text|ER_RO)\b/.test(line);
    if (!inCode) continue;
    const [, start, size] = /^(?: ?\S+)? +(0x[\da-f]+) +(0x[\da-f]+)\b/.exec(line) ?? [];
    const [, address, name] = /^ +(0x[\da-f]+) +([\w(][^]*)$/.exec(line) ?? [];
    if (start !== undefined) yield* [{ address: Number(start) }, { address: Number(start) + Number(size) }];
    else if (name !== undefined && !/ = |=0x/.test(name)) yield { address: Number(address), name: name.trim() };
  }
}

/** Each module begins with "From PATH". Each function is "ADDRESS SIZE NAME", and then perhaps its object file. */
function* landmarksOfRom(file: string): Generator<Landmark> {
  let module: string | undefined;
  for (const line of linesOf(file)) {
    module = /^From\s+(\S.*)/.exec(line)?.[1]?.trim() ?? module;
    const [, digits = '', size = '', rest] = /^([\da-f]{8})\s+([\da-f]{4,8})\s+(\S.*)/i.exec(line) ?? [];
    if (module === undefined || rest === undefined || /^0+$/.test(size)) continue;
    // An odd address marks Thumb code.
    const address = parseInt(digits, 16) - (parseInt(digits, 16) % 2);
    yield* [
      {
        address,
        name: rest
          .split(/ {2}|\t/, 1)
          .join()
          .trim(),
        module,
      },
      { address: address + parseInt(size, 16) },
    ];
  }
}

function lastAtOrBefore(landmarks: readonly Landmark[], address: number): Landmark | undefined {
  return landmarks[countWhile(landmarks.length, (at) => (landmarks[at]?.address ?? 0) <= address) - 1];
}

function listing(path: string): SymbolFile {
  const ofMap = [...landmarksOfMap(path)];
  const landmarks = ofMap.length > 0 ? ofMap : [...landmarksOfRom(path)];
  if (landmarks.length === 0)
    throw new UserError(`${path} is neither an ELF file nor a map from the GNU linker, nor a ROM's symbol file`);
  // The section itself comes first. Parts of it that the linker dropped are listed at address 0.
  const codeStart = landmarks[0]?.address ?? 0;
  landmarks.sort((a, b) => a.address - b.address || Number('name' in a) - Number('name' in b));
  const mangled = new Set<string>();
  let plain = new Map<string, string>();
  return {
    path,
    isRom: ofMap.length === 0,
    codeStart,
    addressOf: (wanted) => landmarks.find(({ name }) => name === wanted)?.address,
    framesAt(address) {
      const { name, module } = lastAtOrBefore(landmarks, address) ?? {};
      if (name?.startsWith('_Z')) mangled.add(name);
      return name === undefined ? [] : [{ function: plain.get(name) ?? name, module }];
    },
    async resolve() {
      plain = await demangleTypes([...mangled]);
    },
  };
}

export function openSymbolFile(path: string): SymbolFile {
  return inspectElf(path, () => elfFile(path)) ?? listing(path);
}
