/** The stacks of backward-cpp, which begin with the outermost frame. */
import { remember } from '../../../../common/remember';
import type { Frame } from '../../trace/model';
import { signalCause } from '../reading/causes';
import { missingTop, type Crash } from '../reading/crash';
import { hex, lineNumber, numberIn, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';
import { addFrame } from '../reading/stack-limit';
import { describedSignal } from '../reading/fault-words';

/** One machine frame. Its sources are the calls that were inlined into it, outermost first. */
interface Entry extends Frame {
  number: number;
  sources: Frame[];
  /** A bar marks each source but the last, so the copy ends before that. */
  isOpen?: boolean;
}

/**
 * With libdw, whose names have no parameters, each call that was inlined is printed with the name of the function that
 * it calls, and the innermost line with the name of the host. So the names go round by one.
 */
function framesOf({ sources, module, function: name, offset, isOpen }: Entry): Frame[] {
  if (sources.length === 0) return [{ module, function: name, offset: module === undefined ? offset : undefined }];
  const shift = sources.some((source) => source.function?.endsWith(')')) ? 0 : 1;
  const frames = sources.map((source, index): Frame => {
    const named = isOpen ? sources[index - shift] : sources.at(index - shift);
    return { ...source, module, function: named?.function, inlined: index > 0 || undefined };
  });
  return frames.reverse();
}

function tellStack(entries: Entry[], thread: number | undefined, crash: Crash): void {
  crash.beginPrinted();
  crash.skipHandler();
  crash.describe(undefined, { systemId: thread });
  // The unwinder ends with a frame at the address -1, which no code has.
  const real = entries.filter(({ offset = 0 }) => offset < 2 ** 63).sort((a, b) => a.number - b.number);
  for (const [depth, frame] of real.flatMap(framesOf).entries()) crash.add(depth, frame);
  crash.closeStack();
}

/** Threads that print at once mix their lines. Each frame goes on the stack whose last number is next to its own. */
function untangled(entries: readonly Entry[]): Entry[][] {
  const stacks: Entry[][] = [];
  const awaiting = new Map<number, Entry[][]>();
  for (const entry of entries) {
    const stack = awaiting.get(entry.number)?.shift() ?? [];
    if (stack.push(entry) === 1) stacks.push(stack);
    remember(awaiting, entry.number - 1, () => []).push(stack);
  }
  return stacks;
}

export const backwardFormat: LogFormat = {
  description: "backward-cpp's stacks",
  open(context, crash) {
    let entries: Entry[] = [];
    let thread: number | undefined;
    let isMixed = false;

    const flush = (): void => {
      if (isMixed) {
        for (const stack of untangled(entries)) tellStack(stack, undefined, crash);
        context.lacks('Several threads printed their stacks at once, so a frame may be missing or on the wrong stack.');
      } else if (entries.length > 0) tellStack(entries, thread, crash);
      // A copy that was cut short lacks the innermost frames.
      if (entries.length > 0 && entries.every(({ number }) => number > 0)) context.lacks(missingTop);
      entries = [];
      thread = undefined;
      isMixed = false;
    };

    const rules: LineRule[] = [
      {
        clue: /", (?:at|line|in) /,
        pattern:
          /(?:#(\d{1,7}) {1,6}(?:\| )?)?(Object|Source) "([^"]{0,1000})", (?:(?:at (0x[\da-f]{1,16}|0)|line (\d{1,9})), |(?<=:\d{1,9}", ))in ?/,
        proves: true,
        continues: (match, next) =>
          restOf(match) === '' ? /^[\w~]+(::|\()/.test(next) : continuesName(restOf(match), next),
        take(match) {
          const [, digits, kind, place, address, line] = match;
          if (digits !== undefined && entries.at(-1)?.number === 0 && entries.length > 1) flush();
          const [before = 0, last = 0] = entries.slice(-2).map(({ number }) => number);
          const turnsBack = digits !== undefined && entries.length > 1 && last < before && Number(digits) > last;
          isMixed ||= turnsBack || /#\d+ +Object "$/.test(match.input.slice(0, match.index));
          if (digits !== undefined) addFrame(entries, { number: Number(digits), sources: [] }, context);
          const entry = entries.at(-1);
          const name = restOf(match).replace(/ ?\[0x[\da-f]{1,16}\]$/, '') || undefined;
          if (!entry) return;
          entry.isOpen = /\| +Source/.test(match.input);
          // Some programs put the line after the file's name.
          const [file, inFile] = place?.split(/:(?=\d+$)/) ?? [];
          if (kind === 'Source')
            addFrame(entry.sources, { function: name, file, line: lineNumber(line ?? inFile) }, context);
          else Object.assign(entry, { module: place || undefined, function: name, offset: hex(address) });
        },
      },
      {
        pattern: /Stack trace \(most recent call (?:last|first)\)(?: in thread (\d{1,9}))?:/,
        take([, id]) {
          flush();
          thread = numberIn(id);
        },
      },
      {
        // This is glibc's psiginfo, as in "Segmentation fault (Address not mapped to object [(nil)])".
        pattern: /(Aborted|Segmentation fault|Bus error|Illegal instruction|Floating point exception) \((?=[A-Z])/,
        follows: true,
        take(match) {
          flush();
          const address = /^[^S].*\[(0x[\da-f]{1,16}|\(nil\))\]/.exec(restOf(match))?.[1]?.replace('(nil)', '0');
          crash.cause ??= signalCause(describedSignal(match[1]) ?? 'SIGABRT', address);
        },
      },
    ];
    return { rules, flush };
  },
};
