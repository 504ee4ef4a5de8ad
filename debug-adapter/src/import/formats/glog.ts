/** The failure handlers of glog, Abseil and folly, which all put "@" before each frame. */
import type { Frame } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';
import { signalCause } from '../reading/causes';
import { handlerLabel } from '../reading/events';
import { hex, lineNumber, numberIn, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName, isEntryPoint } from '../reading/names';
import { addFrame } from '../reading/stack-limit';

const advice = 'open the core file in gdb, and type "thread apply all bt"';

const deepestHandler = 8;
const highestPid = 2 ** 22;
/** Where Linux begins to map programs on 64-bit processors. */
const firstMappedAddress = 0x550000000000;
const counterNotReached =
  'A stack ends before it has come to the program counter, so the frames below the first may be those of the handler.';

interface Entry extends Frame {
  address: number;
}

/** Abseil puts the size of the frame before the name. */
function entryFrom(digits: string, text: string): Entry {
  const name = text.replace(/^(?:\d{1,12}|\(unknown\)) {1,12}(?=\S)/, '');
  const address = hex(digits) || 0;
  const [, module, offset] = /^\((\S+)\+(0x[\da-f]{1,16})\)$/.exec(name) ?? [];
  if (module !== undefined) return { address, module, offset: hex(offset) };
  const [, call, file, line] = /^(.{1,2000}) \(([^()]{1,500}):(\d{1,9})\)$/.exec(name) ?? [];
  if (call !== undefined) return { address, function: call, file, line: lineNumber(line) };
  return /^(\((unknown|not found)\))?$/.test(name) ? { address, offset: address } : { address, function: name };
}

/**
 * glog prints the low half of a true address as the sender too. With a real sender, the high half is that of a user,
 * which is far below the addresses of libraries and stacks, and the low half is small enough for a process.
 */
function isProcess(sender: string | undefined, receiver: string | undefined, address = '0'): boolean {
  if (sender === undefined || receiver === undefined) return false;
  const hasUser = hex(address) >= 2 ** 32 && hex(address) < firstMappedAddress;
  return sender === receiver || (hasUser && Number(sender) > 0 && Number(sender) <= highestPid);
}

