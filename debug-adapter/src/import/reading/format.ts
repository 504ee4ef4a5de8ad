/** What the reader of one format is made of. */
import type { SymbolFiles } from '../../symbols/symbol-files';
import type { Crash } from './crash';
import type { ListedFrame, Output } from './events';

/** One kind of line. Its pattern has no `^`, since the line may have a prefix that nobody foresaw. */
export interface LineRule {
  /** It must take linear time, so each repetition that something follows has a bound. */
  pattern: RegExp;
  /**
   * What every such line holds. It is for a pattern that is slow to rule a line out, as one that begins with digits is.
   * Equal clues are searched for once.
   */
  clue?: RegExp;
  /** The line means something only after another of its format, so no other line is tried against the pattern. */
  follows?: boolean;
  /** The rule only notes that the line is there, so nothing is lost if the line is too long. */
  ignoresRest?: boolean;
  /** The rule adds its frame to the list of the lines around it, which may be in other shapes. */
  isListed?: boolean;
  accepts?(match: RegExpExecArray): boolean;
  /** Whether such a line, by itself, shows that the log holds this format. */
  proves?: boolean | ((match: RegExpExecArray) => boolean);
  /** Whether the next line, which no rule knows, is the wrapped rest of this one. */
  continues?(match: RegExpExecArray, next: string): boolean;
  take(match: RegExpExecArray): void;
}

export interface LogFormat {
  /** For the list of what is understood. */
  description: string;
  /** Its addresses mean nothing without symbol files, so those beside the log serve if none are given. */
  needsSymbols?: boolean;
  /** A log is read more than once, each time by a new reader. It tells `crash` what it reads, or emits whole events. */
  open(context: ReaderContext, crash: Crash): LogReader;
}

export interface ReaderContext extends Output {
  /** The log's own path. */
  file: string;
  encoding?: string;
  symbols: SymbolFiles;
  list: { addCertain(listed: ListedFrame, text: string): void };
}

export interface LogReader {
  /** The first that fits takes the line. */
  rules: readonly LineRule[];
  /** Hears a line that no format knows, if this one took the last that was known. Gives whether it keeps the line. */
  overhear?(text: string): boolean;
  /** Hands on what it has gathered. Called when a line of another format comes, and at the end. */
  flush?(): void;
  end?(): void;
}

export const hex = (digits = ''): number => parseInt(digits.replace('`', ''), 16);

/** A number that the log gives as a line, or nothing if no line can have it. */
export function lineNumber(digits: string | undefined): number | undefined {
  const line = Number(digits);
  return line >= 1 && line < 2 ** 31 ? line : undefined;
}

/** The text that follows a match, which a pattern need not then scan. */
export function restOf({ input, index, 0: matched }: RegExpExecArray): string {
  return input.slice(index + matched.length);
}

/** A number that a line may lack. */
export const numberIn = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : Number(digits);

/** Where the parenthesis opens that is still open at `end`, or 0. A module may lie in "Program Files (x86)". */
export function openingBefore(text: string, end: number): number {
  let depth = 1;
  for (let index = end - 1; index >= 0; index--) {
    if (text[index] === ')') depth++;
    if (text[index] === '(' && --depth === 0) return index;
  }
  return 0;
}
