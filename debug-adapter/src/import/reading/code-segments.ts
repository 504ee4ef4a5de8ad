/** Names the addresses of a Symbian process, given where its modules were loaded. */
import type { Frame } from '../../trace/model';
import type { SymbolFiles } from '../../symbols/symbol-files';

export interface CodeSegment {
  module: string;
  start: number;
  end: number;
}

/** A return address lies after its call, and one more on in Thumb code. No call is shorter than two bytes. */
export function returnSite(address: number): number {
  return Math.max(address - 2, 0);
}

/** The frames at an address, innermost first, or nothing if it is not known to be code. */
export function framesIn(address: number, segments: readonly CodeSegment[], symbols: SymbolFiles): Frame[] | undefined {
  const inRom = symbols.inRom(address);
  if (inRom) return [inRom];
  const segment = segments.find(({ start, end }) => start <= address && address < end);
  if (!segment) return undefined;
  const { module, start } = segment;
  const offset = address - start;
  const file = symbols.of(module);
  const named = file?.names.framesAt(file.codeStart + offset) ?? [];
  return (named.length > 0 ? named : [{}]).map((frame) => ({ ...frame, module, offset }));
}
