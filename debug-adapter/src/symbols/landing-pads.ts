import { findTool } from '../host/tools';
import type { Frame } from '../trace/model';
import { inspectCode } from './code-file';
import { demangleTypes } from './symbolizer';
import { decodePads, type Instruction, type PadCode } from './pads/pad-code';
import { followPad, type Landing, type Way } from './pads/way';

/** The landing pads of one file. As with its names, the first reading of a log only gathers them. */
export class LandingPads {
  private readonly wanted = new Set<number>();
  private readonly nestedCatches = new Map<number, number>();
  private code: PadCode = new Map();
  /** Most pads run the same whatever their frame holds, and are followed only once. */
  private readonly framelessWays = new Map<string, Way>();

  /** The way is empty until the pad has been asked for, decoded and named. */
  follow(landing: Landing): Way {
    const { pad, selector, reached, frame } = landing;
    this.wanted.add(pad);
    const key = `${pad} ${selector} ${reached}`;
    const way = this.framelessWays.get(key) ?? followPad({ pad, selector, reached }, this.code);
    this.framelessWays.set(key, way);
    return frame && way.guesses.length > 0 ? followPad(landing, this.code) : way;
  }

  /** A destructor that is inlined into a pad may throw and catch. Takes the last byte of each of those two calls. */
  noteNestedCatch(call: number, entry: number): void {
    this.nestedCatches.set(call, entry + 1);
  }

  /** Returns the addresses whose source frames `name` needs: none without objdump, or for another processor. */
  decode(file: string): number[] {
    const objdump = this.wanted.size > 0 ? findTool('objdump') : undefined;
    if (objdump === undefined) return [];
    const pads = [...this.wanted];
    this.code =
      inspectCode(file, (code) => (code.isX64 ? decodePads(code, objdump, pads, this.nestedCatches) : undefined)) ??
      this.code;
    this.framelessWays.clear();
    return this.instructions.flatMap(({ address, target, symbol }) =>
      target === undefined || symbol !== undefined ? [address] : [address, target],
    );
  }

  async name(names: ReadonlyMap<number, Frame[]>): Promise<void> {
    const { instructions } = this;
    const callees = await demangleTypes([...new Set(instructions.flatMap(({ symbol }) => symbol ?? []))]);
    for (const instruction of instructions) {
      const { address, target, symbol } = instruction;
      instruction.frames = names.get(address) ?? [];
      instruction.callee = symbol === undefined ? names.get(target ?? -1)?.at(-1)?.function : callees.get(symbol);
    }
  }

  private get instructions(): Instruction[] {
    return [...this.code.values()].flatMap((instruction) => [instruction, ...(instruction.sequel ?? [])]);
  }
}
