/** Gathers the lines of a stack that a program lists in a way of its own, and judges from all of them whether it is one. */
import { roleOf } from '../../trace/runtime-functions';
import { missingFrames, missingTop, type Crash } from './crash';
import type { ListedFrame, LoggedFrame, Output } from './events';
import { hex } from './format';
import { isCompiled, listedFrameFrom } from './frame-parts';
import { isCapture, isHandler, isOfCLibrary } from './handlers';
import { isBreak } from './mentions';
import { isEntryPoint, isOutermost } from './names';
import { addFrame } from './stack-limit';
import { threadHeading } from './surroundings';

const doubt =
  'Landingpad does not know what printed a stack. It took the lines that look like frames, and may have missed or misread some.';

const unsureOrder =
  'A list of frames does not show which end is the innermost. Landingpad kept its order, so it may be upside down.';

export const mixedStacks =
  'Several threads or processes printed their stacks at once. Frames that cannot be told apart are left out.';

const heading = /(back|stack|call) ?(trace|dump|walk)|call ?stack|traceback|\b(stack|trace|frames):/i;
/** A dump of the stack's memory has a heading too, but not one of these. */
const plainHeading = /(back|stack|call)[ _]?trace|call ?stack/i;
const linesOfHeading = 3;
/** Prose and tables have a line or two that would pass for a frame. */
const shortestRun = 3;

/**
 * Which lists count. Beside the stacks of a known format, a list must be `announced` by a heading or a count. A log that
 * is too large to try each line of has only those that are `headed`.
 */
export type Scrutiny = 'any' | 'announced' | 'headed';

/** Every line that can begin a list has one of these. */
const clueOfFrame =
  /0x|::|\?\?|\.(?:c|cc|cpp|cxx|h|hpp|mm?|so|dll|exe|dylib)\b|^\W{0,2}\d{1,4}\W{1,4}[a-z_<]|\b[\da-f]{8,16}\b|\w\(\)|\w!\w|# ?\d{1,3}:? {1,4}\w|\):\d|\w at \S+:\d/i;
