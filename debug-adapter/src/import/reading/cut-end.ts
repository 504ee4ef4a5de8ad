/** A copy of a log often ends in the middle of a line. What is left of that must not pass for the whole. */
import { baseName } from '../../../../common/paths';
import type { Frame } from '../../trace/model';
import type { LoggedEvent, Output } from './events';
import { isEntryPoint, openBrackets } from './names';
import { withoutPrefix } from './prefixes';

const comparedLines = 200;
const siblingLines = 12;
const longestQuotation = 24;

const textOf = (line: string): string => withoutPrefix(line).trim();
const lettersOf = (text: string): string => text.replace(/[^\p{L}\d]/gu, '').toLowerCase();
/** The frames of one stack begin alike, apart from their numbers. */
const openingOf = (line: string): string =>
  textOf(line)
    .replace(/0x[\da-f]*|\b[\da-f]*\d[\da-f]*|[\s*]+/gi, (part) => (/\w/.test(part) ? '0' : ''))
    .slice(0, 1);
const firstAddress = /(?<![\w+]|\+ )(?:0x[\da-f]*|(?<=pc )[\da-f]+|[\da-f]{8,16}\b)(?:`[\da-f]*)?/i;

/** A mark that only leads to a part says nothing, and a bracket may make the line look like another printer's. */
const loneMark =
  / ?\+ ?0x?$|(?<=[)\d]) \($|(?<=\)) ?\[$|(?<=\w\.\w{1,4}):$|(?<=0x\w+|Sanitizer: .*) (?:in?|on?)$|(?<=\w) ?\+$| @[A-Z]\w{0,3}$/;
/** Printers pad an address to one of a few lengths. What is left of one would pass for a null pointer. */
const cutPadding = / 0x0(?!(?:\w{7}|\w{11}|\w{15})?$)\w{1,14}$/;

/** What is left of an address that was cut would be another address. Gives nothing if the line has no more than that. */
function withoutStump(last: string, sibling: string): string | undefined {
  const line = last.replace(loneMark, '');
  // The rest of a line that a terminal wrapped closes what that line opened.
  if (openBrackets(line.replace(/^[> ]+/, '')) < 0) return line;
  const [stump, whole] = [line, sibling].map((text) => firstAddress.exec(textOf(text)));
  if (!stump)
    return whole && /^\W*(?:[a-z]{2,5} \W?)?[\d ]*\W* ?(?:[\da-f]{1,7}|pc?)?$/.test(textOf(line)) ? undefined : line;
  if (stump.index + stump[0].length < stump.input.length) return line.replace(cutPadding, '');
  const isShort = whole && stump[0].length < whole[0].length && !whole.input.endsWith(whole[0]);
  if (!isShort && !cutPadding.test(line) && stump[0].length > 2) return line;
  // Some printers put the address after all the other parts.
  const rest = line.slice(0, -stump[0].length);
  return /[a-z_]{3}.*\w\W+[a-z]{3}|::/i.test(rest) && (!whole || whole.input.endsWith(whole[0]))
    ? rest.trimEnd()
    : undefined;
}

/** A name that runs to the end of the log may have taken in the start of what follows it. */
function nameIn(text: string): string {
  for (const { index } of text.matchAll(/\s+|(?<=[\w)>])\+(?!\+)/g)) {
    const [name, rest] = [text.slice(0, index), text.slice(index).trimStart()];
    if (
      openBrackets(name) !== 0 ||
      /operator\W*$/.test(name) ||
      /^(?:const\b|volatile\b|&|\(anon|\[(?:clone|abi))/.test(rest)
    )
      continue;
    if (/\)(?: const)?$/.test(name) && !name.startsWith('decltype'))
      return 'const'.startsWith(rest) ? `${name}…` : name;
    // The words so far may be a type or the name, and are the start of the truth either way.
    if (/^[A-Za-z]\w*(?:\s+\d+)?$/.test(rest)) return /^(?:at?|in?|f|fr|fro|from)$/.test(rest) ? name : `${name}…`;
    if (/^(?:[+([<]|\d|(?:at|in|from) |[^\s<(]*[/\\.])/.test(rest)) return name;
  }
  return text;
}

/** No name begins otherwise. Anything else is the start of a path, an address or a printer's word for no name. */
const nameStart = /^(?:[A-Za-z_~$#`]|\?[\w$?]\w|\(anon|<lambda|<signal|[-+]\[)/;

/** A reader that lacks the end of a line may take its parts for each other. This keeps those that have their shape. */
function soundParts(frame: Frame, siblings: readonly string[], others: readonly Frame[]): Frame {
  const { function: printed, module } = frame;
  const bare = printed?.replace(/…$/, '') ?? '';
  const name = nameIn(bare);
  // A word that every line has, and no name, belongs to the printer.
  const isPrinters =
    siblings.length > 1 &&
    siblings.every((line) => line.includes(name)) &&
    !others.some((other) => other.function?.includes(name));
  const isSound =
    nameStart.test(name) && !/^[^<(]*\//.test(name.replace(/operator.*/, '')) && !(isPrinters && others.length > 0);
  const library = module?.replace(/(?: \+|(?<!^\[.*)\]).*/, '');
  return {
    ...frame,
    function: isSound ? (name === bare ? printed : name) : undefined,
    module: /^(?=.*\d)[\da-f]+$/.test(library ?? '') ? undefined : library,
  };
}

/** A name is whole once its parameters are closed, and a path once it has its extension. */
const parts = [
  { part: 'function', end: /[)\]…](?: const)?$/ },
  { part: 'file', end: /\.\w+$/ },
  { part: 'module', end: /\.(?:so[\d.]*|dll|exe|dylib)$|\]$/i },
] as const;

