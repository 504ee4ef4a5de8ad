/** What the readers of logs give. */
import type { Frame, Leak, Route } from '../../trace/model';

/** Two events are of one thread if all that they say of it is equal. */
export interface LoggedThread {
  pid?: number;
  systemId?: number;
  name?: string;
  /** Tells apart threads that the rest does not. */
  serial?: number;
}

export interface LoggedFrame extends Frame {
  /** A debugger shows it among the arguments of the function that throws. */
  thrownType?: string;
  /** Likewise, of a signal's handler. */
  signal?: string;
  /** In the process. It tells that two printers mean one frame, though only one of them has a name for it. */
  address?: number;
}

/** A line that a program printed as a frame, in a way of its own. */
export interface ListedFrame {
  frame: Frame;
  number?: number;
  address?: number;
  /** The shape of what comes before the frame, which the lines of one list share. */
  lead: string;
  /**
   * How well the line shows that it is a frame. A `weak` one could as well be a row of a table, and a `garbled` one has
   * text in which no name can be made out.
   */
  evidence: 'certain' | 'strong' | 'weak' | 'garbled' | 'place alone';
  /** Where its module lies in the process, if the line shows that. */
  loadAddress?: number;
}

/** Whose words name a cause: a program's, or a person's in the title or the text of a report. */
export type Voice = 'log' | 'sentence' | 'title';

/** Where a log tells a cause. */
export interface Origin {
  voice: Voice;
  /** It is equal for two causes that one format told. */
  printer: string;
  /** The words before the cause on its line. */
  lead: string;
  /** Counts the excerpts of a report, which fences and sentences part. */
  passage: number;
  line: number;
}

/** How an event came to be read. The trace does not keep this. */
export interface Provenance {
  origin?: Origin;
  /** A person's words stand between the cause and the stack, or the cause is in them. */
  isApart?: boolean;
  /** The program printed its own stack, so the frames of its crash handler may be on top. */
  isSelfPrinted?: boolean;
  /** The printer has left out the frames of its own handler, or is a debugger and has none. */
  lacksHandler?: boolean;
  /** The frame in which the program stopped, if the log gives that by itself. */
  site?: LoggedFrame;
  /** Why the event has no stack, if it has none. */
  lack?: string;
}

export interface LoggedEvent extends Omit<Route, 'steps'>, Partial<Pick<Route, 'steps'>> {
  stack: LoggedFrame[];
  message?: string;
  /** Of a fault: the address that could not be reached, in hexadecimal. */
  address?: string;
  provenance?: Provenance;
  thread?: LoggedThread;
  leak?: Pick<Leak, 'bytes'>;
}

export const withNote = (event: LoggedEvent, note: string): LoggedEvent => ({
  ...event,
  notes: [...(event.notes ?? []), note],
});

export function withStacks(event: LoggedEvent, change: (stack: LoggedFrame[]) => LoggedFrame[]): LoggedEvent {
  const related = event.related?.map(({ label, stack }) => ({ label, stack: change(stack) }));
  return { ...event, stack: change(event.stack), related };
}

/** Replaces the first note, which says what the fault usually means. */
export const withMeaning = (event: LoggedEvent, meaning: string): LoggedEvent => ({
  ...event,
  notes: [meaning, ...(event.notes ?? []).slice(1)],
});

export const handlerLabel = 'what ran afterwards, such as a crash handler';

export interface Output {
  /** What to call the log. */
  name: string;
  emit: (event: LoggedEvent) => void;
  /** Says what the log lacks, in a sentence. One that is said twice is kept once. */
  lacks: (sentence: string) => void;
}
