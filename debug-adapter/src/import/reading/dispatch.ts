/** Hands each line of a log to the reader that knows it, without its prefix, and whole if it was wrapped. */
import type { LogReader } from './format';
import { Rulebook, type Claim } from './rulebook';
import { pagerPrompt, withoutPrefix } from './prefixes';
import { longestLine } from '../../host/text-file';
import type { Crash } from './crash';
import type { FrameList } from './frame-list';
import { uncut } from './wrapping';

/** A line that was cut short must not swallow all the output after it. */
const mostWraps = 40;

interface Takers {
  readers: readonly LogReader[];
  /** It gets the lines that no reader knows, and the crash those that it does not keep. */
  list: FrameList;
  crash: Crash;
}

interface Layout {
  wrapWidth?: number;
  /** The last line, if it may be what is left of a frame. Then it can look like another printer's. */
  stump?: string;
}

/** Gives how many of the lines that a reader took were cut at the limit. */
export function dispatch(
  lines: Iterable<string>,
  { readers, list, crash }: Takers,
  { wrapWidth, stump }: Layout,
): number {
  const rulebook = new Rulebook(readers);
  let active: LogReader | undefined;
  /** A line that waits to see whether the next one continues it. */
  let waiting: Claim<LogReader> | undefined;
  let wraps = 0;
  let tooLong = 0;

  const interrupt = (): void => {
    active?.flush?.();
    crash.changeFormat();
  };
  list.onStack = interrupt;

  const settle = (): void => {
    if (!waiting) return;
    if (!waiting.rule.isListed) list.flush();
    if (waiting.owner !== active) interrupt();
    active = waiting.owner;
    crash.surroundings.enter(readers.indexOf(active), waiting.match);
    waiting.rule.take(waiting.match);
    waiting = undefined;
    wraps = 0;
  };

  const extend = (claim: Claim<LogReader>, next: string): boolean => {
    const { rule, match } = claim;
    const isOpen = next !== '' && wraps++ < mostWraps && match.input.length < longestLine;
    if (!isOpen || !rule.continues?.(match, next) || rulebook.claim(next, claim.owner)) return false;
    claim.match = rule.pattern.exec(`${match.input} ${next}`) ?? match;
    return true;
  };

  const isNew = (line: string): boolean => {
    const text = withoutPrefix(line);
    // A logger's prefix is long. A short one may be the end of "file.cpp:12:".
    return line.length - text.length > 8 || rulebook.claim(text) !== undefined;
  };

  for (const line of wrapWidth === undefined ? lines : uncut(lines, wrapWidth, isNew)) {
    const text = withoutPrefix(line).trim();
    const isPause = waiting && (text === '' ? /[(,]$/.test(waiting.match.input.slice(-1)) : pagerPrompt.test(text));
    if (waiting && (isPause || extend(waiting, text))) continue;
    settle();
    if (text === '') continue;
    waiting =
      (active && line === stump && crash.lastFrame ? rulebook.claimOf(active, text) : undefined) ??
      rulebook.claim(text, active);
    if (!waiting && crash.surroundings.isBreak(text)) {
      list.flush();
      interrupt();
    }
    if (!waiting && !active?.overhear?.(text) && !list.offer(text, line === stump)) crash.overhear(text);
    if (waiting && !waiting.rule.ignoresRest && line.length >= longestLine) tooLong++;
    if (!waiting?.rule.continues) settle();
  }
  settle();
  list.flush();
  active?.flush?.();
  for (const reader of readers) reader.end?.();
  crash.flush();
  return tooLong;
}