export class LogEnd {
  /** Those of the log, without what is left of an address at its end. */
  readonly lines: readonly string[];
  /** The last line, if it ends abruptly or begins as one of those before it does. */
  readonly stump: string | undefined;
  private readonly before: string[];
  private readonly siblings: string[];
  private readonly last: string;
  /** The last line has no end, or a block of Markdown that it stands in has none. */
  private readonly isAbrupt: boolean;

  constructor(lines: readonly string[]) {
    const at = lines.findLastIndex((line) => /\w/.test(textOf(line)));
    const last = lines[at]?.trimEnd() ?? '';
    const isFollowed = lines.slice(at + 1).some((line) => textOf(line).startsWith('```'));
    this.before = lines.slice(Math.max(at - comparedLines, 0), at).map((line) => line.trimEnd());
    const siblings = (this.siblings = this.before
      .slice(-siblingLines)
      .filter((line) => openingOf(line) === openingOf(last)));
    const start = textOf(last).replace(/^\* /, '');
    // A debugger prints the innermost frame more than once, and a stump of it would begin another stack.
    const isRepeat =
      /^(?:frame )?#0\b/.test(start) && this.before.some((line) => line.includes(start) && !line.endsWith(start));
    const kept = isRepeat
      ? undefined
      : withoutStump(last, siblings.findLast((line) => firstAddress.test(textOf(line))) ?? '');
    this.isAbrupt =
      !isFollowed &&
      (at === lines.length - 1 || lines.filter((line) => textOf(line).startsWith('```')).length % 2 === 1);
    this.lines =
      isFollowed || kept === last ? lines : kept === undefined ? lines.toSpliced(at, 1) : lines.with(at, kept);
    this.last = isFollowed ? '' : (kept?.replace(/(?<=\w)::?$/, '') ?? '');
    this.stump =
      this.last !== '' && !this.before.includes(last) && (siblings.length > 0 || this.isAbrupt)
        ? this.lines[at]
        : undefined;
  }

