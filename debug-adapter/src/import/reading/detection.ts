/** A first reading of a log, which finds what formats it holds and whether a terminal has wrapped it. */
import type { LineRule, LogFormat, LogReader } from './format';
import { Rulebook } from './rulebook';
import { withoutPrefix, withoutQuote } from './prefixes';
import { endsBefore } from './wrapping';

export interface Detection {
  formats: LogFormat[];
  /** A line of this length was cut, perhaps inside a word. */
  wrapWidth?: number;
  /** The log is binary, or UTF-16 that was not decoded as such. */
  hasNul: boolean;
}

const narrowestTerminal = 40;
const usualTerminals = [80, 100, 120, 132];

/** Wrapping shows in that the longest lines of a crash are equally long, and that stray text follows them. */
class WidestLines {
  width = 0;
  /** Two cut lines are proof enough. Equal ones count once, since a crash may repeat. */
  private readonly cut = new Set<string>();

  get areCut(): boolean {
    return this.width >= narrowestTerminal && this.cut.size >= (usualTerminals.includes(this.width) ? 1 : 2);
  }

  add(length: number, text: string, isFollowedByStray: boolean): void {
    if (length > this.width) this.cut.clear();
    this.width = Math.max(this.width, length);
    if (length === this.width && isFollowedByStray && this.cut.size < 2) this.cut.add(text);
  }
}

interface Candidate {
  format: LogFormat;
  rules: LineRule[];
  isProved: boolean;
  widest: WidestLines;
}

/** The candidate that knows the line. It is proved, if the line shows that much. */
function examine(text: string, rulebook: Rulebook<Candidate>): Candidate | undefined {
  const claim = rulebook.claim(text);
  if (!claim) return undefined;
  const { owner, rule, match } = claim;
  owner.isProved ||= typeof rule.proves !== 'function' || rule.proves(match);
  return owner;
}

/** `stump` is a last line that may be what is left of a frame. It must not outvote the frames before it. */
export function detectFormats(
  lines: Iterable<string>,
  readers: ReadonlyMap<LogFormat, LogReader>,
  stump?: string,
): Detection {
  const candidates = [...readers].map(([format, { rules }]): Candidate => {
    return { format, rules: rules.filter(({ proves }) => proves), isProved: false, widest: new WidestLines() };
  });
  const rulebook = new Rulebook(candidates);
  let hasNul = false;
  let previous: { candidate: Candidate; length: number; text: string } | undefined;
  /** The line before, if it is just as long as a terminal is wide. */
  let piece: { length: number; text: string } | undefined;
  for (const quoted of lines) {
    const line = withoutQuote(quoted);
    const text = withoutPrefix(line);
    if (quoted === stump && previous?.candidate.isProved && previous.text.trim()[0] === text.trim()[0]) continue;
    const candidate = examine(text.trim(), rulebook);
    if (previous) {
      // What follows a cut has neither a prefix nor an indent.
      const isRest = !candidate && text === line && /^ ?\S/.test(line) && !endsBefore(previous.text, line);
      previous.candidate.widest.add(previous.length, previous.text, isRest);
    }
    if (piece && !candidate && !endsBefore(piece.text, line))
      examine(piece.text + line, rulebook)?.widest.add(piece.length, piece.text, true);
    piece = usualTerminals.includes(line.length) ? { length: line.length, text } : undefined;
    previous = candidate && { candidate, length: line.length, text };
    hasNul ||= line.includes('\0');
  }
  previous?.candidate.widest.add(previous.length, previous.text, false);

  const proved = candidates.filter(({ isProved }) => isProved);
  const width = Math.max(...proved.map(({ widest }) => widest.width));
  const isWrapped = proved.some(({ widest }) => widest.width === width && widest.areCut);
  return { formats: proved.map(({ format }) => format), wrapWidth: isWrapped ? width : undefined, hasNul };
}
