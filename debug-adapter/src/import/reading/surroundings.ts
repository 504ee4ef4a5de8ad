/** What the lines around a crash say of it, though no format knows them. */
import { atAddress, type Cause } from './causes';
import type { Origin, Voice } from './events';
import { addressIn, announcement, failedCheckIn, faultIn, obituaryIn } from './fault-words';
import { hex } from './format';
import { isBreak, isTitle, leadOf, voiceOf } from './mentions';

export interface NamedCause {
  cause: Cause;
  origin: Origin;
}

/** A handler may print a line for each register between the signal and the stack. */
const registers = /^(?:[a-z]\w{1,5} {0,4}[:=] {0,8}(?:0x)?[\da-f]{1,16}[,\s]{0,12}){1,8}$/i;

const counter = /(?:\b(?:[er]?ip|pc)|(?<!(?:return|base|load) ?)address)\W{1,6}(?:0x)?([\da-f]{5,16})\b/gi;

export const threadHeading = /^\W{0,4}(?:thread\b|TID \d+:)/i;

const lines = { kept: 200, ofAnnouncement: 60, before: 16, ofCheck: 8, ofHeading: 3, after: 3, ofSummary: 24 };
/** After a stack, a longer line that names a signal is somebody's prose. */
const longestSummary = 120;

/** The fault that the lines name, if they agree on one. */
function agreedFault(texts: readonly string[]): Cause | undefined {
  const [fault, ...others] = texts.flatMap((text) => faultIn(text) ?? []);
  if (!fault || others.some(({ type }) => type !== fault.type)) return undefined;
  // Several processes may have crashed at once, each at an address of its own.
  const [located = fault, ...rivals] = texts.flatMap((text) => {
    const address = addressIn(text);
    return address === undefined ? [] : atAddress(fault, address);
  });
  const isAgreed = rivals.every(({ address }) => address === located.address);
  return isAgreed ? located : { ...located, address: undefined, cause: undefined };
}

/** A program that prints its own stack mostly names the signal just before, and its shell does so just after. */
export class Surroundings {
  /** How many lines have come since the last that a format knew. */
  distance = 0;
  passage = 0;
  private before: string[] = [];
  /** The distance at which the present passage began, or 0 if that was earlier. */
  private passageStart = 0;
  private line = 0;
  private title: string | undefined;
  private known: { format: number; match: RegExpExecArray } | undefined;

  /** Only a log that was pasted has a person's words in it. */
  constructor(private readonly isPasted: boolean) {}

  /** Of the line that a format is reading. */
  get origin(): Origin | undefined {
    if (!this.known) return undefined;
    const { format, match } = this.known;
    return this.originAs(this.isPasted ? voiceOf(match, this.line === 1) : 'log', String(format), leadOf(match));
  }

  get isInTitle(): boolean {
    return this.isPasted && isTitle(this.known?.match.input ?? '');
  }

  /** Notes a line that a format knows. */
  enter(format: number, match: RegExpExecArray): void {
    this.known = { format, match };
    this.line++;
  }

  isBreak(text: string): boolean {
    return this.isPasted && isBreak(text);
  }

  /** Takes a line that no format knows. */
  hear(text: string): void {
    this.before[this.distance++ % lines.kept] = text;
    if (++this.line === 1 && isTitle(text)) this.title = text;
    if (!this.isBreak(text) && text !== this.title) return;
    this.passage++;
    this.passageStart = this.distance;
  }

  forget(): void {
    if (this.distance > 0) this.before = [];
    this.distance = this.passageStart = 0;
  }

  latest(count = lines.kept): string[] {
    const length = Math.min(count, this.distance);
    return Array.from({ length }, (_, at) => this.before[(this.distance - length + at) % lines.kept] ?? '');
  }

  /** What the latest lines say of the stack that follows them. Those of its own passage outrank the rest. */
  causeBefore(): NamedCause | undefined {
    const latest = this.latest(lines.ofAnnouncement).reverse();
    const own = latest.slice(0, this.distance - this.passageStart);
    const telling = (texts: readonly string[]): string[] =>
      texts
        .filter((text) => !registers.test(text))
        .filter((text, far) => far < lines.before || announcement.test(text));
    const fault = agreedFault(telling(own));
    const check = own.slice(0, lines.ofCheck).flatMap((text) => failedCheckIn(text) ?? [])[0];
    const cause = fault?.cause === 'abort' && check ? { ...fault, message: check.message } : (fault ?? check);
    if (cause || own.length === latest.length) return this.named(cause, 'log');
    return this.named(agreedFault(telling(latest)), 'sentence');
  }

  /** The addresses that the lines of this passage give, any of which may be that of the instruction that faulted. */
  counters(): Set<number> {
    const own = this.latest(Math.min(lines.ofAnnouncement, this.distance - this.passageStart));
    return new Set(own.flatMap((text) => [...text.matchAll(counter)].map(([, digits]) => hex(digits))));
  }

  /** Whether the latest lines head a thread, and do not say that it crashed. */
  headsAnyThread(): boolean {
    const heading = this.latest(lines.ofHeading).findLast((text) => threadHeading.test(text));
    return heading !== undefined && !/crash/i.test(heading);
  }

  /** It serves for a crash whose report has lost the line that gives its cause. */
  causeInTitle(): NamedCause | undefined {
    return this.named(faultIn(this.title ?? ''), 'title');
  }

  /** Some handlers print the stack first, and then say why. */
  announcedAfter(text: string): NamedCause | undefined {
    const isNear = this.distance <= lines.ofSummary && text.length <= longestSummary && this.passageStart === 0;
    const isAnnounced = isNear && (announcement.test(text) || /(fault|error) at address 0x/.test(text));
    return isAnnounced ? this.named(faultIn(text), 'log') : undefined;
  }

  signalAfter(text: string): NamedCause | undefined {
    if (this.distance > lines.after) return undefined;
    return this.named(obituaryIn(text), this.passageStart === 0 ? 'log' : 'sentence');
  }

  private named(cause: Cause | undefined, voice: Voice): NamedCause | undefined {
    return cause && { cause, origin: this.originAs(voice, cause.type ?? '') };
  }

  private originAs(voice: Voice, printer: string, lead = ''): Origin {
    return { voice, printer, lead, passage: this.passage, line: this.line };
  }
}