  marked(event: LoggedEvent, lacks: Output['lacks']): LoggedEvent {
    const doubt = (): void =>
      lacks(
        `The log ends with "${/\S*$/.exec(this.last.slice(-longestQuotation))?.[0]}", which may have been cut short.`,
      );
    const { type, message, address, code, thread } = event;
    const ending = lettersOf(this.last.slice(-comparedLines));
    const endsWith = (fact = ''): boolean => fact !== '' && ending.endsWith(lettersOf(fact).slice(-longestQuotation));
    const isOpen =
      [type, message, code?.toString(), thread?.name, thread?.pid?.toString(), thread?.systemId?.toString()].some(
        endsWith,
      ) || this.endsWithHex(address);
    if (this.isAbrupt && isOpen) doubt();
    // Some printers begin with the outermost frame, so either end of a stack may have come last.
    const mark = (stack: Frame[]): Frame[] =>
      stack.flatMap((frame, depth) =>
        (depth === 0 || depth === stack.length - 1 || stack[depth - 1]?.inlined) && this.holds(frame)
          ? this.judged(frame, stack, doubt)
          : frame,
      );
    const related = event.related?.map(({ label, stack }) => ({ label, stack: mark(stack) }));
    return { ...event, stack: mark(event.stack), related };
  }

  private endsWithHex(value: string | number | undefined): boolean {
    const digits = /(?:0x|\b)([\da-f]{1,16})$/i.exec(this.last.slice(-18))?.[1];
    return value !== undefined && digits !== undefined && BigInt(`0x${digits}`) === BigInt(value);
  }

  /** Whether the frame was read from the last line. */
  private holds(frame: Frame): boolean {
    if (frame.file !== undefined && this.last.includes(`${frame.file}:${frame.line}`)) return true;
    const texts = parts.flatMap(({ part }) => frame[part]?.replace(/:*…?$/, '') ?? []);
    if (this.endsWithHex(frame.offset)) return true;
    if (texts.length === 0) return frame.offset !== undefined && this.last.endsWith(` ${frame.offset}`);
    // A frame may have been wrapped, or have its place on a line of its own.
    return (
      texts.some((text) => this.last.endsWith(baseName(text))) ||
      texts.every((text) => this.last.includes(baseName(text)))
    );
  }

  /** Compares a frame to the others of its stack, which show what its printer puts after each part. */
  private judged(read: Frame, stack: readonly Frame[], doubt: () => void): Frame | [] {
    const { last } = this;
    if (read.function?.endsWith('…')) doubt();
    const others = stack.filter((other) => other !== read);
    // A stack that has come to its outer end was not cut, unless the log shows otherwise.
    const mayBeCut = this.isAbrupt || !stack.some(isEntryPoint);
    const frame = mayBeCut && this.stump !== undefined ? soundParts(read, this.siblings, others) : read;
    if ((frame.function ?? frame.file ?? frame.module ?? frame.offset) === undefined) return [];
    const number = Number(/\d*$/.exec(last.slice(-20))?.[0] || NaN);
    if (mayBeCut && (number === frame.line || number === frame.offset || this.endsWithHex(frame.offset))) doubt();

    const { part, end } =
      parts.find(({ part }) => frame[part] && last.endsWith(baseName(frame[part]).replace(/:+$/, ''))) ?? {};
    const text = part && frame[part];
    if (!part || !text) return frame;
    const lacksLine = part === 'file' && frame.line === undefined && others.some((other) => other.line !== undefined);
    const alike = others.flatMap((other) => other[part] ?? []);
    const isSeenWhole = alike.includes(text) || this.before.some((line) => `${line} `.includes(` ${text} `));
    // A function of C has no parameters where those of C++ do, and a program no extension where libraries do.
    const mayBeBare =
      part === 'function' ? !text.includes('::') : part === 'module' && !/(^|\/)lib[^/]*(\/[^/]*)?$/.test(text);
    const endsLine = (other: string): boolean =>
      (mayBeBare || !end?.test(other)) && !other.startsWith('<') && this.before.some((line) => line.endsWith(other));
    const isShown = part !== 'module' || alike.length > 0 || text.includes('/lib/');
    const looksWhole = (end?.test(text) && !lacksLine) || isSeenWhole || (part === 'function' && isEntryPoint(frame));
    if (part === 'function' && text === 'main') return frame;
    if (this.isAbrupt || (mayBeCut && !/[)\]]$/.test(text))) doubt();
    if (!looksWhole && isShown && !alike.some(endsLine)) return { ...frame, [part]: `${text}…` };
    return frame;
  }
}
