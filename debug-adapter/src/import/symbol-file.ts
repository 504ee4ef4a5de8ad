/** Names addresses from the file that a build leaves beside a program: an ELF file, or the GNU linker's map. */
import { UserError } from '../../../common/errors';
import { inspectElf } from '../record/elf';
import { demangleTypes, findSymbolizer, symbolize } from '../record/symbolizer';
import { toolFailure } from '../record/tools';
import type { Frame } from '../trace/model';
import { textLog } from './text-log';

export interface SymbolFile {
  addressOf(functionName: string): number | undefined;
  /** The source frames at each address, innermost first. One that lies in no function is left out. */
  name(addresses: readonly number[]): Promise<Map<number, Frame[]>>;
}

function elfFile(file: string): SymbolFile {
  return {
    addressOf: (name) => inspectElf(file, (elf) => elf.addressOfFunction(name)),
    async name(addresses) {
      const tool = findSymbolizer();
      if (!tool) throw new UserError(`cannot read ${file}: neither llvm-symbolizer nor addr2line is installed`);
      return symbolize(tool, file, addresses).catch((error: unknown) => {
        throw new UserError(`cannot read ${file}: ${toolFailure(error)}`);
      });
    },
  };
}

/** Where a function begins or, with no name, where an object file's code does. */
interface Landmark {
  address: number;
  name?: string;
}

/** A section's address and size follow its name, on the next line if the name is long. Its symbols come after. */
function readLandmarks(file: string): Landmark[] {
  const landmarks: Landmark[] = [];
  let inCode = false;
  for (const line of textLog(file).lines()) {
    if (/^\S/.test(line)) inCode = /^(\.text|ER_RO)\b/.test(line);
    if (!inCode) continue;
    const [, start, size] = /^ ?\S* +(0x[\da-f]+) +(0x[\da-f]+)\b/.exec(line) ?? [];
    const [, address, name] = /^ +(0x[\da-f]+) +([\w(][^]*)$/.exec(line) ?? [];
    if (start !== undefined) landmarks.push({ address: Number(start) }, { address: Number(start) + Number(size) });
    else if (name !== undefined && !name.includes(' = '))
      landmarks.push({ address: Number(address), name: name.trim() });
  }
  return landmarks.sort((a, b) => a.address - b.address || Number('name' in a) - Number('name' in b));
}

function mapFile(file: string): SymbolFile {
  const landmarks = readLandmarks(file);
  if (landmarks.length === 0) throw new UserError(`${file} is neither an ELF file nor a map from the GNU linker`);
  return {
    addressOf: (wanted) => landmarks.find(({ name }) => name === wanted)?.address,
    async name(addresses) {
      const names = new Map<number, string>();
      let passed = 0;
      for (const address of addresses.toSorted((a, b) => a - b)) {
        while ((landmarks[passed]?.address ?? Infinity) <= address) passed++;
        const name = landmarks[passed - 1]?.name;
        if (name !== undefined) names.set(address, name);
      }
      const plain = await demangleTypes([...new Set(names.values())].filter((name) => name.startsWith('_Z')));
      return new Map([...names].map(([address, name]) => [address, [{ function: plain.get(name) ?? name }]]));
    },
  };
}

export function openSymbolFile(file: string): SymbolFile {
  return inspectElf(file, () => elfFile(file)) ?? mapFile(file);
}
