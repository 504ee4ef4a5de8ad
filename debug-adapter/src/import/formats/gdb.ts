/** gdb's `bt` and `thread apply all bt`. */
import type { Frame } from '../../trace/model';
import { signalCause, stopCause, type Cause } from '../reading/causes';
import type { LoggedFrame, LoggedThread } from '../reading/events';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';
import { describedSignal } from '../reading/fault-words';
import { glibcFrameFrom, withAnyAddress } from './backtrace-symbols';

/** Other output may run into a frame's number, which its address then bears out. */
const frameStart =
  /(?:(?<!\w)|(?=#\d{1,7} {1,2}0x[\da-f]{8,16} in ))#(\d{1,7})( {1,4})(?:(0x[\da-f]{1,16})(?: in(?: |$)|$))?/;
/** A name has brackets and spaces of its own, but only arguments begin with "name=". */
const argumentsStart = / \((?:$|\)(?= |$)|\.\.\.\)| ?[\w$#.]{1,200}(?:@entry)?=)/;
/** On Windows, an exported function is named after its DLL. */
const windowsModule = /^(?!operator)[\w.+-]{1,64}!(?=\w)/;
/** cpptrace prints this in place of an address. */
const inlinedMark = /^\(inlined\) {1,20}in /;
const library = /^.+?\.(?:so(?:\.\d+)*|dll|exe|dylib)(?![\w./\\-])/i;

/** Old versions give a core file's signal by its number. */
const linuxSignals: Record<string, string> = { 4: 'SIGILL', 6: 'SIGABRT', 7: 'SIGBUS', 8: 'SIGFPE', 11: 'SIGSEGV' };

interface Parts {
  name: string;
  /** What follows "at" or "from". */
  place?: string;
  isFromLibrary?: boolean;
}

function split(text: string): Parts {
  const start = argumentsStart.exec(text);
  if (!start) {
    // Libraries that imitate gdb, such as cpptrace, print no arguments.
    const [, name = text, word, place] =
      /^(.*?) ?\b(at|from) (\S*[/.].*)$/.exec(text) ?? /^(.*\S) ()(\S+\.\w+:\d[\d:]*)$/.exec(text.slice(0, 2000)) ?? [];
    return { name, place, isFromLibrary: word === 'from' || !/:\d/.test(place ?? '') };
  }
  const name = text.slice(0, start.index);
  // A string among the arguments may hold anything, so the place is looked for from the end.
  const end = start[0] === ' ()' ? start.index + 2 : Math.max(text.lastIndexOf(') at '), text.lastIndexOf(') from '));
  const [, word, place] = /^\) (at|from) (.+)/.exec(text.slice(Math.max(end, start.index))) ?? [];
  return { name, place, isFromLibrary: word === 'from' };
}

/** Crash handlers that imitate gdb fall back on glibc's line where they have no name. */
function frameOfGlibc(text: string): Frame | undefined {
  return /\]$|^\S+\+0x\w+\)$/.test(text) ? glibcFrameFrom(withAnyAddress(text)) : undefined;
}

function frameFrom(text: string, address: string | undefined): Frame {
  const unnamed = address === undefined ? frameOfGlibc(text) : undefined;
  if (unnamed) return unnamed;
  const { name, place = '', isFromLibrary } = split(text.replace(inlinedMark, ''));
  const frame: Frame = /^\?*$/.test(name)
    ? { offset: address === undefined ? undefined : hex(address) }
    : { function: name.replace(windowsModule, '').replace(/^\*/, '') };
  // A terminal may have wrapped the line's number.
  const [, file, line] = (isFromLibrary ? undefined : /^(.+?):(\d+(?: \d{1,4}$)?)/.exec(place)) ?? [];
  if (file !== undefined) return { function: frame.function, file, line: lineNumber(line?.replace(' ', '')) };
  if (place === '') return frame;
  if (!isFromLibrary && !library.test(place)) return { function: frame.function, file: place };
  // gdb gives an address in the process, which is none in the library's file.
  return { function: frame.function, module: library.exec(place)?.[0] ?? place.replace(/\+0x[\da-f]{1,16}$/, '') };
}

