/** Names addresses from a file that a build leaves: an ELF file, the GNU linker's map, or a ROM's .symbol file. */
import { UserError } from '../../../common/errors';
import { countWhile } from '../../../common/search';
import { AddressNames, type NameLookUp } from './address-names';
import { inspectElf } from './elf';
import { demangleTypes, findSymbolizer, symbolize } from './symbolizer';
import { toolFailure } from '../host/tools';
import { linesOf } from '../host/text-file';

export interface SymbolFile {
  path: string;
  /** A ROM's addresses are those of a running process. */
  isRom: boolean;
  /** Where the linker put the start of the code. */
  codeStart: number;
  addressOf(functionName: string): number | undefined;
  names: AddressNames;
  lookUp: NameLookUp;
}

/** Symbian's tools link every ELF file so. */
const elfCodeStart = 0x8000;

function elfFile(path: string): SymbolFile {
  return {
    path,
    isRom: false,
    codeStart: elfCodeStart,
    addressOf: (name) => inspectElf(path, (elf) => elf.addressOfFunction(name)),
    names: new AddressNames(),
    async lookUp(addresses) {
      if (addresses.length === 0) return new Map();
      const tool = findSymbolizer();
      if (!tool) throw new UserError(`cannot read ${path}: neither llvm-symbolizer nor addr2line is installed`);
      return symbolize(tool, path, addresses).catch((error: unknown) => {
        throw new UserError(`cannot read ${path}: ${toolFailure(error)}`);
      });
    },
  };
}

/** Where a function begins or, with no name, where one ends or an object file's code begins. */
interface ListedSymbol {
  address: number;
  name?: string;
  module?: string;
}

/** A section's address and size follow its name, on the next line if the name is long. Its symbols come after. */
function* symbolsOfMap(file: string): Generator<ListedSymbol> {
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
function* symbolsOfRom(file: string): Generator<ListedSymbol> {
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

function lastAtOrBefore(symbols: readonly ListedSymbol[], address: number): ListedSymbol | undefined {
  return symbols[countWhile(symbols.length, (at) => (symbols[at]?.address ?? 0) <= address) - 1];
}

function listing(path: string): SymbolFile {
  const ofMap = [...symbolsOfMap(path)];
  const symbols = ofMap.length > 0 ? ofMap : [...symbolsOfRom(path)];
  if (symbols.length === 0)
    throw new UserError(`${path} is neither an ELF file nor a map from the GNU linker, nor a ROM's symbol file`);
  // The section itself comes first. Parts of it that the linker dropped are listed at address 0.
  const codeStart = symbols[0]?.address ?? 0;
  symbols.sort((a, b) => a.address - b.address || Number('name' in a) - Number('name' in b));
  return {
    path,
    isRom: ofMap.length === 0,
    codeStart,
    addressOf: (wanted) => symbols.find(({ name }) => name === wanted)?.address,
    names: new AddressNames(),
    async lookUp(addresses) {
      const found = addresses.flatMap((address) => {
        const { name, module } = lastAtOrBefore(symbols, address) ?? {};
        return name === undefined ? [] : { address, name, module };
      });
      const plain = await demangleTypes(found.map(({ name }) => name).filter((name) => name.startsWith('_Z')));
      return new Map(
        found.map(({ address, name, module }) => [address, [{ function: plain.get(name) ?? name, module }]]),
      );
    },
  };
}

export function openSymbolFile(path: string): SymbolFile {
  return inspectElf(path, () => elfFile(path)) ?? listing(path);
}
