/** Joins the lines that a terminal cut at its edge. */
import { longestLine } from '../../host/text-file';
import { obituaryIn } from './fault-words';
import { withoutQuote } from './prefixes';

/** Enough of a line's end to hold an extension and a line number. */
const endLength = 24;

/** Whether `next` is plainly a line of its own, though `line` is just as long as the terminal is wide. */
export function endsBefore(line: string, next: string): boolean {
  if (/^(?:\((?:gdb|lldb)\)|```|#\d{1,4} {1,2}\w)/.test(next)) return true;
  // A shell tells of the program's end on a line of its own.
  if (obituaryIn(next)) return true;
  // Lines that begin alike have a prefix, which the rest of a line lacks.
  if (/^\S{6}/.test(next) && line.startsWith(next.slice(0, 6))) return true;
  const end = line.slice(-endLength);
  if (/(?::\d+|0x[\da-f]+)[)\]]$/.test(end) && /^[a-z=]/i.test(next)) return true;
  const number = /(?:\.[a-z+]{1,4}:|\.so(?:\.\d+)*\.)(\d+)$/i.exec(end)?.[1];
  if (number === undefined) return /(?:\)|\.so|\.dll)$/.test(end) && /^[A-Z][a-z]+ [a-z(]/.test(next);
  // A number does not run on into a word. gdb lists a frame's line of source under that line's number.
  const listed = /^(\d+)(?:\t| (?!\(\S+\+0x|\[opt|in \w+$))/.exec(next)?.[1];
  return /^\d*[a-z]/i.test(next) || listed === number;
}

/** A line may also just happen to end at the edge, and then the next is a new one. */
export function* uncut(lines: Iterable<string>, width: number, isNew: (line: string) => boolean): Generator<string> {
  let held: string | undefined;
  for (const quoted of lines) {
    const line = withoutQuote(quoted);
    if (held !== undefined && (held.length > longestLine || endsBefore(held, line) || isNew(line))) {
      yield held;
      held = undefined;
    }
    const joined = (held ?? '') + line;
    held = line.length === width ? joined : undefined;
    if (held === undefined) yield joined;
  }
  if (held !== undefined) yield held;
}
