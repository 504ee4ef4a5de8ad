/** The crash reports of macOS and iOS as text, whose frames are also those of Apple's `backtrace_symbols`. */
import type { Frame } from '../../trace/model';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';
import { appleAdvice, appleCause, exceptionStackLabel, readIpsReport } from './apple-ips';

/** An address, a word in brackets or the UUID of the image may stand in place of a name. */
const nameless = /^(0x[\da-f]+|\d+|\?+|<(?:redacted|unknown|unavailable)>|\(\p{L}+\)|[\dA-F]{8}-[\dA-F-]{27}|)$/u;

/** Reads "name + 64 (file.cpp:22) [inlined]", or "0x10a4b0000 + 7952" where the image's address replaces a name. */
function frameFrom(image: string, address: number, text: string): Frame {
  const module = /^(\?{3}|\(null\)|)$/.test(image) ? undefined : image;
  const site = text
    .replace(
      /^\[inlined\] | \[inlined\]|(?<=\w)\+ \d{1,12} (?=\(.*\) \+ \d)| \+$| \(in [^()]{1,100}\)| \(:-?\d{1,9}\)| :\d{1,9}(?= |$)/g,
      '',
    )
    // Some reporters give the image's address, and then the name in brackets.
    .replace(/^0x[\da-f]+ \+ \d+ \((?!<redacted>)(.+ \+ \d+)\)$/, '$1')
    .replace(/ \(<redacted> \+ \d+\)$/, '')
    // A sentence, or the end of a quotation, may follow the offset.
    .replace(/(?<=\S \+ \d{1,12})(?:['";<]| [a-z]+ [a-z]+ ).*/, '')
    .replace(/^0x[\da-f]+ \+ \w+\s+\/\/ (?=\S)/, '');
  const place = / \(([^():]{1,300}):(\d{1,20})\)$/.exec(site) ?? / ([\w.+-]{1,100}):(\d{1,9})$/.exec(site);
  const [, name = '', offset] = /^(.*?)(?: \+ ?(\d{1,20}|0x[\da-f]{1,16}))?$/.exec(site.slice(0, place?.index)) ?? [];
  if (nameless.test(name) || name === image) {
    const inModule = offset === undefined || name.startsWith('<') ? undefined : Number(offset);
    return { module, offset: module === undefined ? address : inModule };
  }
  const inlined = text.includes('[inlined]') || undefined;
  return { module, function: name, file: place?.[1], line: lineNumber(place?.[2]), inlined };
}

/** An image may have no name, and `printf` gives the address 0 without its "0x". */
const frameStart =
  /(?<!\S)(\d{1,4})(?:\s{1,12}([^\s\d]\S{0,100}(?: (?:[^\s\d]\S{0,40}|\d{1,4}(?:\.[a-zA-Z]\S{0,40}|(?= {2}| ?\t)))){0,4})\s{1,80}| {20,40}\t)(0x[\da-f]{1,16}|0{10,18})(?:\s{1,12}|$)/;

function isFrame(match: RegExpExecArray): boolean {
  const [, , image = '', address = ''] = match;
  if (image !== '(null)' && /[!(=]| \+$|^at$/.test(image)) return false;
  return address.length >= 10 || image === '???' || / \+ \d|^\(\p{L}+\)$/u.test(restOf(match));
}

const frameEnd = /\+ ?(?:\d{1,20}|0x[\da-f]{1,16})(?: \(.{1,300}\))?(?: \[inlined\])?$|:\d{1,9}\)$/;

/** A whole frame ends in an offset or a place, so a line that supplies one is the rest of a frame that lacks it. */
function isWrapped(text: string, next: string): boolean {
  if (continuesName(text, next)) return true;
  if (frameEnd.test(text.slice(-340))) return /^\([^\s():]{1,300}:\d{1,9}\)$/.test(next);
  const joined = `${text} ${next}`;
  // A return type, or a method of Objective-C, may fill a line by itself.
  return frameEnd.test(joined.slice(-340)) || next.endsWith(' +') || /^(?:[-+]\[|\S*::)/.test(next);
}

const frameOf = (match: RegExpExecArray): Frame => frameFrom(match[2] ?? '', hex(match[3]), restOf(match));

export function appleFrameIn(line: string): Frame | undefined {
  const match = frameStart.exec(line);
  return match && isFrame(match) ? frameOf(match) : undefined;
}

export const appleFormat: LogFormat = {
  description: 'the reports of macOS and iOS, as text or .ips',
  open(context, crash) {
    let exception = '';
    let crashed: number | undefined;
    let hasFrames = false;
    let hasJson = false;
    /** Frames with none of a report's headings were printed by the program. */
    let isReport = false;
    /** In a report from Crashlytics, the number that was last made up for a thread. */
    let unheaded: number | undefined;
    let isBlamed = false;
    /** A copy that begins in the middle of a report has part of the stack of the thread before this one. */
    let firstHeaded: number | undefined;

    const rules: LineRule[] = [
      {
        // Other formats must not take the words that the JSON quotes.
        pattern:
          /"(faultingThread|usedImages|asi|exceptionReason|threads|imageOffset)" ?: ?[[{\d]|^"[^"]{0,100}[Tt]erminating .*",?$/,
        proves: ({ input }) => /"(faultingThread|triggered|imageOffset)" ?:/.test(input),
        ignoresRest: true,
        take: () => (hasJson = true),
      },
      {
        clue: /0x[\da-f]{3}|0x0 |00 0 \+/,
        pattern: frameStart,
        proves: (match) =>
          /\S \+ \d{1,20}(?: \(| \[|$)|^0x\w+ \+ 0x|^\S.* \([\w+.-]+:\d+\)$/.test(restOf(match).slice(0, 2000)),
        // The heading of a thread has a number too, and the name of its queue may hold an address.
        accepts: (match) => isFrame(match) && !/\bThread $/.test(match.input.slice(0, match.index)),
        continues: (match, next) => isWrapped(restOf(match), next),
        take(match) {
          hasFrames = true;
          // A program that names one frame at a time gets 0 for each, and puts its own count before that.
          const count = match[1] === '0' ? /\[ ?(\d{1,3})\] $/.exec(match.input.slice(0, match.index)) : null;
          const number = Number((count ?? match)[1]);
          // Crashlytics heads the other threads with their names alone.
          if (number === 0 && unheaded !== undefined) crash.head(--unheaded);
          else if (!isReport && crash.begins(number)) crash.beginPrinted();
          if (number === 0 && isBlamed) crash.blame(unheaded ?? 0);
          isBlamed = false;
          crash.add(number, frameOf(match));
        },
      },
      {
        pattern: /(?:^|\s)Crashed: \S.{0,100}$/,
        accepts: ({ input }) => !/Thread \d/.test(input),
        take() {
          if (crash.hasStack && crash.stopped !== undefined) crash.flush();
          crash.cause ??= { kind: 'fault', outcome: 'ended' };
          unheaded ??= 0;
          isBlamed = true;
        },
      },
      {
        pattern: /^(?:EXC_BAD_ACCESS|EXC_BREAKPOINT|SIGABRT) (?:KERN_[A-Z_]{1,30} |ABORT )?0x[\da-f]{16}$/,
        take([words]) {
          const cause = appleCause(words, words.replace(' 0x', ' at 0x'));
          if (isBlamed) crash.cause = cause;
          else crash.tell(cause, appleAdvice);
          unheaded ??= 0;
        },
      },
      {
        pattern: /(?:Crashed Thread|Triggered by Thread): {1,20}(\d{1,5})/,
        take([, number]) {
          crashed = Number(number);
          if (crash.cause && !crash.hasStack) crash.blame(crashed);
        },
      },
      {
        pattern: /Exception Type: {1,20}(?=EXC_|SIG)/,
        proves: true,
        take(match) {
          [isReport, unheaded] = [true, undefined];
          crash.tell(appleCause((exception = restOf(match)), ''), appleAdvice);
          if (crashed !== undefined) crash.blame(crashed);
          crashed = undefined;
        },
      },
      {
        pattern: /Exception (?:Codes|Subtype): {1,20}(?=KERN_|SEGV_|BUS_|EXC_I386_GPFLT)/,
        accepts: () => crash.cause?.kind === 'fault' && !crash.hasStack,
        take: (match) => (crash.cause = appleCause(exception, restOf(match))),
      },
      {
        pattern: /Thread (\d{1,5})( Crashed| name)?:(?=:| {1,2}\S|$)/,
        proves: ([, , state]) => state === ' Crashed',
        accepts: (match) => match[2] !== undefined || /^(:|$)/.test(restOf(match)),
        take(match) {
          const number = Number(match[1]);
          const name = restOf(match)
            .replace(/^:|Dispatch queue: .*/g, '')
            .trim()
            .slice(0, 64);
          isReport = true;
          firstHeaded ??= number;
          crash.head(number, { name: name || undefined });
          if (match[2] === undefined) crash.acquit(number);
          if (match[2] !== ' Crashed') return;
          crash.blame(number);
          crash.cause ??= { kind: 'fault', outcome: 'ended' };
          crashed = undefined;
        },
      },
      {
        pattern: /Thread (\d{1,5}) crashed with .{1,30}Thread State/,
        accepts: () => crash.stopped === undefined,
        take([, number]) {
          if (firstHeaded) crash.claimUnheaded(firstHeaded - 1);
          crash.cause ??= { kind: 'fault', outcome: 'ended' };
          crash.blame(Number(number));
        },
      },
      {
        pattern: /(?:Last Exception|Application Specific) Backtrace(?: \d{1,3})?:/,
        take: () => crash.relate(exceptionStackLabel),
      },
    ];
    // The Console puts its own translation before the JSON, and the two tell of one crash.
    const end = (): void => {
      if (hasJson && !hasFrames) readIpsReport(context, crash);
    };
    return { rules, end };
  },
};
