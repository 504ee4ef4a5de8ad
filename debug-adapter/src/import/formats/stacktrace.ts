/** Boost.Stacktrace and `std::stacktrace`, as they print themselves to a stream. */
import type { Frame } from '../../trace/model';
import type { LoggedFrame } from '../reading/events';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';

/** Reads "name at file:12", "name in module" or a name alone. An address, or nothing, may stand for the name. */
function frameFrom(text: string): LoggedFrame {
  const padded = ` ${text}`;
  const start = Math.max(padded.lastIndexOf(' at '), padded.lastIndexOf(' in '));
  const [name, place] = start < 0 ? [text, ''] : [padded.slice(0, start).trim(), padded.slice(start + 4)];
  const isAddress = /^0x[\da-f]{1,16}$/i.test(name);
  const frame = { function: isAddress || /^(\?+|<unknown>)?$/.test(name) ? undefined : name };
  if (start < 0) return isAddress ? { offset: hex(name) } : frame;
  if (padded.startsWith(' in ', start)) return { ...frame, module: place, address: isAddress ? hex(name) : undefined };
  const [, file = place, line] = /^(.*):(\d{1,9})$/.exec(place) ?? [];
  return { ...frame, file: /^\?*$/.test(file) ? undefined : file, line: lineNumber(line) };
}

export const stacktraceFormat: LogFormat = {
  description: 'Boost.Stacktrace and std::stacktrace',
  open(_, crash) {
    const add = (digits: string | undefined, frame: Frame): void => {
      if (crash.begins(Number(digits))) crash.beginPrinted();
      crash.add(Number(digits), frame);
    };

    const rules: LineRule[] = [
      {
        clue: /# /,
        pattern: /(?<!\S)(\d{1,5})# {1,8}(?=\S)/,
        proves: (match) =>
          /\S at \S.*:\d{1,9}$|^\S+( .*\))? in \S+$|^0x[\dA-F]{8,16}$/.test(restOf(match).slice(0, 2000)),
        continues: (match, next) => continuesName(restOf(match), next),
        take: (match) => add(match[1], frameFrom(restOf(match))),
      },
      {
        // Visual C++'s library: "0> C:\a.cpp(12): app!main+0x1F".
        clue: /> /,
        pattern: /(?<!\S)(\d{1,5})> (?:(\S.{0,300}?)\((\d{1,9})\): )?([\w.-]{1,100})(?:!|(?=\+0x))/,
        proves: (match) => /\+0x[\dA-F]{1,16}$/.test(match.input.slice(-20)),
        take(match) {
          const [, digits, file, line, module] = match;
          const [name, offset] = restOf(match).split('+0x');
          const site = name ? { function: name } : { offset: hex(offset) || 0 };
          add(digits, { ...site, module, file, line: lineNumber(line) });
        },
      },
    ];
    return { rules };
  },
};
