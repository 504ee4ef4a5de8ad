/** What the crash reporter of Unreal Engine shows, and what the engine writes to its log. */
import { windowsCodeOf } from '../../../../common/faults';
import type { Frame } from '../../trace/model';
import { atUnknownAddress, failedCheckType, windowsCause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';

const advice = "save the engine's log, from the folder Saved/Logs";

/** Reads "name() [file:12]" or "UnknownFunction []". */
function frameFrom(module: string, text: string): Frame {
  const [, call = text, file, line] =
    /^(.*?) ?\[(?:(?:File:)?(.{1,500}?)(?::|\] \[Line: )(\d{1,9}))?\]$/.exec(text) ?? [];
  const name = call.replace(/\(\)(?: \+ \d{1,12} bytes| \(0x[\da-f]{1,16}\))?$/, '');
  return { module, function: name.startsWith('UnknownFunction') ? undefined : name, file, line: lineNumber(line) };
}

export const unrealFormat: LogFormat = {
  description: "Unreal Engine's crashes",
  open(_, crash) {
    /** A frame with no symbols is its module's name alone, which means something only straight after a known line. */
    let isInStack = false;

    const push = (frame: Frame): void => {
      crash.push(frame);
      isInStack = true;
    };

    const rules: LineRule[] = [
      {
        clue: /!/,
        pattern:
          /(?:^|(?<=\s))([\w.-]{1,100})!(?=UnknownFunction|\S.{0,2000}\(\)(?: \+ \d{1,12} bytes)?(?: \[.{1,500}:\d{1,9}\])?$)/,
        proves: (match) =>
          /^(UE4|UE5|Unreal)/.test(match[1] ?? '') || /(?:\(\) \[.{1,500}:\d{1,9}|Function \[)\]$/.test(match.input),
        // Visual Studio's rows have a module with its extension, and no place in brackets.
        accepts: ({ 1: module = '', input }) => !module.includes('.') || input.endsWith(']'),
        take: (match) => push(frameFrom(match[1] ?? '', restOf(match))),
      },
      {
        pattern:
          /Unhandled Exception: (EXCEPTION_[A-Z_]{1,40}|0x[\da-f]{8})(?: \w{1,10} address (0x[\da-f]{1,16})| 0x[\da-f]{1,16})?`?$/,
        proves: true,
        accepts: ([, name = '']) => name.startsWith('0x') || windowsCodeOf(name) !== undefined,
        take([, name = '', address]) {
          const cause = windowsCause(windowsCodeOf(name) ?? hex(name), address);
          crash.tell(/^0xf{16}$/.test(address ?? '') ? atUnknownAddress(cause) : cause, advice);
          isInStack = true;
        },
      },
      {
        pattern:
          /(?:Assertion failed:|(?:LowLevelFatalError|Fatal error:)) .{0,500}\[File:.{1,500}\] \[Line: \d{1,9}\]/,
        proves: true,
        take([message]) {
          crash.tell({ kind: 'fault', type: failedCheckType, outcome: 'ended', message }, advice);
          isInStack = true;
        },
      },
      {
        pattern: /^[A-Za-z][\w-]{2,100}$/,
        follows: true,
        accepts: ([word]) => isInStack || /^(UE4|UE5|Unreal)\w*_/.test(word),
        take: ([module]) => push({ module }),
      },
    ];
    return { rules, overhear: () => (isInStack = false), flush: () => (isInStack = false) };
  },
};