const startOfCount = /(?:^|[\s#[(])0{0,2}[01][\]):.#]{0,2}\s/;

interface Entry extends ListedFrame {
  text: string;
}

const isSure = ({ evidence }: Entry): boolean => evidence === 'certain' || evidence === 'strong';

const withAddress = ({ frame, address }: Entry): LoggedFrame => Object.assign(frame, { address });

const isHeaded = (headings: readonly string[]): boolean =>
  headings.some((line) => heading.test(line) || threadHeading.test(line));

/** The innermost end shows in a count, a heading, a known printer's line, or a function that always lies at one end. */
function showsOrder(entries: readonly Entry[], headings: readonly string[]): boolean {
  if (entries.length < 2 || entries[0]?.number !== entries.at(-1)?.number) return true;
  if (headings.some((line) => /most recent call/i.test(line))) return true;
  return entries.some((entry) => entry.evidence === 'certain' || isEntryPoint(entry.frame) || roleOf(entry.frame));
}

/** A frame that cannot be read must not split its stack into two crashes. */
function isDamagedNeighbour(text: string, last: Entry): boolean {
  const [module] = text.split(/[\s(!]/, 1);
  return last.number === undefined && isSure(last) && module === last.frame.module && /0x[\da-f]/i.test(text);
}

function isThreadsStart(entries: readonly Entry[]): boolean {
  const isUnnamedLibrary = ({ frame }: Entry): boolean => frame.function === undefined && isOfCLibrary(frame);
  return entries.slice(-2).every(isUnnamedLibrary) && entries.some(({ frame }) => !isOfCLibrary(frame));
}

/** The stack of a script, as Python and Java print theirs, has no addresses and no files of a compiled language. */
const isNative = ({ frame, text }: Entry): boolean =>
  (frame.module ?? frame.offset) !== undefined ||
  frame.file === undefined ||
  /0x|::/.test(text) ||
  isCompiled(frame.file);

/** A dump of the stack's memory has small numbers among its words, where no code lies. */
const isData = ({ frame }: Entry): boolean =>
  (frame.function ?? frame.module) === undefined && (frame.offset ?? Infinity) < 0x1000;

function isStack(entries: readonly Entry[], headings: readonly string[], scrutiny: Scrutiny): boolean {
  if (entries.some(({ evidence }) => evidence === 'certain')) return true;
  // Digits alone may as well be decimal.
  if (entries.every(({ text }) => /^\d+,?$/.test(text)) || !entries.some(isNative)) return false;
  const sure = entries.filter(isSure).length;
  const [first, second] = entries;
  const isCounted = first?.number !== undefined && first.number < 2 && second?.number === first.number + 1;
  const isPlainlyHeaded = headings.some((line) => plainHeading.test(line) && !isBreak(line.replace(/^#+ /, '')));
  const isMarked = isCounted && entries.every(({ lead }) => lead.includes('#')) && entries.length >= shortestRun;
  if (isMarked && entries.every(({ address }) => address)) return true;
  if (scrutiny !== 'any') return sure >= Math.max(entries.length / 2, 2) && (isCounted || isPlainlyHeaded);
  if (sure === 0 && !isPlainlyHeaded && entries.slice(0, -1).some(isData)) return false;
  if (isHeaded(headings)) return entries.length > 1 || (sure > 0 && (first?.number !== undefined || isPlainlyHeaded));
  if (isMarked) return entries.some((entry) => isSure(entry) || entry.frame.offset !== undefined);
  return sure >= (isCounted ? 2 : shortestRun);
}

/** A copy may end before the address of its last frame, and what is there may then be a module as well as a name. */
function withoutStump(entries: Entry[]): Entry[] {
  const hasAddress = ({ text }: Entry): boolean => /0x[\da-f]{5}/i.test(text);
  const [others, last] = [entries.slice(0, -1), entries.at(-1)];
  const isStump =
    last?.evidence === 'weak' && last.frame.function !== undefined && !hasAddress(last) && !isEntryPoint(last.frame);
  return isStump && others.length > 1 && others.every(hasAddress) ? others : entries;
}

/** A module with no extension looks like a function, unless another frame has shown what it is. */
function withModulesKnown(entries: readonly Entry[]): Entry[] {
  const modules = new Set(entries.map(({ frame }) => frame.module));
  // Where a name always has its module before it, a word alone is a module.
  const isTied = entries.filter(({ text }) => /\w!\w/.test(text)).length > 1;
  return entries.map((entry) => {
    const { function: name, module } = entry.frame;
    const isModule =
      name !== undefined && module === undefined && (modules.has(name) || (isTied && /^\w+$/.test(name)));
    const [, offset] = (isModule && /\w\+((?:0x)?[\da-f]{1,16})\b/i.exec(entry.text)) || [];
    return offset === undefined ? entry : { ...entry, frame: { module: name, offset: hex(offset) } };
  });
}

/** Where two writers kept step, each number comes twice. Its frame is known only if both wrote the same. */
function withoutTwins(entries: readonly Entry[]): Entry[] {
  const key = ({ frame }: Entry): string => JSON.stringify(frame);
  const twinsOf = (entry: Entry): Entry[] => entries.filter(({ number }) => number === entry.number);
  const firstDoubt = entries.findIndex((entry) => twinsOf(entry).some((twin) => key(twin) !== key(entry)));
  return entries.slice(0, firstDoubt < 0 ? undefined : firstDoubt).filter((entry) => twinsOf(entry)[0] === entry);
}

/** A process has each module at one address. */
function isOfOneProcess(entries: readonly Entry[]): boolean {
  const placed = entries.filter(({ loadAddress }) => loadAddress !== undefined);
  const addresses = new Map(placed.map(({ frame, loadAddress }) => [frame.module, loadAddress]));
  return placed.every(({ frame, loadAddress }) => addresses.get(frame.module) === loadAddress);
}

export class FrameList {
  /** Called before the list gives the crash a stack. */
  onStack: (() => void) | undefined;
  /** How many lines have come since one that may head a list. */
  private sinceHeading = Infinity;
  private entries: Entry[] = [];
  /** The lines since the last frame. The crash hears them when it is clear that they come after the stack. */
  private strays: string[] = [];
  private headings: string[] = [];
  /** The number that would have come next in the list before, if this one broke into it. */
  private interrupted: number | undefined;
  private isMixed = false;
  private threads = 0;
  private counter: Entry | undefined;

  constructor(
    private readonly output: Output,
    private readonly crash: Crash,
    private readonly scrutiny: Scrutiny,
  ) {}

  /** Takes a line that is certainly a frame. Those just before it may then be frames too. */
  addCertain(listed: ListedFrame, text: string): void {
    if (this.entries.length === 0) {
      const lines = this.crash.surroundings.latest();
      const earlier: Entry[] = [];
      for (let line = lines.pop(); line !== undefined; line = lines.pop()) {
        const entry = listedFrameFrom(line);
        if (!entry || !this.isNeighbour({ ...entry, text: line }, earlier[0] ?? { ...listed, text })) break;
        earlier.unshift({ ...entry, text: line });
      }
      for (const entry of earlier) this.add(entry);
    }
    this.add({ ...listed, text });
  }

  /** Takes a line that may be a frame, or may belong to the one before. Gives whether the list has kept it. */
  offer(text: string, isStump: boolean): boolean {
    const last = this.entries.at(-1);
    if (!last && !isStump && this.continuesKnownStack(text)) return true;
    // What is left of a line is too little to begin a stack with.
    const mayBegin = this.mayBegin(text) && !isStump;
    if (!last && !mayBegin) return false;
    const listed = listedFrameFrom(text);
    const entry = listed && { ...listed, text };
    const isHeading = (!entry && heading.test(text)) || /^thread\b|^[-=`]{3}/i.test(text);
    // A path with no line may be the start of a module's, where the frames have those.
    const isPlace =
      entry?.evidence === 'place alone' && (entry.frame.line !== undefined || last?.evidence !== 'certain');
    if (isPlace && last && last.frame.file === undefined && this.strays.length < 2) {
      Object.assign(last.frame, { file: entry.frame.file, line: entry.frame.line });
      if (last.evidence === 'weak') last.evidence = 'strong';
    } else if (entry && last && this.isNeighbour(entry, last)) this.add(entry);
    else if (entry && mayBegin && entry.evidence !== 'garbled' && (isSure(entry) || !this.isTolerant())) {
      this.flush();
      this.add(entry);
    } else if (last && isDamagedNeighbour(text, last))
      this.add({ frame: {}, lead: last.lead, evidence: 'garbled', text });
    else if (last && this.isTolerant() && !isHeading) this.strays.push(text);
    else {
      this.flush();
      return false;
    }
    return true;
  }

  flush(): void {
    if (this.entries.length === 0) return;
    const { entries, strays, headings, crash } = this;
    [this.entries, this.strays, this.headings] = [[], [], []];
    [this.interrupted, this.isMixed] = [undefined, false];
    // A handler may print the frame of the program counter by itself, and then again in the stack.
    const isCounter = entries.length === 1 && /\b(?:[ER]IP|PC):$/.test(headings.at(-1) ?? '');
    if (isCounter) this.counter = entries[0];
    if (!isCounter && isStack(entries, headings, this.scrutiny))
      this.tell(withoutStump(withModulesKnown(entries)), headings);
    else for (const { text } of entries) crash.overhear(text);
    for (const text of strays) crash.overhear(text);
  }

  private mayBegin(text: string): boolean {
    const { scrutiny } = this;
    if (scrutiny === 'any') return clueOfFrame.test(text);
    const isExpected = this.sinceHeading++ < linesOfHeading || (scrutiny === 'announced' && startOfCount.test(text));
    if ((scrutiny === 'announced' || text.endsWith(':')) && plainHeading.test(text)) this.sinceHeading = 0;
    return isExpected && clueOfFrame.test(text);
  }

  /** A known printer's list may have a line in another shape, which its number shows to be the next frame. */
  private continuesKnownStack(text: string): boolean {
    const { crash } = this;
    if (crash.surroundings.distance > 0 || !crash.nextNumber || !/^\W{1,2}\d/.test(text)) return false;
    const listed = listedFrameFrom(text);
    if (listed?.number !== crash.nextNumber || listed.evidence !== 'strong') return false;
    crash.add(listed.number, listed.frame);
    return true;
  }

  /** Other output may come between two frames only if there is little doubt that they are of one stack. */
  private isTolerant(): boolean {
    const { entries, strays } = this;
    const last = entries.at(-1);
    if (last?.evidence === 'certain' && isOutermost(last.frame)) return false;
    if (last?.number !== undefined || last?.evidence === 'certain') return strays.length < 2 && entries.some(isSure);
    const isOpen = !entries.some(({ frame }) => isEntryPoint(frame)) && !strays.some((line) => line.endsWith(':'));
    const isAnnounced = this.headings.some((line) => plainHeading.test(line) && line.endsWith(':'));
    return strays.length < 2 && (isAnnounced || entries.filter(isSure).length > 1) && isOpen;
  }

  private isNeighbour(entry: Entry, other: Entry): boolean {
    const isInStep = Math.abs((entry.number ?? NaN) - (other.number ?? NaN)) === 1;
    const isUnnumbered = (entry.number ?? other.number) === undefined;
    if (entry.evidence === 'garbled') return isInStep || (isUnnumbered && isSure(other) && entry.lead === other.lead);
    if (other.evidence === 'certain' && entry.number === undefined)
      return isUnnumbered && (isSure(entry) || /\[0x\w+\]$/.test(entry.text));
    return entry.lead === other.lead || (isSure(entry) && (isInStep || (isUnnumbered && isSure(other))));
  }

  private add(entry: Entry): void {
    const [first, last] = [this.entries[0], this.entries.at(-1)];
    const step = (entry.number ?? NaN) - (last?.number ?? NaN);
    const direction = (last?.number ?? NaN) - (first?.number ?? NaN);
    // The C library starts each thread, and may have no name for the function that does so.
    const isAtBottom = last && (isOutermost(last.frame) || (this.strays.length > 0 && isThreadsStart(this.entries)));
    const hasEnded = isAtBottom && last !== first && !(direction < 0) && !(step === 1);
    if (last && (hasEnded || step * direction < 0)) {
      this.flush();
      this.interrupted = hasEnded ? undefined : (last.number ?? NaN) + 1;
    } else if (step > 1 && entry.number === this.interrupted) {
      this.output.lacks(mixedStacks);
      this.isMixed = true;
    }
    if (this.entries.length === 0) this.headings = this.crash.surroundings.latest(linesOfHeading);
    else if (/inlined by/.test(entry.text) && last) last.frame.inlined = true;
    if (!this.isMixed) addFrame(this.entries, entry, this.output);
    this.strays = [];
  }

  /** The entries from the innermost, as far as they can be trusted. */
  private ordered(entries: Entry[], headings: readonly string[]): Entry[] {
    if (!isOfOneProcess(entries)) {
      this.output.lacks(mixedStacks);
      return entries.slice(0, 1);
    }
    const [first, second] = entries;
    const direction = (entries.at(-1)?.number ?? NaN) - (first?.number ?? NaN);
    const beginsOutside = first && isEntryPoint(first.frame);
    const endsOutside = entries.slice(1).some(({ frame }) => isOutermost(frame)) && first?.frame.function === 'main';
    const isBackward = headings.some((line) => /most recent call last/i.test(line));
    // A list may count down to the program's start, and then begins with the code that printed it.
    const isTopFirst = first !== undefined && isCapture(first.frame);
    if (
      (direction < 0 && !isTopFirst) ||
      isBackward ||
      (beginsOutside && !endsOutside && !(direction > 0) && first.evidence !== 'certain')
    )
      return entries.reverse();
    if (!(direction > 0) || first?.number !== second?.number || first?.frame.inlined) return entries;
    this.output.lacks(mixedStacks);
    return withoutTwins(entries);
  }

  private tell(listed: Entry[], headings: readonly string[]): void {
    const { crash, output } = this;
    this.onStack?.();
    const entries = this.ordered(listed, headings);
    const counters = crash.surroundings.counters();
    const thread = headings.findLast((line) => threadHeading.test(line));
    const isKnown = entries.every(({ evidence }) => evidence === 'certain');
    if (thread !== undefined && !isKnown) {
      crash.head(--this.threads);
      if (/crash/i.test(thread)) crash.blame(this.threads);
    }
    crash.beginPrinted();
    const site = this.counter ?? entries.find(({ address }) => address !== undefined && counters.has(address));
    if (site) crash.stopAt(withAddress(site));
    this.counter = undefined;
    for (const [depth, entry] of entries.entries()) crash.add(depth, withAddress(entry));
    crash.closeStack();
    const numbers = [...new Set(entries.flatMap(({ number }) => number ?? []))].sort((a, b) => a - b);
    // Some printers count from 1. A number that never changes is a test's or a process's.
    const [lowest = 0] = numbers;
    // Whatever lies above a handler is its own, and is no loss.
    const start = isHandler(entries[0]?.frame ?? {}) ? lowest : 0;
    const hasGap = numbers.some((number, at) => number > (numbers[at - 1] ?? start) + 1);
    if (hasGap && numbers.length > 1)
      output.lacks(lowest > start + 1 && entries[0]?.number === lowest ? missingTop : missingFrames);
    if (!isKnown) output.lacks(doubt);
    if (!showsOrder(entries, headings)) output.lacks(unsureOrder);
  }
}
