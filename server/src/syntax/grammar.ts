// Loads tree-sitter and its C++ grammar.
import { readFile } from 'node:fs/promises';
import { Language, Parser } from 'web-tree-sitter';
import { UserError } from '../../../common/errors';
import { installedPath } from '../../../common/installation';

function explainLackOfMemory(error: unknown): never {
  if (!(error instanceof RangeError)) throw error;
  throw new UserError('the C++ parser cannot reserve its memory: raise the limit of address space (ulimit -v)');
}

export async function loadGrammar(): Promise<Language> {
  const wasmBinary = await readFile(installedPath('dist', 'web-tree-sitter.wasm'));
  await Parser.init({ wasmBinary }).catch(explainLackOfMemory);
  return Language.load(await readFile(installedPath('dist', 'tree-sitter-cpp.wasm')));
}
