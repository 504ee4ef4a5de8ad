import type { BuildCondition, Comment, Span } from './model';

export interface Token extends Span {
  readonly kind: 'word' | 'number' | 'string' | 'punctuation' | 'directive';
  readonly text: string;
  readonly startsLine: boolean;
  /** What the parser is shown in its place. Empty hides the token. */
  masked: string;
  /** What the parser is shown after it. */
  trailer: string;
  /** The `#if` branches that it lies in. */
  builds: readonly BuildCondition[];
}

// Unterminated strings and comments match too, so half-typed code always scans.
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const LINE_COMMENT = String.raw`//(?:\\\r?\n|[^\r\n])*`;
const QUOTED = String.raw`"(?:\\\r\n|\\[^]|[^"\\\r\n])*"?|'(?:\\[^]|[^'\\\r\n])*'?`;
const RAW_STRING = String.raw`R"(?<delimiter>[^\s()\\"]{0,16})\([^]*?(?:\)\k<delimiter>"|$)`;

const COMMENT = new RegExp(`${BLOCK_COMMENT}|${LINE_COMMENT}`, 'y');
const STRING = new RegExp(`(?:u8|[uUL])?(?:${RAW_STRING}|${QUOTED})(?:(?<=")(?:sv?|_[a-z]\\w*)\\b)?`, 'y');
const DIRECTIVE = new RegExp(String.raw`#(?:\\[ \t]*(?:\r\n?|\n)|${BLOCK_COMMENT}|${QUOTED}|(?!//)[^\r\n])*`, 'y');
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/uy;
const NUMBER = /\.?\d(?:[eEpP][+-]|'\w|[\w.])*/y;
const PUNCTUATION = /->\*?|\.\.\.|::|\+\+|--|&&|\|\||##|(?:<<|>>|[-+*/%&|^!=<>])=?|[^]/y;
const BLANK = /[\s\\\0\x1a]/; // eslint-disable-line no-control-regex -- DOS editors end a file with Ctrl-Z

const EVERY_BUILD: readonly BuildCondition[] = [];

export interface Scan {
  readonly tokens: Token[];
  readonly comments: Comment[];
}

/** Splits C++ into tokens. A preprocessor line is one token. */
export function scan(text: string): Scan {
  const tokens: Token[] = [];
  const comments: Comment[] = [];
  let start = 0;
  const line = { isEmpty: true };

  const matches = (pattern: RegExp): boolean => {
    pattern.lastIndex = start;
    return pattern.test(text);
  };
  const take = (kind: Token['kind'], pattern: RegExp): boolean => {
    if (!matches(pattern)) return false;
    const end = pattern.lastIndex;
    const spelling = text.slice(start, end);
    const masked = kind === 'string' ? '""' : kind === 'number' ? '0' : spelling;
    tokens.push({
      kind,
      text: spelling,
      start,
      end,
      startsLine: line.isEmpty,
      masked,
      trailer: '',
      builds: EVERY_BUILD,
    });
    start = end;
    line.isEmpty = false;
    return true;
  };

  while (start < text.length) {
    const character = text.charAt(start);
    if (character === '\n' || character === '\r') {
      line.isEmpty = true;
      start++;
    } else if (character === ' ' || BLANK.test(character)) {
      start++;
    } else if (character === '/' && matches(COMMENT)) {
      comments.push({ start, end: COMMENT.lastIndex, text: text.slice(start, COMMENT.lastIndex) });
      start = COMMENT.lastIndex;
    } else if (character === '#' && line.isEmpty) {
      take('directive', DIRECTIVE);
    } else if (!take('string', STRING) && !take('word', WORD) && !take('number', NUMBER)) {
      take('punctuation', PUNCTUATION);
    }
  }
  return { tokens, comments };
}

export function isMacroName(name: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$|^_[A-Z]\d*$|_(API|EXPORT)$/.test(name);
}