const isPrintersHandler = (entry: Entry): boolean =>
  roleOf(entry) === 'trampoline' ||
  /^(google|absl|folly)::.*(?:[sS]ignalHandler\(|GetStack)/.test(entry.function ?? '');

/** The kernel calls the printer's handler through a trampoline, which may have no name. */
function depthOfHandler(entries: readonly Entry[]): number {
  const depth = entries.findLastIndex(isPrintersHandler) + 1;
  const isEntered = /SignalHandler\(/.test(entries[depth - 1]?.function ?? '') && entries[depth]?.offset !== undefined;
  return depth + Number(isEntered);
}

export const glogFormat: LogFormat = {
  description: 'the stacks of glog, Abseil and folly',
  open(context, crash) {
    let entries: Entry[] = [];
    /** The program counter has a line of its own, and not every unwinder gives its frame again. */
    let counter: Entry | undefined;
    /** On Windows the handler says only that the program aborted, and names no signal. */
    let isAborted = false;
    let linesSinceFrame = 0;

    const add = (stack: readonly Entry[]): void => {
      for (const [depth, { function: name, file, line, module, offset }] of stack.entries())
        crash.add(depth, { function: name, file, line, module, offset });
      crash.closeStack();
    };
    const flush = (): void => {
      // glog gives 0 for a counter that it could not read, and may also end a stack with that address.
      const counted = entries.findIndex(({ address }) => address !== 0 && address === counter?.address);
      // The first frame is the kernel's way into the handler, which the C library often has no name for.
      const isUnnamedHandler = counted < 0 && Boolean(counter?.address) && entries[0]?.offset !== undefined;
      const interrupted = counted >= 0 ? counted : depthOfHandler(entries) || Number(isUnnamedHandler);
      const isOpen = !entries.some((entry) => isEntryPoint(entry) || roleOf(entry) === 'trampoline');
      if (counter?.address && counted < 0 && isOpen && entries.length > 0 && entries.length < deepestHandler)
        context.lacks(counterNotReached);
      if (counter?.address && counted < 0) entries.splice(interrupted, 0, counter);
      if (entries.length > 0) crash.beginPrinted();
      if (entries.length > 0 && (counter?.address || interrupted > 0)) crash.skipHandler();
      if (entries.length > 0 && isAborted) crash.cause ??= { kind: 'fault', outcome: 'ended' };
      const handler = entries.slice(0, interrupted);
      const hasHandler =
        interrupted < entries.length && (counted > 0 || isUnnamedHandler || handler.some((entry) => entry.function));
      add(hasHandler ? entries.slice(interrupted) : entries);
      if (hasHandler) {
        crash.relate(handlerLabel);
        add(handler);
      }
      [entries, counter, isAborted] = [[], undefined, false];
    };
    const endStack = (): void => {
      if (entries.length > 0) flush();
    };

    const rules: LineRule[] = [
      {
        clue: /@\s/,
        pattern:
          /(?:^|(PC: )|\s\s|[\]:|)] )@\s{1,20}(0x[\da-fA-F]{1,16}|[\da-fA-F]{16}|[\dA-F]{8}|\(nil\))(?:\s{1,12}|$)/,
        proves: true,
        // Other printers put the name first, and then its address.
        accepts: (match) => !/^in \//.test(restOf(match)) && !(match[0].startsWith(')') && restOf(match) === ''),
        continues: (match, next) => continuesName(restOf(match), next),
        take(match) {
          linesSinceFrame = 0;
          const entry = entryFrom(match[2] ?? '', restOf(match));
          if (match[1] === undefined) addFrame(entries, entry, context);
          else {
            endStack();
            counter = entry;
          }
        },
      },
      {
        pattern: /\*\*\* (?:Signal \d{1,2} \()?(SIG[A-Z]{2,8})\)? (?:\(@?(0x[\da-f]{1,16})\) )?(?=received|\()/,
        proves: true,
        take(match) {
          endStack();
          const details = restOf(match);
          const [pid, sender] = [/by PID (\d{1,9})/, /from PID (\d{1,10})/].map((field) => field.exec(details)?.[1]);
          // The field of the address holds the sender instead, if a process sent the signal.
          const isFromProcess = isProcess(sender, pid, match[2]);
          const isSent = isFromProcess || /\(code: (-\d|sent by)|\(code: 128/.test(details);
          const cause = signalCause(match[1] ?? '', isSent ? undefined : match[2]);
          if (sender !== pid && isFromProcess) cause.notes = ['Another process sent the signal.'];
          // PaddlePaddle quotes this line after a stack of its own.
          if (match.input.includes('[SignalInfo:') && !crash.cause) crash.cause = cause;
          else crash.tell(cause, advice);
          const systemId = numberIn(/(?:linux TID|LWP) (\d{1,9})/.exec(details)?.[1]);
          crash.describe(undefined, { pid: numberIn(pid), systemId });
        },
      },
      {
        pattern: /\*\*\* Aborted at \d/,
        take() {
          endStack();
          isAborted = true;
        },
      },
      {
        pattern: /Check failure stack trace: \*|\* Check failure stack trace/,
        proves: true,
        take() {
          endStack();
          if (!crash.cause || crash.hasStack) crash.quote({ ...signalCause('SIGABRT'), message: 'a check failed' });
        },
      },
      {
        // folly gives the source on a line of its own.
        pattern: /(?:^| {8})([^\s@>-][^:]{0,500}):(\d{1,9})$/,
        follows: true,
        accepts: ([, file = '']) =>
          linesSinceFrame < 2 && entries.at(-1)?.file === undefined && /^\S*\.\w{1,4}$|^ *\//.test(file),
        take: ([, file, line]) => Object.assign(entries.at(-1) ?? {}, { file, line: lineNumber(line) }),
      },
    ];
    const overhear = (text: string): boolean => {
      linesSinceFrame++;
      if (/(back|stack) ?trace/i.test(text)) endStack();
      return false;
    };
    return { rules, flush, overhear };
  },
};
