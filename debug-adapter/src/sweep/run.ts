/** What is asked of one run of a sweep, and what comes of it. */
import type { Launched, LoggedRun } from '../convert/logged-run';

export interface Target {
  /** The number of the allocation to fail, or 0 for none. Each process counts its own. */
  allocation: number;
  /** It fails only in the first process to come to it, or only in the second, and so on. With 0 it fails in all. */
  turn: number;
}

export interface Plan extends Target {
  /** A probe logs only what goes wrong. The other kind logs each allocation and push, with its stack. */
  probe: boolean;
  /** In milliseconds. */
  timeLimit: number;
  /** How many milliseconds the other processes may outlive the first. */
  patience: number;
}

export interface Run extends Target {
  /** Where its logs are. */
  folder: string;
  launched: Launched;
  logged: LoggedRun;
  hung: boolean;
  /** The processes that outlived their parents and then died of a signal. */
  orphans: Death[];
  /** The pids of the processes that were killed for outlasting `patience`. */
  killed: number[];
  /** The files that it tried to change, and could be given no copy of. */
  refusedFiles: string[];
  discard(): void;
}

export interface Death {
  pid: number;
  signal: string;
}
