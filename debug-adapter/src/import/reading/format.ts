/** What the reader of one format is made of, and what it gives. */
import type { Leak, Route } from '../../trace/model';
import type { SymbolFiles } from '../../symbols/symbol-files';

/** Two events are of one thread if all that they say of it is equal. */
export interface LoggedThread {
  pid?: number;
  systemId?: number;
  name?: string;
  /** Tells apart threads that the rest does not. */
  serial?: number;
}

export interface LoggedEvent extends Omit<Route, 'steps'>, Partial<Pick<Route, 'steps'>> {
  message?: string;
  thread?: LoggedThread;
  leak?: Pick<Leak, 'bytes'>;
}

/** One kind of line. Its pattern has no `^`, since the line may have a prefix that nobody foresaw. */
export interface LineRule {
  /** It must take linear time, so each repetition that something follows has a bound. */
  pattern: RegExp;
  accepts?(match: RegExpExecArray): boolean;
  /** Whether such a line, by itself, shows that the log holds this format. */
  proves?: boolean | ((match: RegExpExecArray) => boolean);
  /** Whether the next line, which no rule knows, is the wrapped rest of this one. */
  continues?(match: RegExpExecArray, next: string): boolean;
  take(match: RegExpExecArray): void;
}

export interface ReaderContext {
  /** The log's own path. */
  file: string;
  symbols: SymbolFiles;
  emit: (event: LoggedEvent) => void;
  /** Says what the log lacks, in a sentence. One that is said twice is kept once. */
  lacks: (sentence: string) => void;
}

export interface LogReader {
  /** The first that fits takes the line. */
  rules: readonly LineRule[];
  /** Emits what it has gathered. Called when a line of another format comes, and at the end. */
  flush?(): void;
  end?(): void;
}

export interface LogFormat {
  /** For the list of what is understood. */
  description: string;
  /** Its addresses mean nothing without symbol files, so those beside the log serve if none are given. */
  needsSymbols?: boolean;
  /** A log is read more than once, each time by a new reader. */
  open(context: ReaderContext): LogReader;
}

/** The first rule that takes the line. */
export function matchLine(
  text: string,
  rules: readonly LineRule[],
): { rule: LineRule; match: RegExpExecArray } | undefined {
  for (const rule of rules) {
    const match = rule.pattern.exec(text);
    if (match && rule.accepts?.(match) !== false) return { rule, match };
  }
  return undefined;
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
