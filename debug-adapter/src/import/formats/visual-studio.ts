/** What people copy from Visual Studio: the Call Stack window, and the message of an exception. */
import { isSystemModule } from '../../../../common/system-code';
import type { Frame } from '../../trace/model';
import { atUnknownAddress, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, openingBefore, restOf, type LineRule, type LogFormat } from '../reading/format';

/** The pop-up names the pointer that was followed. */
const pointerValue = /^\S{1,200} was (nullptr|0x[\dA-F]{1,16})\b/;

const advice = 'select all the rows of the Call Stack window, and copy them';

/** The word for "line" is in the user's language. VS Code adds the file, and old versions an offset in bytes. */
const afterCall =
  /\)(?: const)?(?:(?:\s{1,4}|(?=\p{L}))(?:\p{L}{1,8} ?)?(\d{1,9}))?(?:\s{1,4}\+ 0x[\da-f]{1,16}(?: \p{L}{1,8})?)?(?:\s{1,8}(?:\(|\[(?:File:)?)(\S.{0,500}?)(?::\d{1,9})??(?:\] \[Line: |:)(\d{1,9})[)\]]|\s{1,8}\((?:Unknown Source:0|:0)\)|\s{1,8}\[\])?(?:\s{1,8}[\p{L}+#]{1,12}(?:\t.*)?)?$/u;

/** Process Explorer's window of a stack gives an offset in place of the parameters. */
const offsetEnd = /\+0x[\da-f]{1,16}$/;

/** Reads "name(int index) Line 44", or "00007ffb11c6cf19()" where there are no symbols. */
function frameFrom(module: string | undefined, text: string): Frame {
  if (offsetEnd.test(text)) return { module, function: text.replace(offsetEnd, '') };
  const end = afterCall.exec(text);
  const start = end ? openingBefore(text, end.index) : text.search(/(?<!operator)\(/);
  const name = start > 0 ? text.slice(0, start) : text.replace(/\t.*/, '');
  if (/^(0x)?(?=[a-f]*\d)[\da-f]{4,16}$|^\[Unknown|^UnknownFunction/.test(name)) return { module };
  return { module, function: name, file: end?.[2], line: lineNumber(end?.[1] ?? end?.[3]) };
}

const addressRow = /(?:^|\t)([\da-f]{8}|[\da-f]{16})\(\)/;

const addressesEnding = (lines: readonly string[]): number[] =>
  lines.slice(lines.findLastIndex((line) => !addressRow.test(line)) + 1).map((line) => hex(addressRow.exec(line)?.[1]));

function isWrapped(text: string, next: string): boolean {
  const isOpen = text.split('(').length > text.split(')').length;
  return isOpen || /^Line(?: \d|$)/.test(next) || text.endsWith(' Line');
}

function causeFrom(text: string): Cause | undefined {
  const type = /Microsoft C\+\+ exception: (.{1,500}?) at memory location/.exec(text)?.[1];
  if (type === '[rethrow]') return { kind: 'rethrow', outcome: 'uncaught' };
  if (type !== undefined) return { kind: 'throw', type, outcome: 'uncaught' };
  if (text.includes('Fatal program exit requested')) return windowsCause(0xc0000409);
  const [, code, rest = ''] = /: (0x[\dA-F]{8}): (.*)/i.exec(text) ?? [];
  if (code === undefined) return undefined;
  const address = /location (0x[\dA-F]{1,16})/i.exec(rest)?.[1];
  const cause = windowsCause(hex(code), address);
  return /^0xf{16}$/i.test(address ?? '') ? atUnknownAddress(cause) : cause;
}

export const visualStudioFormat: LogFormat = {
  description: "Visual Studio's call stack",
  open(_, crash) {
    /** An exception is told of when it is thrown, and again if nothing handles it. */
    let firstChance: string | undefined;

    /** The debugger has warned that it had no symbols to unwind by. That holds to the end of the stack. */
    let isGuessing = false;

    const push = (frame: Frame): void => {
      // The program may have handled that exception, and a stack that begins in another module is of another moment.
      const faulted = crash.hasStack ? undefined : /^\w+ \(([^)]+)\).*Access violation/.exec(firstChance ?? '')?.[1];
      // The window hides the frames of the system, unless it is asked to show them.
      const isShown = faulted !== undefined && !isSystemModule(faulted);
      const isElsewhere = isShown && frame.function && frame.module?.toLowerCase() !== faulted.toLowerCase();
      if (isElsewhere) crash.flush();
      // A row with no module proves nothing by itself, so those at the top of the stack have gone by unread.
      if (!crash.lastFrame) for (const offset of addressesEnding(crash.surroundings.latest())) crash.push({ offset });
      isGuessing &&= crash.lastFrame !== undefined;
      crash.push(isGuessing ? { ...frame, guessed: true } : frame);
    };

    const blamePointer = (text: string): void => {
      const [words, value] = pointerValue.exec(text) ?? [];
      const { cause } = crash;
      if (words === undefined || !cause?.message?.endsWith('access violation')) return;
      Object.assign(cause, {
        message: `${cause.message}: ${words}`,
        ...(value === 'nullptr' && { cause: 'null-pointer' }),
      });
    };

    const rules: LineRule[] = [
      {
        clue: /!/,
        pattern: /\.(?:exe|dll|pyd|node|ocx|so(?:\.\d{1,4}){0,3}|dylib)!(?=\S)/i,
        proves: (match) =>
          afterCall.test(restOf(match)) || /^[\w:~]{1,200}\(\w/.test(restOf(match)) || offsetEnd.test(match.input),
        // Other tools also write "module!name", but with a number before it or with columns after it. So do titles, in brackets.
        accepts: (match) =>
          !/#\s?\d{1,4}\s/.test(match.input.slice(0, match.index)) &&
          !/^[^\s(]+(\s+(\+|\[|0x)|\)$)/.test(restOf(match)),
        continues: (match, next) => isWrapped(restOf(match), next),
        take(match) {
          const before = match.input.slice(0, match.index + match[0].length - 1);
          const frame = frameFrom(/[^\s>\]]*$/.exec(before.slice(-200))?.[0] ?? '', restOf(match));
          push(before.includes('[Inline Frame]') ? { ...frame, inlined: true } : frame);
        },
      },
      {
        // A plug-in may have any extension, and a program on Linux has none.
        pattern: /(?<![^\s>])([\w.+-]{1,100})!(?=[\w~`[])/,
        follows: true,
        accepts: (match) => crash.lastFrame !== undefined && afterCall.test(restOf(match)),
        take: (match) => push(frameFrom(match[1] ?? '', restOf(match))),
      },
      {
        // The window can be told to hide the modules.
        pattern: /\) Line \d{1,9}\s{1,8}C(?:\+\+)?$/,
        proves: true,
        accepts: ({ input }) => /^[\w~][^\s(!]*[(<]/.test(input),
        take: ({ input }) => push(frameFrom(undefined, input)),
      },
      {
        // With gdb behind it, VS Code names no module for the frames of the program itself.
        pattern: /\) \(\S.{0,500}:\d{1,9}\)$/,
        follows: true,
        accepts: ({ input }) => crash.lastFrame !== undefined && /^[\w~][^\s(]*[(<]/.test(input),
        take({ input }) {
          push(frameFrom(undefined, input.replace(/^.{0,100}: /, '')));
          // gdb shows no callers of `main`.
          if (crash.lastFrame?.function === 'main') crash.closeStack();
        },
      },
      {
        pattern:
          /(?:^|\t)(?:\[(?:External Code|Externer Code|Code externe|Código externo|Codice esterno|Внешний код|外部代码|外部コード|외부 코드)\]|([\da-f]{8}|[\da-f]{16})\(\))/,
        follows: true,
        take([, address]) {
          if (crash.lastFrame) push(address ? { offset: hex(address) } : { module: '[External Code]' });
        },
      },
      {
        pattern: /([\w.-]{1,100}\.(?:exe|dll))\+(0x[\da-f]{1,16})$/i,
        follows: true,
        take: ([, module, offset]) => push({ module, offset: hex(offset) }),
      },
      { pattern: /\[Frames below may be incorrect/, follows: true, take: () => (isGuessing = true) },
      {
        // The pop-up beside the line of source has words in place of the code.
        pattern: /(Exception thrown|Unhandled exception thrown): ((?:read|write) access violation)/,
        proves: true,
        take(match) {
          const [, chance, message] = match;
          const outcome = chance === 'Exception thrown' ? 'unknown' : 'ended';
          crash.tell({ ...windowsCause(0xc0000005), message, outcome }, advice);
          blamePointer(restOf(match).replace(/^\. /, ''));
        },
      },
      { pattern: pointerValue, follows: true, take: ({ input }) => blamePointer(input) },
      {
        pattern: /\bat (\S.{0,500})\((\d{1,9})\)$/,
        follows: true,
        take: ([, file, line]) => Object.assign(crash.lastFrame ?? {}, { file, line: lineNumber(line) }),
      },
      {
        pattern: /(Unhandled exception|Exception thrown|First-chance exception) at (?=0x[\dA-Fa-f]{8})/,
        proves: true,
        continues: (match) => causeFrom(restOf(match)) === undefined && restOf(match).length < 100,
        take(match) {
          const text = restOf(match);
          const cause = causeFrom(text) ?? {
            kind: 'fault',
            outcome: 'ended',
            message: text.split(': ').slice(1).at(-1),
          };
          const isUnhandled = match[1] === 'Unhandled exception';
          if (isUnhandled && firstChance?.startsWith(text) && !crash.hasStack) crash.cause = cause;
          else crash.tell(isUnhandled ? cause : { ...cause, outcome: 'unknown' }, advice);
          firstChance = isUnhandled ? undefined : text;
        },
      },
      {
        // In another language only the code is plain, and not whether the exception was handled.
        clue: /: 0xC0|Microsoft C\+\+/,
        pattern: /\.exe\b[^:]{0,40}: (?:(0xC0[\dA-F]{6}): |[^:]{0,16}Microsoft C\+\+[^:]{0,12}: (\w[\w:]{0,200}))/,
        proves: ({ input }) => /0x[\dA-F]{8}.*0x[\dA-F]{8}/i.test(input.slice(0, 500)),
        take([, code, type]) {
          const cause: Cause =
            type === undefined ? windowsCause(hex(code)) : { kind: 'throw', type, outcome: 'unknown' };
          const isRepeated = crash.cause?.code === cause.code && crash.cause?.type === cause.type && !crash.hasStack;
          if (!isRepeated) crash.tell({ ...cause, outcome: 'unknown' }, advice);
        },
      },
    ];
    return { rules };
  },
};
