/** Asks llvm-symbolizer, or else addr2line, for the names at the addresses of one file. */
import path from 'node:path';
import type { Frame } from '../trace/model';
import { inspectCode } from './code-file';
import { withDebugFile, type DebugSearch } from './debug-files';
import { findTool, runTool } from '../host/tools';

type Name = Pick<Frame, 'function' | 'file' | 'line' | 'inlined'>;

/** llvm-symbolizer is first because addr2line loses some of the inlined frames in clang's DWARF 5. */
export function findSymbolizer(): string | undefined {
  return findTool('llvm-symbolizer', 'addr2line');
}

function parseName(functionLine: string, placeLine: string): Name {
  // The optimiser's copies and cold parts of a function are still that function.
  const name = functionLine.replace(/( \[clone [^\]]*\]| \(\.[\w.]+\)|\.(cold|isra|part|constprop)[\w.]*)+$/, '');
  // Clang gives line 0 to code that it has merged from several lines of a function.
  const [, file, line] = /^(?!\?\?)(.+):(\d+)(?: \(discriminator \d+\))?$/.exec(placeLine) ?? [];
  // Without debug information, a local symbol still comes with the bare name of its unit.
  const isUnitName = line === '0' && !/[/\\]/.test(file ?? '');
  return {
    function: name === '??' ? undefined : name,
    file: file === undefined || isUnitName ? undefined : path.normalize(file),
    line: Number(line) || undefined,
  };
}

/** Each answer is the address, then two lines for each frame. Of two answers for one address, the later is kept. */
function parseAnswers(output: string, base: number): Map<number, Name[]> {
  const answers = new Map<number, Name[]>();
  const lines = output.split('\n').values();
  let names: Name[] = [];
  for (const line of lines) {
    if (/^0x[0-9a-f]+$/.test(line)) answers.set(Number(line) - base, (names = []));
    else if (line !== '') names.push(parseName(line, lines.next().value ?? ''));
  }
  return answers;
}

/**
 * With link-time optimisation, g++ labels each unit's debug information with a symbol such as `main.cpp.8af39745`.
 * llvm-symbolizer takes that symbol's offset for an address, and names a function after it.
 */
async function replaceUnitLabels(answers: ReadonlyMap<number, Name[]>, file: string): Promise<void> {
  const mislabelled = [...answers].filter(([, names]) => /^\S+\.[0-9a-f]{8}$/.test(names.at(-1)?.function ?? ''));
  if (mislabelled.length === 0) return;
  const functions = [...(inspectCode(file, (code) => code.functionNames()) ?? [])].sort(([a], [b]) => b - a);
  const symbols = mislabelled.map(([offset]) => functions.find(([start]) => start <= offset)?.[1].split('.')[0] ?? '');
  const demangled = await demangleTypes(symbols.filter((symbol) => symbol.startsWith('_Z')));
  for (const [index, symbol] of symbols.entries())
    Object.assign(mislabelled[index]?.[1].at(-1) ?? {}, { function: demangled.get(symbol) ?? (symbol || undefined) });
}

async function ask(tool: string, file: string, offsets: readonly number[]): Promise<Map<number, Name[]>> {
  const isLlvm = path.basename(tool) === 'llvm-symbolizer';
  const args = isLlvm ? ['--output-style=GNU', '--addresses', `--obj=${file}`] : ['-a', '-f', '-i', '-C', '-e', file];
  const base = inspectCode(file, (code) => code.base) ?? 0;
  // When first asked, addr2line gives an inlined function that has no linkage name the name of its host.
  const questions = offsets.map((offset) => `0x${(base + offset).toString(16)}\n`.repeat(isLlvm ? 1 : 2));
  // The servers have been asked already, and some builds of llvm-symbolizer would ask them again.
  const env = { ...process.env, DEBUGINFOD_URLS: undefined };
  const answers = parseAnswers(await runTool(tool, args, questions.join(''), env), base);

  // Without debug information, both tools offer the nearest symbol, which in a stripped file is some other function.
  const doubtful = offsets.filter((offset) => answers.get(offset)?.every(({ line }) => line === undefined));
  const confirmed = doubtful.length > 0 ? inspectCode(file, (code) => code.insideFunctions(doubtful)) : undefined;
  for (const offset of doubtful) if (!confirmed?.has(offset)) answers.delete(offset);
  await replaceUnitLabels(answers, file);
  for (const names of answers.values()) for (const name of names.slice(0, -1)) name.inlined = true;
  return answers;
}

/** The source frames at each address, innermost first. An address with no name to trust is left out. */
export function symbolize(
  tool: string,
  binary: string,
  offsets: readonly number[],
  search: DebugSearch = {},
): Promise<Map<number, Name[]>> {
  return withDebugFile(binary, search, (file) => ask(tool, file, offsets));
}

/** Types stay mangled where there is no tool to do better. */
export async function demangleTypes(mangled: readonly string[]): Promise<Map<string, string>> {
  const tool = mangled.length > 0 ? findTool('c++filt', 'llvm-cxxfilt') : undefined;
  const names = tool ? (await runTool(tool, ['-t'], mangled.join('\n') + '\n').catch(() => '')).split('\n') : [];
  return new Map(mangled.map((name, index) => [name, names[index] || name]));
}