function isWrapped(text: string, next: string): boolean {
  if (frameStart.test(next) || /\[0x[\da-f]{1,16}\]$/.test(text.slice(-20))) return false;
  if (/^<(signal handler called|function called from gdb)>/.test(text)) return false;
  const { place, isFromLibrary } = split(text);
  // An empty line of source is listed as the frame's own number. Any other is the rest of that number.
  if (/^\d{1,4}$/.test(next) && /:\d+$/.test(place ?? '')) return !text.endsWith(`:${next}`);
  if (place !== undefined) return !isFromLibrary && !/:\d/.test(place) && !library.test(place);
  if (/^(at|from)( |$)/.test(next)) return true;
  if (argumentsStart.test(text)) return !text.endsWith(')') && !next.startsWith('```');
  // Only the arguments, or more of the name, may follow a name. Libraries that imitate gdb print no arguments.
  const isNameOpen = /(?:^|[,*&]|\bconst|\bvoid)$/.test(text.slice(-8)) || continuesName(text, next);
  return isNameOpen || argumentsStart.test(` ${next}`) || /^\S*::|^(?:const )?\(?$/.test(next);
}

/** The innermost frame, as gdb prints it at a stop: with no number, and perhaps with no address. */
function stopIn(line: string): { text: string; address?: string } | undefined {
  const start = /(0x[\da-f]{4,16}) in /.exec(line.slice(0, 220));
  const text = start ? line.slice(start.index + start[0].length) : line;
  return argumentsStart.test(text) && !/^\d+\s|^[[(]/.test(text) ? { text, address: start?.[1] } : undefined;
}

/** The second argument of `__cxa_throw` points to the type's information. */
const thrownTypeIn = (text: string): string | undefined =>
  /<typeinfo for (.{1,1000}?)>, \w+(@entry)?=/.exec(text)?.[1]?.replace(/@.*/, '');

const signalIn = (text: string): string | undefined =>
  linuxSignals[/ \(sig\w{0,10}=(\d{1,2})[,)]/.exec(text)?.[1] ?? ''];

/** For example, `Thread 0x7ffff7a4f6c0 (LWP 812) "worker"`. */
function threadFrom(target: string): LoggedThread {
  const [, pid, windowsId] = /^Thread (\d{1,9})\.(0x[\da-f]{1,8})/.exec(target) ?? [];
  const id = /(?:LWP|process) (\d{1,9})/.exec(target)?.[1] ?? windowsId;
  return {
    pid: pid === undefined ? undefined : Number(pid),
    systemId: id === undefined ? undefined : Number(id),
    name: /"([^"]{1,64})"/.exec(target)?.[1],
  };
}

/** People write "#" before the number of a comment or an issue. */
const isInProse = ({ input, index }: RegExpExecArray): boolean => /\b[a-z]+ [a-z]+ $/i.test(input.slice(0, index));

export const gdbFormat: LogFormat = {
  description: "gdb's bt",
  open(_, crash) {
    let isCore = false;
    /** The thread that gdb named last. It lists those of a core file as it opens that. */
    let newThread: string | undefined;
    let threadOfCore: string | undefined;
    /** gdb prints the innermost frame straight after the signal. */
    let isAtStop = false;
    /** KDE's crash handler attaches gdb, whose current thread then says nothing of the crash. */
    let isAttached = false;
    let headed: number | undefined;

    const begin = (cause: Cause, thread?: string, name?: string): void => {
      crash.tell(cause);
      [isAtStop, isAttached] = [true, false];
      if (thread !== undefined) crash.blame(Number(thread), { name });
    };
    /** Another printer's line has an address where gdb's has a name. */
    const isForeign = (match: RegExpExecArray): boolean => /^(0x|(?=[a-f]*\d))[\da-f]{6,16}\s/i.test(restOf(match));
    const looksLikeFrame = (match: RegExpExecArray): boolean =>
      !isForeign(match) &&
      !/^\w+=|^\((?!anonymous|inlined)/.test(restOf(match)) &&
      (argumentsStart.test(restOf(match)) || (match[3] !== undefined && restOf(match).includes(' from /')));
    /** A sanitizer may pad its addresses too, but puts no "at" before a place. */
    const hasPaddedAddress = (match: RegExpExecArray): boolean =>
      /^0x0000[\da-f]{12}$/.test(match[3] ?? '') && !/(?<! at) [^\s:]+:\d[\d:]*$/.test(restOf(match).slice(-300));

    const frameRule: LineRule = {
      clue: /#\d/,
      pattern: frameStart,
      continues: (match, next) => isWrapped(restOf(match), next),
      take(match) {
        const [, digits, , address] = match;
        const frame: LoggedFrame = frameFrom(restOf(match), address);
        if (address !== undefined) frame.address = hex(address);
        if (frame.function?.includes('__cxa_throw')) frame.thrownType = thrownTypeIn(restOf(match));
        if (restOf(match).includes(' (sig')) frame.signal = signalIn(restOf(match));
        const callee = Number(digits) === crash.nextNumber ? crash.lastFrame : undefined;
        // The caller of an inlined function has a line but no address. So has code that a signal interrupted.
        const isHost = address === undefined && frame.file !== undefined;
        if (inlinedMark.test(restOf(match))) frame.inlined = true;
        else if (callee && isHost && !callee.function?.startsWith('<signal')) callee.inlined = true;
        // A person who walks up from a stop is not shown its frame again.
        if (digits === '1' && !crash.hasStack && crash.state.site) crash.add(0, { ...crash.state.site });
        crash.add(Number(digits), frame);
        if (digits === '0' && argumentsStart.test(restOf(match))) crash.state.isInspected = true;
        else if (digits === '0' && frameOfGlibc(restOf(match))) crash.state.isSelfPrinted = true;
        isAtStop = false;
      },
    };

    const rules: LineRule[] = [
      {
        ...frameRule,
        proves: (match) => looksLikeFrame(match) || (hasPaddedAddress(match) && match[0].includes(' in')),
        accepts: (match) =>
          looksLikeFrame(match) ||
          hasPaddedAddress(match) ||
          (match[2] === '  ' && ((match[1] === '0' && !isForeign(match)) || /\) \[0x\w+\]$/.test(match.input))),
      },
      {
        ...frameRule,
        follows: true,
        accepts: (match) => Number(match[1]) === crash.nextNumber && !isForeign(match) && !isInProse(match),
      },
      {
        pattern:
          /(?:Program|Thread (\d{1,7})(?:\.\d+)?(?: "([^"]{0,64})")?) (?:received|terminated with) signal (SIG\w{1,12}|\d{1,2}),/,
        proves: true,
        take([line, thread, name, signal = '']) {
          // After "continue", gdb tells of the same signal again as the program ends.
          const isEcho =
            line.includes('terminated') && crash.cause !== undefined && !crash.state.awaitsAbort && !isCore;
          if (!isEcho) begin((isCore ? signalCause : stopCause)(linuxSignals[signal] ?? signal), thread, name);
          isCore = false;
        },
      },
      {
        pattern: /(?:Thread (\d{1,7})(?: "([^"]{0,64})")? hit )?Catchpoint \d{1,7} \(exception (re)?thrown\)/,
        proves: true,
        take: ([, thread, name, again]) =>
          begin({ kind: again ? 'rethrow' : 'throw', outcome: 'unknown' }, thread, name),
      },
      {
        pattern: /(?:Temporary b|B)reakpoint \d{1,7}(?:\.\d{1,7})?, /,
        take() {
          crash.flush();
          crash.state.isAtBreakpoint = true;
        },
      },
      { pattern: /\[New LWP (\d{1,9})\]/, take: ([, id]) => (newThread = id) },
      {
        pattern: /Core was generated by /,
        take() {
          // A script may open one core file anew for each of its questions.
          isCore = newThread === undefined || newThread !== threadOfCore;
          [threadOfCore, newThread] = [newThread, undefined];
        },
      },
      {
        pattern: /\[Current thread is (\d{1,7}) \(/,
        take(match) {
          if (!isAttached) crash.blame(Number(match[1]), threadFrom(restOf(match)));
        },
      },
      {
        pattern: /\[Switching to thread (\d{1,7})(?:\.\d{1,7})? \(/,
        take: (match) => crash.select(Number(match[1]), threadFrom(restOf(match))),
      },
      {
        pattern: /Thread (\d{1,7})(?:\.\d{1,7})? \((?=Thread |LWP |process )/,
        take: (match) => crash.head((headed = Number(match[1])), threadFrom(restOf(match))),
      },
      {
        // Any line may follow, and it is searched only at a stop.
        pattern: /^/,
        follows: true,
        accepts: ({ input }) => isAtStop && stopIn(input) !== undefined,
        continues: ({ input }, next) => isWrapped(stopIn(input)?.text ?? '', next),
        take({ input }) {
          const { text = '', address } = stopIn(input) ?? {};
          crash.stopAt(frameFrom(text, address));
          isAtStop = false;
        },
      },
      {
        pattern: /Application: .{1,100}, signal: ([A-Z][a-z ]{1,30})$/,
        accepts: ([, words]) => describedSignal(words) !== undefined,
        take([, words]) {
          crash.tell(signalCause(describedSignal(words) ?? ''));
          [isAttached, headed] = [true, undefined];
        },
      },
      {
        pattern: /\[KCrash Handler\]/,
        take() {
          if (headed !== undefined) crash.blame(headed);
          crash.skipHandler();
        },
      },
    ];
    return { rules };
  },
};
