/** Reads C++ source as tokens in nested brackets. Nothing is preprocessed, so the result is a likely reading only. */

export interface Token {
  /** Of a group: its opening bracket. */
  text: string;
  line: number;
  lastLine: number;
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
  let line = 1;
  for (const [text, skipped] of source.matchAll(tokenPattern)) {
    if (skipped !== undefined) line += skipped.split('\n').length - 1;
    else if (Object.hasOwn(openers, text)) {
      const group = open.pop();
      if (!group || group.text !== openers[text]) return undefined;
      group.lastLine = line;
    } else {
      const token: Token = { text, line, lastLine: line, inside: '([{'.includes(text) ? [] : undefined };
      (open.at(-1)?.inside ?? file).push(token);
      if (token.inside && open.push(token) > deepest) return undefined;
    }
  }
  return open.length === 0 ? file : undefined;
}
