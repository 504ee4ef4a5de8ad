/** A copy of a log often ends in the middle of a line. This takes off what would mislead the readers there. */
import { openBrackets } from './names';
import { withoutPrefix } from './prefixes';

export interface LastLine {
  /** All the lines of the log, with the last as it is to be read. */
  lines: readonly string[];
  /** It is empty if nothing is left of the line, or if the end of a block of Markdown shows that it is whole. */
  text: string;
  /** Some of the lines before it. */
  before: readonly string[];
  /** The latest of those that begin as it does, as the frames of one stack do. */
  siblings: readonly string[];
  /** It has no end, or a block of Markdown that it stands in has none. */
  isAbrupt: boolean;
  /** The line as it is in `lines`, if it may be what is left of a frame. */
  stump?: string;
}

const comparedLines = 200;
const siblingLines = 12;

const textOf = (line: string): string => withoutPrefix(line).trim();
const isFence = (line: string): boolean => textOf(line).startsWith('```');
const openingOf = (line: string): string => /^[\s*]*(?:[\da-f]*\d|(.))/i.exec(textOf(line))?.[1] ?? '0';

const address = /(?<![\w+]|\+ )(?:0x[\da-f]*|(?<=pc )[\da-f]+|[\da-f]{8,16}\b)(?:`[\da-f]*)?/i;
const firstAddressIn = (line: string): RegExpExecArray | null => address.exec(textOf(line));

/** A mark that only leads to a part says nothing, and a bracket may make the line look like another printer's. */
const loneMark =
  / ?\+ ?0x?$|(?<=[)\d]) \($|(?<=\)) ?\[$|(?<=\w\.\w{1,4}(?::\d{1,9})?):$|(?<=0x\w+|Sanitizer: .*) (?:in?|on?)$|(?<=\w) ?\+$| @[A-Z]\w{0,3}$/;
/** Printers pad an address to one of a few lengths. What is left of one would pass for a null pointer. */
const cutPadding = / 0x0(?!(?:\w{7}|\w{11}|\w{15})?$)\w{1,14}$/;
/** A frame's number, and perhaps the first digits of its address. */
const numberAlone = /^\W*(?:[a-z]{2,5} \W?)?[\d ]*\W* ?(?:[\da-f]{1,7}|pc?)?$/;
const words = /[a-z_]{3}.*\w\W+[a-z]{3}|::/i;
const longestEnd = 400;

/** What is left of an address would be another address. Gives nothing if the line has no more than that. */
function withoutCutAddress(line: string, sibling: string): string {
  const [own, whole] = [firstAddressIn(line), firstAddressIn(sibling)];
  if (!own) return whole && numberAlone.test(textOf(line)) ? '' : line;
  if (own.index + own[0].length < own.input.length) return line.replace(cutPadding, '');
  // Where the address ends the line, it need not have one length.
  const isLast = !whole || whole.input.endsWith(whole[0]);
  const isCut = (!isLast && own[0].length < whole[0].length) || cutPadding.test(line) || own[0].length <= 2;
  if (!isCut) return line;
  const rest = line.slice(0, -own[0].length).trimEnd();
  return isLast && words.test(rest.slice(0, longestEnd)) ? rest : '';
}

function soundPartOf(last: string, before: readonly string[], siblings: readonly string[]): string {
  // A debugger prints the innermost frame more than once, and a stump of it would begin another stack.
  const start = textOf(last).replace(/^\* /, '');
  if (/^(?:frame )?#0\b/.test(start) && before.some((line) => line.includes(start) && !line.endsWith(start))) return '';
  const line = last.slice(0, -longestEnd) + last.slice(-longestEnd).replace(loneMark, '');
  // The rest of a line that a terminal wrapped closes what that line opened.
  if (openBrackets(line.replace(/^[> ]+/, '')) < 0) return line;
  return withoutCutAddress(line, siblings.findLast(firstAddressIn) ?? '');
}

export function lastLineOf(all: readonly string[]): LastLine {
  const at = all.findLastIndex((line) => /\w/.test(textOf(line)));
  if (at < 0 || all.slice(at + 1).some(isFence))
    return { lines: all, text: '', before: [], siblings: [], isAbrupt: false };
  const last = all[at]?.trimEnd() ?? '';
  const before = all.slice(Math.max(at - comparedLines, 0), at).map((line) => line.trimEnd());
  const siblings = before.slice(-siblingLines).filter((line) => openingOf(line) === openingOf(last));
  const isAbrupt =
    at === all.length - 1 || all.filter((line) => line.includes('```') && isFence(line)).length % 2 === 1;
  const kept = soundPartOf(last, before, siblings);
  const lines = kept === last ? all : all.with(at, kept);
  const isStump = kept !== '' && !before.includes(last) && (siblings.length > 0 || isAbrupt);
  const text = kept.replace(/(?<=\w)::?$/, '');
  return { lines, text, before, siblings, isAbrupt, stump: isStump ? lines[at] : undefined };
}
