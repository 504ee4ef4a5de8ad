import type { Frame } from '../trace/model';
import type { AddressNames } from './address-names';

/** One way through a landing pad: to a catch clause or, without one, to the next frame. */
export interface PadRun {
  pad: number;
  clause: number | undefined;
  destructors: Frame[];
  /** The frames at its call of std::terminate, if it has no way to the next frame. */
  border?: Frame[];
}

/** What a run asks about one file. Addresses are as the file counts them. */
export interface Binary {
  /** On the machine that was recorded. */
  path: string;
  buildId: string;
  names: AddressNames;
  padRuns: Map<string, PadRun>;
}

/** Knows the binaries of one kind of system. */
export interface SymbolSource {
  /** Fills in the frames and the destructors. Returns a warning if the frames stay nameless. */
  answer(binary: Binary): Promise<string | undefined>;
  /** Where the file is on this machine. */
  locate(path: string): string;
  /** A sentence, if the way in which this program was built hides its throws from the recorder. */
  blindSpotOf(executable: string): string | undefined;
}
