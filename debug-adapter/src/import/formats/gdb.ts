/** gdb's `bt` and `thread apply all bt`, with what the C++ library printed as the program ended. */
import type { Frame } from '../../trace/model';
import { signalCause, type Cause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat, type LoggedThread } from '../reading/format';
import { DebuggerStop } from '../reading/debugger-stop';

const frameStart = /(?<!\w)#(\d{1,7})( {1,4})(?:(0x[\da-f]{1,16})(?: in(?: |$)|$))?/;
/** A name has brackets and spaces of its own, but only arguments begin with "name=". */
const argumentsStart = / \((?:\)(?= |$)|\.\.\.\)|[\w$#.]{1,200}(?:@entry)?=)/;
/** On Windows, an exported function is named after its DLL. */
const windowsModule = /^(?!operator)[\w.-]{1,64}!(?=\w)/;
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
  if (!start) return { name: text };
  const name = text.slice(0, start.index);
  // A string among the arguments may hold anything, so the place is looked for from the end.
  const end = start[0] === ' ()' ? start.index + 2 : Math.max(text.lastIndexOf(') at '), text.lastIndexOf(') from '));
  const [, word, place] = /^\) (at|from) (.+)/.exec(text.slice(Math.max(end, start.index))) ?? [];
  return { name, place, isFromLibrary: word === 'from' };
}

function frameFrom(text: string, address: string | undefined): Frame {
  const { name, place = '', isFromLibrary } = split(text);
  const frame: Frame = /^\?*$/.test(name)
    ? { offset: address === undefined ? undefined : hex(address) }
    : { function: name.replace(windowsModule, '') };
  const [, file, line] = (isFromLibrary ? undefined : /^(.+?):(\d+)/.exec(place)) ?? [];
  if (file !== undefined) return { function: frame.function, file, line: lineNumber(line) };
  if (place === '') return frame;
  // gdb gives an address in the process, which is none in the library's file.
  return { function: frame.function, module: library.exec(place)?.[0] ?? place };
}

function isWrapped(text: string, next: string): boolean {
  if (/^<(signal handler called|function called from gdb)>/.test(text)) return false;
  const { place, isFromLibrary } = split(text);
  if (place !== undefined) return !isFromLibrary && !/:\d/.test(place) && !library.test(place);
  return !text.endsWith(')') || !argumentsStart.test(text) || /^(at|from)( |$)/.test(next);
}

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

/** The search for a handler calls std::terminate through these when it meets a noexcept function. */
const borderFunction = /^(__cxxabiv1::)?(__cxa_call_terminate|__clang_call_terminate|__gxx_personality_\w+)/;

const throwFunction = /^(__cxxabiv1::)?__cxa_(re)?throw\b/;

function refined(cause: Cause, stack: readonly Frame[]): Cause {
  const holds = (name: RegExp): boolean => stack.some((frame) => name.test(frame.function ?? ''));
  if (cause.outcome === 'uncaught' && holds(borderFunction))
    return { ...cause, outcome: 'terminated', notes: ['The exception met a noexcept function or a destructor.'] };
  // A core file lacks the program's last words.
  if (cause.type === 'SIGABRT' && holds(throwFunction))
    return { ...cause, notes: ['The stack shows a throw that led to std::terminate. The log does not name its type.'] };
  return cause;
}

