/** A reader that lacks the end of a line may take a frame's parts for each other. This keeps those that have their shape. */
import type { Frame } from '../../trace/model';
import type { LastLine } from './last-line';
import { openBrackets } from './names';

/** No name begins otherwise. Anything else is the start of a path, an address or a printer's word for no name. */
const nameStart = /^(?:[A-Za-z_~$#`]|\?[\w$?]\w|\(anon|<lambda|<signal|[-+]\[)/;
const qualifier = /^(?:const\b|volatile\b|&|\(anon|\[(?:clone|abi))/;
/** An offset, a bracket, a number or a path, or the word before a place. */
const otherPart = /^(?:[+([<\d]|(?:at|in|from) |(?:at?|in?|f|fr|fro|from)$|[^\s<(]*[/\\.])/;
const longestName = 4000;

/** A name that runs to the end of the log may have taken in the start of what follows it. */
function nameIn(text: string, isAtEnd: boolean): string {
  for (const { index } of text.slice(0, longestName).matchAll(/\s+|(?<=[\w)>])\+(?!\+)/g)) {
    const [name, rest] = [text.slice(0, index), text.slice(index).trimStart()];
    if (openBrackets(name) !== 0 || /operator\W*$/.test(name) || qualifier.test(rest)) continue;
    const hasParameters = /\)(?: const)?$/.test(name) && !name.startsWith('decltype');
    if (hasParameters) return 'const'.startsWith(rest) ? `${name}…` : name;
    if (isAtEnd ? otherPart.test(rest) : /^[+(]/.test(rest)) return name;
    // The words so far may be a type or the name, and are the start of the truth either way.
    if (isAtEnd && /^\w+(?:\s+\d+)?$/.test(rest)) return `${name}…`;
  }
  return text.replace(/\+0x[\da-f]*$/, '…');
}

function soundName(printed: string, { text, siblings }: LastLine, others: readonly Frame[]): string | undefined {
  const bare = printed.replace(/…$/, '');
  const name = nameIn(bare, text.endsWith(bare));
  const isPath = /^[^<(]*\//.test(name.replace(/operator.*/, ''));
  // A word that every line has, and no name, belongs to the printer.
  const isCommon = siblings.length > 1 && others.length > 0 && siblings.every((line) => line.includes(name));
  const isPrinters = isCommon && !others.some((other) => other.function?.includes(name));
  if (!nameStart.test(name) || isPath || isPrinters) return undefined;
  return name === bare ? printed : name;
}

export function soundParts(frame: Frame, last: LastLine, others: readonly Frame[]): Frame {
  const module = frame.module?.replace(/(?: \+|(?<!^\[.*)\]).*/, '');
  const isDigits = /^(?=.*\d)[\da-f]+$/.test(module ?? '');
  return {
    ...frame,
    function: frame.function ? soundName(frame.function, last, others) : undefined,
    module: isDigits ? undefined : module,
  };
}
