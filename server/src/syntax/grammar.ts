// Loads tree-sitter and its C++ grammar.
import { readFile } from 'node:fs/promises';
import { Language, Parser } from 'web-tree-sitter';
import { UserError } from '../../../common/errors';
import { installedPath } from '../../../common/installation';

/** Emscripten uses the options object that it is given as its module, and so adds these members to it. */
interface Memory {
  HEAP_DATA_VIEW: DataView;
  getValue: (address: number, type: string) => number;
  setValue: (address: number, value: number, type: string) => void;
}

function explainLackOfMemory(error: unknown): never {
  if (!(error instanceof RangeError)) throw error;
  throw new UserError('the C++ parser cannot reserve its memory: raise the limit of address space (ulimit -v)');
}

export async function loadGrammar(): Promise<Language> {
  const module = { wasmBinary: await readFile(installedPath('dist', 'web-tree-sitter.wasm')) };
  await Parser.init(module).catch(explainLackOfMemory);
  shortenIntegerAccess(module as typeof module & Memory);
  return Language.load(await readFile(installedPath('dist', 'tree-sitter-cpp.wasm')));
}

/**
 * Each move of a cursor goes through `getValue` and `setValue`,
 * which spend most of their time on parsing the name of the type.
 */
function shortenIntegerAccess(memory: Memory): void {
  const { getValue, setValue } = memory;
  memory.getValue = (address, type) =>
    type === 'i32' ? memory.HEAP_DATA_VIEW.getInt32(address, true) : getValue(address, type);
  memory.setValue = (address, value, type) =>
    type === 'i32' ? memory.HEAP_DATA_VIEW.setInt32(address, value, true) : setValue(address, value, type);
}
