/** The report of Open MPI's signal handler. Processes mostly crash together, and then their lines are mixed. */
import { signalName } from '../../host/signals';
import type { Frame } from '../../trace/model';
import { atAddress, signalCause, withSignalCode, type Cause } from '../reading/causes';
import { missingFrames } from '../reading/crash';
import { numberIn, restOf, type LineRule, type LogFormat } from '../reading/format';
import { mixedStacks } from '../reading/frame-list';
import { mayBeTrampoline } from '../reading/handlers';
import { appleFrameIn } from './apple';
import { glibcFrameFrom } from './backtrace-symbols';

interface Fields {
  cause?: Cause;
  signalCode?: number;
}

interface Report extends Fields {
  hasEnded?: boolean;
  /** By their numbers. */
  frames: Map<number, Frame>;
}

/** The start of a line, which is written apart from the frame that ends it. */
interface Slot {
  report: Report;
  number: number;
}

const tag =
  /\[([\w.-]{1,100}:\d{1,9})\] (?=\[ {0,2}\d{1,3}\]|\*\*\* (?:Process rec|End of)|Signal|Failing at|Associated errno)/;
const mostWaiting = 10_000;

function takeField(report: Fields, text: string): void {
  const signal = /^Signal: .{1,40} \((\d{1,2})\)/.exec(text)?.[1];
  if (signal !== undefined) report.cause = signalCause(signalName(Number(signal)));
  report.signalCode ??= numberIn(/^Signal code: .{0,60}\((-?\d{1,3})\)/.exec(text)?.[1]);
  const address = /^Failing at address: (0x[\da-f]{1,16}|\(nil\))/.exec(text)?.[1];
  if (address !== undefined) report.cause &&= atAddress(report.cause, address.replace('(nil)', '0'));
}

const causeOf = ({ cause, signalCode = 1 }: Fields): Cause | undefined => cause && withSignalCode(cause, signalCode);

export const openMpiFormat: LogFormat = {
  description: "Open MPI's report",
  open({ lacks }, crash) {
    const reports = new Map<string, Report>();
    let slots: Slot[] = [];
    /** The frames that have come while several slots were open. */
    let unplaced: Frame[] = [];
    /** Of a report whose lines have lost the tag of their process. Its frames are then plainly glibc's. */
    let untagged: Fields = {};

    const place = (frame: Frame): void => {
      if (unplaced.push(frame) < slots.length) return;
      const isPlain = unplaced.every((other) => JSON.stringify(other) === JSON.stringify(frame));
      if (isPlain) for (const { report, number } of slots) report.frames.set(number, frame);
      else lacks(mixedStacks);
      [slots, unplaced] = [[], []];
    };
    const takeFrame = (text: string): boolean => {
      const frame =
        slots.length > 0 && (appleFrameIn(text) ?? glibcFrameFrom(text) ?? (/^\[0x\w+\]$/.test(text) && {}));
      if (frame) place(frame);
      return Boolean(frame);
    };

    const finish = (process: string): void => {
      const report = reports.get(process);
      if (!report) return;
      reports.delete(process);
      if (crash.state.isDisputed) crash.flush();
      const cause = causeOf(report);
      if (cause) crash.tell(cause);
      // The stack begins below the handler, with the frame through which the system entered it.
      if (report.frames.has(1) && mayBeTrampoline(report.frames.get(0) ?? {})) report.frames.delete(0);
      if (report.frames.size > 0) crash.beginPrinted();
      if (report.frames.has(1) && !report.frames.has(0)) crash.skipHandler();
      crash.describe(undefined, { pid: Number(process.split(':')[1]) });
      for (const [number, frame] of [...report.frames].sort(([a], [b]) => a - b)) crash.add(number, frame);
      crash.flush();
    };
    const flush = (): void => {
      if (slots.length > 1) lacks(missingFrames);
      for (const process of reports.keys()) finish(process);
      [slots, unplaced] = [[], []];
    };

    const takeMessage = (process: string, text: string): void => {
      if (text.startsWith('*** Process')) finish(process);
      const report = reports.get(process) ?? { frames: new Map<number, Frame>() };
      reports.set(process, report);
      const [, number, rest = ''] = /^\[ *(\d+)\] ?(.*)/.exec(text) ?? [];
      if (number !== undefined) {
        // A process fills one slot before it opens the next, so a frame has been lost if it still has one open.
        if (unplaced.length === 0) slots = slots.filter((slot) => slot.report !== report);
        if (slots.length < mostWaiting) slots.push({ report, number: Number(number) });
        takeFrame(rest.trim());
      }
      report.hasEnded ||= text.startsWith('*** End of');
      takeField(report, text);
    };

    const rules: LineRule[] = [
      {
        clue: /\] (?:\[ ?\d|\*\*\* |Signal|Failing|Associated)/,
        pattern: tag,
        proves: (match) => /^(\*\*\*|Signal:|.*\[0x)/.test(restOf(match)),
        take({ input }) {
          const [before = '', ...pieces] = input.split(tag);
          takeFrame(before.trim());
          for (let at = 0; at < pieces.length; at += 2) takeMessage(pieces[at] ?? '', pieces[at + 1] ?? '');
        },
      },
      {
        pattern: /Signal: [A-Z][a-z /]{2,30}(?:: \d{1,2})? \(\d{1,2}\)$/,
        proves: true,
        take([field]) {
          takeField((untagged = {}), field);
          if (untagged.cause) crash.tell(untagged.cause);
        },
      },
      {
        pattern: /(?:Signal code|Failing at address): .*/,
        follows: true,
        take([field]) {
          takeField(untagged, field);
          crash.cause &&= causeOf(untagged) ?? crash.cause;
        },
      },
      {
        pattern: /\[0x[\da-f]{1,16}\]/,
        follows: true,
        accepts: () => slots.length > 0,
        take: ({ input }) => takeFrame(input),
      },
    ];
    // Other printers' lines come between those of one report, so only the last report's end is sure to end them all.
    return {
      rules,
      flush: () => slots.length === 0 && [...reports.values()].every(({ hasEnded }) => hasEnded) && flush(),
      end: flush,
    };
  },
};
