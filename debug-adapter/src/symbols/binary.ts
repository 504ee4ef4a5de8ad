import type { AddressNames } from './address-names';
import type { LandingPads } from './landing-pads';
import type { SourceFiles } from './source/source-files';

/** What a run asks about one file. Addresses are as the file counts them. */
export interface Binary {
  /** On the machine that was recorded. */
  path: string;
  buildId: string;
  names: AddressNames;
  pads: LandingPads;
}

/** Knows the binaries of one kind of system. */
export interface SymbolSource {
  /** The folder under which the recorded machine's binaries lie. */
  readonly sysroot: string | undefined;
  readonly sources: SourceFiles;
  /** Fills in the frames and the landing pads. Returns a warning if the frames stay nameless. */
  answer(binary: Binary): Promise<string | undefined>;
  /** Where the file is on this machine. */
  locate(path: string): string;
  /** A sentence, if the way in which this program was built hides its throws from the recorder. */
  blindSpotOf(executable: string): string | undefined;
}