/** What the program says of itself before it aborts. */
function lastWords(stop: DebuggerStop, begin: (cause: Cause) => void): LineRule[] {
  const uncaught = (type?: string, message?: string): void =>
    begin({ kind: 'throw', type, message, outcome: 'uncaught' });
  return [
    {
      pattern: /terminate called after throwing/,
      proves: true,
      continues: ({ input }) => !/'.+'/.test(input.slice(-2000)),
      take: (match) => uncaught(/^[^']{0,20}'(.+)'/.exec(restOf(match))?.[1]),
    },
    {
      pattern: /what\(\): {0,2}/,
      accepts: () => stop.cause?.kind === 'throw' && !stop.hasStack,
      take(match) {
        if (stop.cause) stop.cause.message ??= restOf(match);
      },
    },
    {
      pattern: /terminating (?:with|due to) uncaught exception of type /,
      proves: true,
      take(match) {
        const [type, ...message] = restOf(match).split(': ');
        uncaught(type, message.join(': ') || undefined);
      },
    },
    {
      pattern:
        /terminate called without an active exception|pure virtual method called|Assertion [`'].{1,500}' failed|(?:free|malloc|realloc|munmap_chunk)\(\): [a-z].{1,80}|double free or corruption.{0,20}|\*\*\* (?:stack smashing|buffer overflow) detected/,
      take([message]) {
        // "pure virtual method called" is followed by a line that says less.
        const saidMore = stop.cause?.message === 'pure virtual method called' && message.startsWith('terminate');
        if (!saidMore) begin({ ...signalCause('SIGABRT'), message });
      },
    },
  ];
}

export const gdbFormat: LogFormat = {
  description: "gdb's bt",
  open(context) {
    const advice =
      'A crash has no stack. Run the program in gdb, or open its core file there, and type "thread apply all bt".';
    const stop = new DebuggerStop(context, advice, refined);
    /** The cause is the program's own last words, and the signal that they lead to is still to come. */
    let awaitsAbort = false;
    let isCore = false;

    const begin = (cause: Cause, thread?: string, name?: string): void => {
      if (!(awaitsAbort && cause.type === 'SIGABRT' && !stop.hasStack)) {
        stop.flush();
        stop.cause = cause;
      }
      awaitsAbort = false;
      if (thread === undefined) return;
      stop.stopped = Number(thread);
      stop.describe(stop.stopped, { name });
    };
    const looksLikeFrame = (match: RegExpExecArray): boolean => argumentsStart.test(restOf(match));
    const hasPaddedAddress = ([, , , address]: RegExpExecArray): boolean => /^0x0000[\da-f]{12}$/.test(address ?? '');

    const rules: LineRule[] = [
      {
        pattern: frameStart,
        proves: (match) => looksLikeFrame(match) || hasPaddedAddress(match),
        accepts: (match) =>
          looksLikeFrame(match) ||
          hasPaddedAddress(match) ||
          (match[1] === '0' ? match[2] === '  ' : Number(match[1]) === stop.nextNumber),
        continues: (match, next) => isWrapped(restOf(match), next),
        take(match) {
          const [, digits, , address] = match;
          const frame = frameFrom(restOf(match), address);
          const callee = Number(digits) === stop.nextNumber ? stop.lastFrame : undefined;
          // The caller of an inlined function has no address of its own. Nor has code that a signal interrupted.
          const isReal = (side: Frame): boolean => !side.function?.startsWith('<signal');
          if (callee && address === undefined && isReal(callee) && isReal(frame)) callee.inlined = true;
          stop.add(Number(digits), frame);
        },
      },
      {
        pattern:
          /(?:Program|Thread (\d{1,7})(?:\.\d+)?(?: "([^"]{0,64})")?) (?:received|terminated with) signal (SIG\w{1,12}|\d{1,2}),/,
        proves: true,
        take([line, thread, name, signal = '']) {
          // After "continue", gdb tells of the same signal again as the program ends.
          const isEcho = line.includes('terminated') && stop.cause !== undefined && !awaitsAbort && !isCore;
          if (!isEcho) begin(signalCause(linuxSignals[signal] ?? signal), thread, name);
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
        take: () => stop.flush(),
      },
      { pattern: /Core was generated by /, take: () => (isCore = true) },
      {
        pattern: /\[Current thread is (\d{1,7}) \(/,
        take(match) {
          stop.stopped = Number(match[1]);
          stop.describe(stop.stopped, threadFrom(restOf(match)));
        },
      },
      {
        pattern: /\[Switching to thread (\d{1,7})(?:\.\d{1,7})? \(/,
        take: (match) => stop.select(Number(match[1]), threadFrom(restOf(match))),
      },
      {
        pattern: /Thread (\d{1,7})(?:\.\d{1,7})? \((?=Thread |LWP |process )/,
        take: (match) => stop.head(Number(match[1]), threadFrom(restOf(match))),
      },
      ...lastWords(stop, (cause) => {
        awaitsAbort = false;
        begin(cause);
        awaitsAbort = true;
      }),
    ];
    return { rules, flush: () => stop.flush() };
  },
};
