/**
 * The crash that is being read. Formats share it, because one crash often has several printers: the C++ library gives
 * the last words, a shell or a debugger the signal, and something else again the stacks.
 */
import type { Frame } from '../../trace/model';
import { failedCheckType, isVague, type Cause } from './causes';
import type { LoggedFrame, LoggedThread, Output } from './events';
import { MessageSequel } from './message-sequel';
import { isOutermost, tidyName } from './names';
import { Report } from './report';
import { addFrame } from './stack-limit';
import { isSameFrame, isSameStack, type ThreadNumber } from './stacks';
import type { Surroundings } from './surroundings';

/** A program prints its stack at once. One that comes so many lines after a cause is about something else. */
const farthestStack = 200;
const mostRivals = 64;
const shortestPiece = 3;

export const missingFrames = 'Some frames of a stack are missing from the log.';
export const missingTop =
  'The innermost frames of a stack are missing from the log, so its first frame is only a caller.';
const annotated = 'The count of a stack goes on after other text. The frames on either side may be of two stacks.';
const stackBreak = /(back|stack) ?trace|call ?stack|^thread\b|^[-=`]{3}/i;

const isAbort = (cause: Cause | undefined): boolean => cause?.cause === 'abort';

interface OpenStack {
  thread: ThreadNumber;
  /** Of a related stack. */
  label?: string;
  frames: Frame[];
  lastNumber: number;
  isNumbered: boolean;
  /** Another format has taken a line since the last frame, so only the very next number continues the stack. */
  isInterrupted?: boolean;
  /** A person's sentence has come since the last frame. */
  isAnnotated?: boolean;
}

export class Crash {
  private report = new Report();
  private isHandlerSkipped = false;
  private open: OpenStack | undefined;
  private headed: ThreadNumber;
  private selected: ThreadNumber;
  private label: string | undefined;
  /** The latest frames that came out of order, with their numbers. */
  private strays: [number, Frame][] = [];

  constructor(
    private readonly output: Output,
    readonly surroundings: Surroundings,
  ) {}

  get cause(): Cause | undefined {
    return this.report.cause;
  }

  set cause(cause: Cause | undefined) {
    const { report } = this;
    if (!report.cause || report.origin?.voice !== 'log') report.origin = this.surroundings.origin;
    report.cause = cause;
  }

  /** What is known of the crash besides its cause and its open stack. */
  get state(): Pick<
    Report,
    'retold' | 'awaitsAbort' | 'isDisputed' | 'isInspected' | 'isSelfPrinted' | 'site' | 'isAtBreakpoint'
  > {
    return this.report;
  }

  get hasStack(): boolean {
    return (this.open !== undefined && this.open.label === undefined) || this.report.stacks.byThread.size > 0;
  }

  /** Whether a person's words have come since the latest stack began. */
  get isParted(): boolean {
    return this.hasStack && this.report.passage !== this.surroundings.passage;
  }

  get lastFrame(): Frame | undefined {
    return this.open?.frames.at(-1);
  }

  /** The number that the next frame of the open stack would have. */
  get nextNumber(): number | undefined {
    return this.open && this.open.lastNumber + 1;
  }

  get stopped(): ThreadNumber {
    return this.report.stacks.stopped;
  }

  /** Whether the stack that has no heading passes through this function. */
  holds(name: string): boolean {
    this.closeStack();
    return this.report.stacks.byThread.get(undefined)?.some((frame) => frame.function === name) ?? false;
  }

  /** Begins a crash, unless this is the abort that last words led to. `advice` says how to get its stack. */
  tell(cause: Cause, advice?: string): void {
    if (this.report.awaitsAbort && isAbort(cause) && !this.hasStack) this.report.sequel?.close();
    else {
      this.flush();
      this.cause = cause;
    }
    Object.assign(this.report, { awaitsAbort: false, advice });
    this.surroundings.forget();
  }

  /** Takes a better account of the crash that is being read. */
  revise(cause: Cause, advice: string): void {
    [this.cause, this.report.advice] = [cause, advice];
  }

  /** Takes a program's last words, which a report may also quote after the signal. */
  quote(words: Cause): void {
    const { cause, awaitsAbort, origin, rivals } = this.report;
    const isRival = cause && awaitsAbort && !this.hasStack && origin?.voice === 'log';
    const isQuoted = isAbort(cause) && cause?.message === undefined && origin?.passage === this.surroundings.passage;
    if (!isQuoted || this.hasStack) this.flush();
    this.cause = words;
    Object.assign(this.report, { awaitsAbort: true, rivals: isRival ? [...rivals.slice(-mostRivals), cause] : [] });
    this.surroundings.forget();
  }

  /** Takes the first line of the exception's message. */
  quoteMessage(firstLine: string, prefix: string): void {
    if (!this.cause || this.report.sequel) return;
    this.cause.message ??= firstLine;
    this.report.sequel = new MessageSequel(prefix);
  }

  /** Takes a line that no format knows. */
  overhear(text: string): void {
    const { surroundings, report } = this;
    surroundings.hear(text);
    report.sequel?.hear(text);
    if (this.open && !text.startsWith('```') && surroundings.isBreak(text)) this.open.isAnnotated = true;
    if (!report.cause && this.hasStack) {
      const [signal, { named }] = [surroundings.signalAfter(text), report];
      if (signal && named?.cause.type === failedCheckType) signal.cause.message = named.cause.message;
      if (signal && (named?.origin.voice !== 'log' || named.cause.type === failedCheckType)) report.named = signal;
      report.namedAfter ??= surroundings.announcedAfter(text);
    }
    if (this.open?.isNumbered === false && (surroundings.distance > 2 || stackBreak.test(text))) this.closeStack();
  }

  /** Takes the frame in which the program stopped. It stands in for the stack, if none comes. No frame takes it back. */
  stopAt(frame: Frame | undefined): void {
    this.report.site = frame && (this.report.site ?? frame);
  }

  describe(number: ThreadNumber, thread: LoggedThread): void {
    this.report.stacks.describe(number, thread);
  }

  /** The cause is about this thread. */
  blame(number: number, thread: LoggedThread = {}): void {
    const { headed, report } = this;
    // Another excerpt that names a thread as the one that crashed begins another crash.
    if (this.isParted) {
      this.flush();
      this.headed = headed;
      this.describe(number, report.stacks.threads.get(number) ?? {});
    }
    this.report.stacks.stopped = number;
    this.describe(number, thread);
  }

  /** The printer marks the thread that the cause is about, and has not marked this one. */
  acquit(number: number): void {
    this.report.stacks.onlookers.add(number);
  }

  /** The stack that came with no heading was that of this thread. */
  claimUnheaded(number: number): void {
    this.closeStack();
    this.describe(number, {});
    this.report.stacks.claimUnheaded(number);
  }

  /** The next stack is that of this thread. */
  head(number: number, thread: LoggedThread = {}): void {
    this.closeStack();
    this.describe(number, thread);
    this.headed = number;
    this.label = undefined;
  }

  /** Stacks with no heading are of this thread from now on. */
  select(number: number, thread: LoggedThread): void {
    this.head(number, thread);
    this.selected = number;
  }

  /** The next stack is no thread's present one, but tells more of the cause. */
  relate(label: string): void {
    this.closeStack();
    this.label = label;
  }

  /** Frame 0 begins a stack. One out of order was mostly printed by itself, on a move up or down, and is then left out. */
  add(number: number, frame: LoggedFrame): void {
    if (number === 0 || (this.open?.isInterrupted && number !== this.nextNumber)) this.closeStack();
    const isUnheaded = !this.open && number > 0 && this.hasStack && (this.headed ?? this.label) === undefined;
    if (isUnheaded || this.continuesStrays(number) || number <= (this.open?.lastNumber ?? -1)) {
      this.addStray(number, frame);
      return;
    }
    if (this.strays.length > 0) this.strays = [];
    const open = this.open ?? this.openStack(true);
    // A program that prints its own stack often leaves out the frame that prints.
    const isSkipped = this.isHandlerSkipped || (this.report.isSelfPrinted && number === 1);
    if (number > open.lastNumber + 1 && !isSkipped) this.output.lacks(open.lastNumber < 0 ? missingTop : missingFrames);
    const isPlain = (open.thread ?? open.label) === undefined;
    if (isPlain && open.lastNumber < 0) {
      this.report.stacks.isPlainHeadless = number > 0 && !isSkipped;
      if (this.report.stacks.isPlainHeadless) this.report.unplaced.add(open.frames);
    }
    this.isHandlerSkipped = false;
    this.append(open, frame, number);
  }

  /** The printer has left out the frames of the crash handler, so the next stack need not begin with frame 0. */
  skipHandler(): void {
    this.isHandlerSkipped = this.report.lacksHandler = true;
  }

  /** Adds a frame that has no number to the open stack, or else begins one. */
  push(frame: Frame): void {
    // People name a report after a frame, which is no stack of its own.
    if (this.surroundings.isInTitle) return;
    if (!this.open || this.open.isInterrupted) this.beginSingle();
    this.append(this.open ?? this.openStack(false), frame);
    if (isOutermost(frame)) this.closeStack();
  }

  /** Whether a frame with this number is the first of a stack that a program prints for itself. */
  begins(number: number): boolean {
    return number === 0 || (number === 1 && this.nextNumber !== 1);
  }

  /** Begins a stack that the program prints for itself. */
  beginPrinted(): void {
    this.beginSingle();
    this.report.isSelfPrinted = true;
  }

  /** Begins a stack of a printer that, unlike a person at a debugger, gives one for each crash. */
  beginSingle(): void {
    this.closeStack();
    this.report.namedAfter = undefined;
    if ((this.headed ?? this.label) !== undefined) return;
    if (this.hasStack || this.surroundings.distance > farthestStack) this.flush();
  }

  /** Another format, or another excerpt, has the next line. A frame that lacks some of its parts may look like another printer's. */
  changeFormat(): void {
    if (this.open?.isNumbered) this.open.isInterrupted = true;
    else this.closeStack();
    if (this.report.sequel) this.report.sequel.isInterrupted = true;
  }

  closeStack(): void {
    if (!this.open) return;
    const { thread, label, frames } = this.open;
    this.open = undefined;
    if (label !== undefined) {
      this.report.stacks.relate(label, frames);
      return;
    }
    const earlier = this.report.stacks.byThread.get(thread);
    if (earlier && !isSameStack(earlier, frames)) {
      const [known, cause] = [this.report.stacks.threads.get(thread), this.report.retold];
      this.flush();
      this.cause = cause;
      if (known) this.describe(thread, known);
    }
    this.report.stacks.keep(thread, frames);
  }

  flush(): void {
    this.closeStack();
    const { report } = this;
    if (report.cause && isVague(report.cause)) report.named ??= this.surroundings.causeInTitle();
    for (const event of report.events()) this.output.emit(event);
    [this.report, this.strays] = [new Report(), []];
    this.headed = this.selected = this.label = undefined;
  }

  /** New frames that count on, with no line between them, are a piece of another stack. */
  private addStray(number: number, frame: Frame): void {
    if (!this.continuesStrays(number)) this.strays = [];
    const isKnown = this.open?.frames.some((other) => isSameFrame(other, frame)) ?? this.report.stacks.holds(frame);
    if (isKnown && this.strays.length === 0) return;
    this.surroundings.forget();
    if (this.strays.push([number, frame]) < shortestPiece) return;
    const piece = this.strays;
    this.flush();
    for (const stray of piece) this.add(...stray);
  }

  private continuesStrays(number: number): boolean {
    return this.surroundings.distance === 0 && this.strays.at(-1)?.[0] === number - 1;
  }

  private openStack(isNumbered: boolean): OpenStack {
    const { report, surroundings } = this;
    const { cause, origin } = report;
    const isApart = origin !== undefined && (origin.voice === 'title' || origin.passage !== surroundings.passage);
    if (!this.hasStack && (!cause || isVague(cause) || isApart)) report.named = surroundings.causeBefore();
    report.passage = surroundings.passage;
    report.namedAfter = undefined;
    report.sequel?.abandon();
    this.open = { thread: this.headed ?? this.selected, label: this.label, frames: [], lastNumber: -1, isNumbered };
    if (isApart) report.apart.add(this.open.frames);
    if (surroundings.headsAnyThread()) report.unplaced.add(this.open.frames);
    this.headed = this.label = undefined;
    return this.open;
  }

  private append(open: OpenStack, frame: Frame, number = open.lastNumber + 1): void {
    if (open.isAnnotated) this.output.lacks(annotated);
    [open.lastNumber, open.isInterrupted] = [number, false];
    // A number cannot hold every address of 64 bits, and one that is rounded would be another address.
    if (frame.offset !== undefined && !Number.isSafeInteger(frame.offset)) frame.offset = undefined;
    frame.function &&= tidyName(frame.function, frame);
    addFrame(open.frames, frame, this.output);
    this.surroundings.forget();
  }
}
