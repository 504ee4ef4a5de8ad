/** The source files that a run's frames name, as they are on this machine now. */
import { readFileSync, statSync } from 'node:fs';
import type { Source } from '../trace/model';
import { digestOfSource } from '../trace/source-digest';
import type { RunSymbols } from './run-symbols';

const largestSource = 16 << 20;

function describeSource(file: string, binary: string): Source[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > largestSource) return [];
    const newerThanBinary = stats.mtimeMs > statSync(binary).mtimeMs || undefined;
    return [{ file, digest: digestOfSource(readFileSync(file)), newerThanBinary }];
  } catch {
    return [];
  }
}

/** Files that are missing on this machine are left out. */
export function describeSources(symbols: RunSymbols): Source[] {
  return [...symbols.sourceFiles()].flatMap(([file, binary]) => describeSource(file, binary));
}

export function newerSources(symbols: RunSymbols): string[] {
  return describeSources(symbols).flatMap(({ file, newerThanBinary }) => (newerThanBinary ? file : []));
}
