/** The lines of glibc's `backtrace_symbols`, which many programs print from a signal handler. */
import type { Frame } from '../../trace/model';
import { hex, numberIn, openingBefore, type LineRule, type LogFormat } from '../reading/format';
import { listedFrameFrom } from '../reading/frame-parts';

const address = / ?\[(0x[\da-f]{1,16})\]/;

/** A server may have put its port after its name. */
const withoutPort = (text: string): string => text.replace(/ [\d.*]{1,15}:\d{1,5}(?: \[\w+\])?(?=$|\()/, '');

/** Prose also puts addresses in brackets, but not straight after a line's only word. */
const isPath = (module: string, text: string): boolean =>
  /^\.{0,2}\/[^()[]+$/.test(module) || (module === text && /^(?!\d+$)[\w./+-]+$/.test(module));

/** Reads "module(name+0x51)[0x5590a1b0c2c1]". Programs often demangle the name, and it may be absent or cut off. */
export function glibcFrameFrom(line: string): Frame | undefined {
  const end = address.exec(line);
  const text = line.slice(0, end?.index);
  const start = end === null ? text.lastIndexOf('(_Z') : text.endsWith(')') ? openingBefore(text, text.length - 1) : -1;
  const before = withoutPort((start < 0 ? text : text.slice(0, start)).trimEnd());
  const module = before
    .slice(Math.max(before.lastIndexOf(' '), before.lastIndexOf('\t')) + 1)
    .replace(/^(#?\d+[:.]|\[\w+\]|\*)/, '');
  // Only a program that is always loaded at one address lies so low.
  const isFixed = !/\.so\b/.test(module) && hex(end?.[1]) < 2 ** 28;
  if (start < 0) return isPath(module, before) ? { module, offset: isFixed ? hex(end?.[1]) : undefined } : undefined;
  const [, name = '', offset] =
    /^(.*?)(?: ?[+-] ?(0x[\da-f]{1,16}|0))?$/.exec(text.slice(start + 1, end ? -1 : undefined)) ?? [];
  if (!/^[^()]*\w[^():]*$/.test(module) || /::|^\d+$/.test(module) || (end && name !== '' && offset === undefined))
    return undefined;
  // X.Org gives the address of the module, or a question mark, in place of a name that it lacks.
  if (name === '?') return { module };
  if (name !== '' && !name.startsWith('0x')) return { module, function: name };
  // An address with no offset is in a program that is always loaded at one address.
  return { module, offset: hex(offset ?? end?.[1]) };
}

/** A copy may end before the address of a frame, which has an offset and so does not need that. */
const lostAddress = /(?<=\+0x[\da-f]{1,16}\))(?: ?\[\w{0,18})?$/;
export const withAnyAddress = (line: string): string => line.replace(lostAddress, '[0x0]');

/** Some programs ask addr2line about each frame, and add its answer. */
function placeAfterAddress(line: string): Frame {
  const answer = line.endsWith(']') ? '' : line.split(address).slice(2).join('');
  const { function: name, file, line: number } = (answer !== '' && listedFrameFrom(answer.trim())?.frame) || {};
  return number === undefined ? {} : { ...(name && { function: name }), file, line: number };
}

function loadAddressOf({ offset }: Frame, absolute: number): number | undefined {
  return offset !== undefined && absolute > offset ? absolute - offset : undefined;
}

/** Programs number glibc's lines in many ways. */
function numberOf(line: string): number | undefined {
  return numberIn(
    /(?:^|[\s:\]])(?:#|\[ ?|\()?(\d{1,3})[\]):.]?\s+(?:0x\w+\s+)?\S+(?: ?\(|\s?\[0x)/.exec(line.slice(0, 500))?.[1],
  );
}

export const backtraceSymbolsFormat: LogFormat = {
  description: "glibc's backtrace_symbols",
  open({ list }) {
    // Many programs rewrite the lines that they can find a name for, and leave the others.
    const add = (line: string): void => {
      const number = numberOf(line);
      const lead = number === undefined ? '' : (listedFrameFrom(line)?.lead ?? '');
      const frame = { ...glibcFrameFrom(line), ...placeAfterAddress(line) };
      const absolute = hex(address.exec(line)?.[1]);
      const loadAddress = loadAddressOf(frame, absolute);
      list.addCertain({ frame, number, address: absolute || undefined, lead, evidence: 'certain', loadAddress }, line);
    };
    const rules: LineRule[] = [
      {
        pattern: /\[0x[\da-f]{1,16}\]|\(_Z\w{20}/,
        proves: ({ input }) => /(?:\+0x[\da-f]{1,16}|\()\) ?\[0x/.test(input),
        accepts: ({ input }) => glibcFrameFrom(input) !== undefined,
        isListed: true,
        take: ({ input }) => add(input),
      },
      {
        pattern: lostAddress,
        follows: true,
        accepts: ({ input }) =>
          /^\S+\(/.test(withoutPort(input)) && glibcFrameFrom(withAnyAddress(input)) !== undefined,
        isListed: true,
        take: ({ input }) => add(withAnyAddress(input)),
      },
    ];
    return { rules };
  },
};
