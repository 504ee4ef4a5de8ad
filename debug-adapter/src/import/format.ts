import type { TraceWriter } from '../trace/writer';
import type { SourceFinder } from './sources';

export interface ImportOptions {
  /** Files that name the log's addresses: linker maps, ELF files and ROM symbol files. */
  symbols?: readonly string[];
  /** Of a log that has no byte order mark. */
  encoding?: string;
  sources?: SourceFinder;
}

export interface TextLog {
  /** What to call it in a message. */
  name: string;
  /** Starts from the top each time, and never holds the whole log. */
  lines(): Iterable<string>;
}

export interface LogFormat {
  /** For the list of what is understood. */
  description: string;
  /** Whether this one line, wherever it stands, shows that the log is of this format. */
  recognises(line: string): boolean;
  /** Does whatever may be refused or must be waited for, and gives the function that then writes the trace. */
  read(log: TextLog, options: ImportOptions): Promise<(writer: TraceWriter) => void>;
}
