import type { Frame } from '../trace/model';

/** Gives the source frames at each address, innermost first, and leaves out an address that it cannot name. */
export type NameLookUp = (addresses: readonly number[]) => Promise<ReadonlyMap<number, Frame[]>>;

/**
 * The names at the addresses of one file. A symbolizer takes far longer to start than to ask, so every log is read
 * twice: the first reading only gathers the addresses, `resolve` looks them all up, and the second gets the names.
 */
export class AddressNames {
  private readonly frames = new Map<number, Frame[]>();

  /** Empty until the address has been asked for and then resolved, and afterwards if it has no name. */
  framesAt(address: number): Frame[] {
    const frames = this.frames.get(address) ?? [];
    this.frames.set(address, frames);
    return frames;
  }

  allFrames(): Frame[] {
    return [...this.frames.values()].flat();
  }

  async resolve(lookUp: NameLookUp): Promise<void> {
    const answers = await lookUp([...this.frames.keys()]);
    for (const address of this.frames.keys()) this.frames.set(address, answers.get(address) ?? []);
  }
}
