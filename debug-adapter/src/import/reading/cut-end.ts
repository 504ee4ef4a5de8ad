/** Whatever touches the end of a log may have gone on. This marks it, so that it does not pass for the whole. */
import { baseName } from '../../../../common/paths';
import type { Frame } from '../../trace/model';
import { soundParts } from './cut-frame';
import { withStacks, type LoggedEvent, type Output } from './events';
import type { LastLine } from './last-line';
import { isEntryPoint, isOutermost } from './names';

const longestQuotation = 24;
const longestEnd = 200;

/** A name is whole once its parameters are closed, and a path once it has its extension. */
const wholeEnds = {
  function: /[)\]…](?: const)?$/,
  file: /\.\w+$/,
  module: /\.(?:so[\d.]*|dll|exe|dylib|apk)$|\]$/i,
};
type Part = keyof typeof wholeEnds;
const parts: readonly Part[] = ['function', 'file', 'module'];

const lettersOf = (text: string): string => text.replace(/[^\p{L}\d]/gu, '').toLowerCase();
/** A reader may have tidied the start of a path, and marked the end of a name. */
const asPrinted = (text: string): string => baseName(text).replace(/:*…?$/, '');

function endsWithNumber({ text }: LastLine, value: string | number | undefined): boolean {
  const digits = /(?:0x|\b)([\da-f]{1,16})$/i.exec(text.slice(-18))?.[1];
  if (value === undefined || digits === undefined) return false;
  return digits === String(value) || BigInt(`0x${digits}`) === BigInt(value);
}

function endsWithCause(last: LastLine, { type, message, address, code, thread = {} }: LoggedEvent): boolean {
  const ending = lettersOf(last.text.slice(-longestEnd));
  const texts = [type, message, thread.name].map((text = '') => lettersOf(text).slice(-longestQuotation));
  const numbers = [address, code, thread.pid, thread.systemId];
  return (
    texts.some((text) => text !== '' && ending.endsWith(text)) || numbers.some((each) => endsWithNumber(last, each))
  );
}

/** A frame may have been wrapped, or have its place on a line of its own. */
function isReadFrom(last: LastLine, frame: Frame): boolean {
  const { text } = last;
  if (endsWithNumber(last, frame.offset) || (frame.file && text.includes(`${frame.file}:${frame.line}`))) return true;
  const printed = parts.flatMap((part) => frame[part] ?? []).map(asPrinted);
  return (
    printed.some((each) => text.endsWith(each)) || (printed.length > 0 && printed.every((each) => text.includes(each)))
  );
}

/** Whether the last line begins as the frame before it does, though too little of it is left to be read. */
function followsLastFrame(last: LastLine, { stack }: LoggedEvent): boolean {
  const [frame, text] = [stack.at(-1), last.before.at(-1)];
  if (!frame || text === undefined || text !== last.siblings.at(-1) || isOutermost(frame)) return false;
  return isReadFrom({ ...last, text }, frame) && !isReadFrom(last, frame);
}

/** The other frames of the stack show what its printer puts after each part. */
function isPlainlyCut(frame: Frame, part: Part, others: readonly Frame[], { before }: LastLine): boolean {
  const [text = '', end] = [frame[part], wholeEnds[part]];
  const alike = others.flatMap((other) => other[part] ?? []);
  const lacksLine = part === 'file' && frame.line === undefined && others.some((other) => other.line !== undefined);
  const isSeenWhole = alike.includes(text) || before.some((line) => `${line} `.includes(` ${text} `));
  if ((end.test(text) && !lacksLine) || isSeenWhole || (part === 'function' && isEntryPoint(frame))) return false;
  if (part === 'module' && alike.length === 0 && !text.includes('/lib/')) return false;
  // A function of C has no parameters where those of C++ do, and a program no extension where libraries do.
  const mayBeBare =
    part === 'function' ? !text.includes('::') : part === 'module' && !/(^|\/)lib[^/]*(\/[^/]*)?$/.test(text);
  const endsLine = (other: string): boolean =>
    (mayBeBare || !end.test(other)) && !other.startsWith('<') && before.some((line) => line.endsWith(other));
  return !alike.some(endsLine);
}

function judged(read: Frame, stack: readonly Frame[], last: LastLine): { frames: Frame[]; isDoubted: boolean } {
  const others = stack.filter((other) => other !== read);
  // A stack that has come to its outer end was not cut, unless the log shows otherwise.
  const mayBeCut = last.isAbrupt || !stack.some(isEntryPoint);
  const frame = mayBeCut && last.stump !== undefined ? soundParts(read, last, others) : read;
  const isMarked = read.function?.endsWith('…') === true;
  if ((frame.function ?? frame.file ?? frame.module ?? frame.offset) === undefined)
    return { frames: [], isDoubted: isMarked };
  const part = parts.find((each) => frame[each] && last.text.endsWith(asPrinted(frame[each])));
  const text = (part && frame[part]) ?? '';
  const isCut = part !== undefined && isPlainlyCut(frame, part, others, last);
  const isOpenText =
    part !== undefined &&
    (part !== 'function' || !/^(?:main|_start)$/.test(text)) &&
    (last.isAbrupt || !/[)\]]$/.test(text));
  // Most whole frames end in a number, so one is doubted only if its line has no end.
  const isOpen = isOpenText || (last.isAbrupt && [frame.line, frame.offset].some((each) => endsWithNumber(last, each)));
  return { frames: [isCut ? { ...frame, [part]: `${text}…` } : frame], isDoubted: isMarked || (mayBeCut && isOpen) };
}

export function withEndMarked(event: LoggedEvent, last: LastLine, lacks: Output['lacks']): LoggedEvent {
  if (last.text === '') return event;
  const quotation = /\S*$/.exec(last.text.slice(-longestQuotation))?.[0] ?? '';
  const doubt = `The log ends with "${quotation}", which may have been cut short.`;
  if (last.isAbrupt && (endsWithCause(last, event) || followsLastFrame(last, event))) lacks(doubt);
  return withStacks(event, (stack) =>
    stack.flatMap((frame, depth) => {
      // Some printers begin with the outermost frame, and some give a host after the calls that were inlined into it.
      const mayBeLast = depth === 0 || depth === stack.length - 1 || stack[depth - 1]?.inlined;
      if (!mayBeLast || !isReadFrom(last, frame)) return frame;
      const { frames, isDoubted } = judged(frame, stack, last);
      if (isDoubted) lacks(doubt);
      return frames;
    }),
  );
}
