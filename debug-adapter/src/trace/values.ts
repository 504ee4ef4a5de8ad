/** The variables of an unwind, and the memory that they are read from. Both are as they were when it began. */

export const missingReasons = ['optimized-out', 'not-recorded', 'unreadable'] as const;
export type MissingReason = (typeof missingReasons)[number];

/** A variable, one of its members or elements, or the result of an expression. */
export interface Variable {
  name: string;
  type?: string;
  /** One line, with nested members. A variable has either this or `missing`. */
  value?: string;
  missing?: MissingReason;
  argument?: boolean;
  /** Its declaration may still be under way, so it may not have been given its value yet. */
  maybeUnset?: boolean;
  /** It has members or elements. They are in `children` only if they have been read. */
  expandable?: boolean;
  children?: Variable[];
}

export interface Values {
  thrown?: Variable;
  /** `depth` is a place in the route's stack. */
  frames: { depth: number; variables: Variable[] }[];
}

/** A program or a library, where one process had it. */
export interface LoadedModule {
  path: string;
  start: number;
  end: number;
  /** An address in memory, less the same address in the file. */
  bias: number;
  /** Its build id or, if it has none, its size and time. It is absent if the file that ran is not known. */
  identity?: string;
}

export interface RecordedMemory {
  /** Eight bytes each, in the order of `struct lp_snapshot`. */
  registers: Uint8Array;
  /** Each piece is its address and its size, of eight bytes each, and then its bytes. */
  pieces: Uint8Array;
}

export interface CoreThread {
  file: string;
  /** The size and the time of the file. */
  identity: string;
  /** The program's file on this machine, which may not be where it ran. */
  program: string;
  thread: number;
}

/** What gdb needs to read an unwind's variables. It has either `memory` or `core`. */
export interface Snapshot {
  modules: LoadedModule[];
  /** The address of the thrown object. */
  object?: number;
  memory?: RecordedMemory;
  core?: CoreThread;
}

/** Members are nested no deeper in a trace. */
export const deepestMember = 12;
