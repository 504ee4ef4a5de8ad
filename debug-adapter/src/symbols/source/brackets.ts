/** Reads C++ source as tokens in nested brackets. No macro is expanded, so the result is a likely reading only. */
import { Conditionals, type Lines } from './conditionals';

export interface Token extends Lines {
  /** Of a group: its opening bracket. */
  text: string;
  isFirstOnLine: boolean;
  /** The branch of an `#if` that it stands in, which may not have been compiled. */
  branch: Lines | undefined;
  /** What the brackets of a group hold. */
  inside?: Token[];
}

const unread = [
  /\/\/.*/,
  /\/\*[^]*?\*\//,
  /^[ \t]*#(?:.*\\\r?\n)*.*/,
  /(?:u8|[uUL])?R"(?<delimiter>[^\s()\\]*)\([^]*?\)\k<delimiter>"/,
  /"(?:[^"\\\n]|\\[^])*"/,
  /'(?:[^'\\\n]|\\.)*'/,
  /\d[\w.']*/,
  /\n/,
];
const tokenPattern = new RegExp(`(${unread.map(({ source }) => source).join('|')})|\\w+|::|->|\\.\\.\\.|\\S`, 'gm');
const openers: Partial<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };
/** Deeper brackets are not the work of a person, and would overflow the stack of whoever walks them. */
const deepest = 256;

/** Gives nothing if the brackets do not pair up, as when both branches of an `#if` open a block. */
export function readBrackets(source: string): Token[] | undefined {
  const file: Token[] = [];
  const open: Token[] = [];
  const conditionals = new Conditionals();
  let line = 1;
  let latestLine = 0;
  for (const [text, skipped] of source.matchAll(tokenPattern)) {
    if (skipped !== undefined) {
      conditionals.read(skipped, line);
      line += skipped.split('\n').length - 1;
      continue;
    }
    if (conditionals.isOff) continue;
    const isFirstOnLine = latestLine < line;
    latestLine = line;
    if (Object.hasOwn(openers, text)) {
      const group = open.pop();
      if (!group || group.text !== openers[text]) return undefined;
      group.lastLine = line;
    } else {
      const inside = '([{'.includes(text) ? [] : undefined;
      const token: Token = { text, line, lastLine: line, isFirstOnLine, branch: conditionals.branch, inside };
      (open.at(-1)?.inside ?? file).push(token);
      if (token.inside && open.push(token) > deepest) return undefined;
    }
  }
  return open.length === 0 ? file : undefined;
}
