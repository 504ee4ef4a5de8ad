/** Android's tombstones, and the copy of one that goes to logcat. */
import type { Frame } from '../../trace/model';
import { signalCause, withSignalCode, type Cause } from '../reading/causes';
import { hex, lineNumber, numberIn, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';
import { causeInWords } from './last-words';

const advice = 'save the lines of "adb logcat -b crash", or the tombstone';

/** The NDK's `ndk-stack` adds what it has found in the library, or that it has found nothing. */
const afterNdkStack =
  /^(\S{1,500})(?: \(.{1,2000}\))?: (?:Unable to |Routine (.{1,2000}?)(?: (?:at|in) (?:\?\?.*|(.{1,500}?)(?::(\d{1,9}).*)?))?$)/;

/** Reads "/lib/libfoo.so (offset 0x1000) (name+96) (BuildId: 5f)", in which only the module is always there. */
function frameFrom(offset: number, text: string): Frame {
  const [, library, routine, file, line] = afterNdkStack.exec(text) ?? [];
  if (library !== undefined)
    return {
      module: library,
      offset,
      function: routine?.replace(/^\?+$/, '') || undefined,
      file,
      line: lineNumber(line),
    };
  const [site = ''] = text
    .replace(/ \((?:offset 0x[\da-f]{1,16}|deleted)\)| \(off\w{0,3}(?: \w*)?$/g, '')
    .split(/ \(BuildId| \[[\w-]{3,12}(?:::[\da-f]{8,64})?\]$/, 1);
  // Crashlytics adds the place to the name.
  const place = / \[([^[\]]{1,300}):(\d{1,9})\](?=\)$)/.exec(site);
  const [, module = '', name] = /^(.*?)(?: \((.*))?$/.exec(site.replace(place?.[0] ?? '', '')) ?? [];
  const isMapped = !/^(<unknown>)?$/.test(module);
  return {
    // A library may be mapped straight from its archive.
    module: isMapped ? module.replace('.apk!', '.apk/') : undefined,
    function: name?.replace(/([+ ]\d{1,12})?\)$/, '').replace(/^\?+$/, '') || undefined,
    // Crashlytics may give the address in the process. No library is so large.
    offset: isMapped && offset >= 2 ** 31 ? undefined : offset,
    file: place?.[1],
    line: lineNumber(place?.[2]),
  };
}

/** The code says who sent the signal. Only the kernel's, for a bad access, comes with an address. */
function causeFrom(name: string, details: string): Cause {
  const cause = signalCause(name, /(?:fault addr|at) (?:0x)?([\da-f]{1,16})\b/.exec(details)?.[1]);
  return withSignalCode(cause, numberIn(/code[ =](-?\d{1,3})/.exec(details)?.[1]) ?? 1);
}

export const androidFormat: LogFormat = {
  description: "Android's tombstones and logcat",
  open(_, crash) {
    let thread: { pid?: number; systemId: number; name?: string } | undefined;
    /** The process has announced a crash, whose tombstone is still to come. */
    let isAnnounced = false;
    let isOtherThread = false;
    let lastNumber = 0;

    const blame = (): void => {
      if (!thread) return;
      crash.blame(thread.systemId, thread);
      crash.head(thread.systemId);
    };

    const rules: LineRule[] = [
      {
        pattern: /#(\d{2,4}) {1,3}pc (?:0x)?([\da-f]{4,16})(?: {1,4}|$)/,
        proves: true,
        continues: (match, next) =>
          continuesName(restOf(match), next) ||
          (restOf(match) === '' ? /^\/\S+\.\w/.test(next) : /^\(.*\+\d{1,9}\)(?: \(BuildId.*)?$/.test(next)),
        take(match) {
          const [number, frame] = [Number(match[1]), frameFrom(hex(match[2]), restOf(match))];
          // Some tools number every frame 0.
          if (number === 0 && lastNumber > 0) crash.beginSingle();
          if (number === 0) crash.push(frame);
          else crash.add(number, frame);
          crash.state.isInspected ||= number === 0;
          lastNumber = number;
        },
      },
      {
        pattern: /(Fatal )?signal \d{1,2} \((SIG\w{2,8})\)(?=, code| at 0x)/,
        proves: true,
        take(match) {
          const [, isAnnouncement, signal = ''] = match;
          const [, id, name] = /(?:in tid|thread) (\d{1,9}) \(([^)]{0,64})/.exec(restOf(match)) ?? [];
          // A tombstone ends with the tail of the log, in which the crash is announced once more.
          if (isAnnouncement && !isAnnounced && crash.hasStack && thread?.systemId === numberIn(id)) return;
          if (isAnnouncement) thread = id === undefined ? undefined : { systemId: Number(id), name: name?.trim() };
          if (isAnnouncement || !isAnnounced || crash.hasStack) crash.tell(causeFrom(signal, restOf(match)), advice);
          isAnnounced = isAnnouncement !== undefined;
          blame();
        },
      },
      {
        pattern: /pid: (\d{1,9}), (?:ppid: \d{1,9}, )?tid: (\d{1,9})(?:, name: (.{0,64}?))? {1,4}>>>/,
        proves: true,
        take([, pid, id, name]) {
          const told = { pid: Number(pid), systemId: Number(id), name };
          if (isOtherThread) crash.head(told.systemId, told);
          else {
            isAnnounced &&= (thread ?? told).systemId === told.systemId;
            thread = told;
          }
          isOtherThread = false;
        },
      },
      { pattern: /(?:--- ){8}/, take: () => (isOtherThread = true) },
      {
        pattern: /Abort message: '/,
        proves: true,
        take(match) {
          const words = causeInWords(restOf(match).replace(/'$/, ''));
          if (!crash.cause || crash.hasStack) crash.quote(words);
          else if (crash.cause.cause === 'abort') crash.cause = words;
          else if (crash.cause.kind === 'fault') crash.cause.message = words.message;
        },
      },
      {
        pattern: /((?:de)?allocated by thread \d{1,9}):/,
        follows: true,
        take: ([, label = '']) => crash.relate(label),
      },
    ];
    return { rules };
  },
};
