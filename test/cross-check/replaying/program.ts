// What is known of a generated program from its text. Each function is called from one place, so a place has one stack.

export interface Line {
  code: string;
  /** It is set when the program is laid out. */
  number?: number;
  routine?: Routine;
}

/** A function, a constructor, a destructor or a lambda. */
export interface Routine {
  /** As `__func__` gives it. */
  name: string;
  caller?: Place;
  /** The only types that may leave it, if it makes a promise. */
  allowed?: string[];
}

export interface Place {
  routine: Routine;
  /** It is absent where the compiler writes the code and may choose its line, as for the call of a destructor. */
  line?: Line;
  /** The try blocks of the routine that are around it, innermost first. */
  tries: Try[];
}

export interface Try {
  routine: Routine;
  clauses: { type: string; line: Line }[];
}

export type Throw = { place: Place } & ({ type: string } | { rethrows: Try });

/** A class whose destructor prints itself. */
export interface Guard {
  destructor: Routine;
  /** The function whose unwinding destroys it. */
  owner: Routine;
}

/** The program prints an id with each event, which is an index into one of these lists. */
export interface Program {
  lines: Line[];
  throws: Throw[];
  tries: Try[];
  guards: Guard[];
}

/** The call stack at a place, innermost first. */
export function stackAt(place: Place | undefined): Place[] {
  return place ? [place, ...stackAt(place.routine.caller)] : [];
}
