import { NO_CONDITIONS } from './build-conditions';
import type { BuildCondition, Comment, MacroUse, Span } from './model';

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
  /** It begins a statement that OpenMP runs on other threads. */
  beginsParallel?: boolean;
  /** Absent for a token that no macro has touched. */
  readonly origin: Origin | undefined;
}

/** How a token came through the expansion of a macro. */
export interface Origin {
  /** The use whose macro has the token in its text. The token then has the span of that use. */
  readonly use?: MacroUse;
  readonly argument?: Argument;
  /** It names a macro that was being expanded when it was met, and so is never expanded. */
  readonly isFinal?: boolean;
}

/** One argument that is written in the use of a macro. */
export interface Argument {
  readonly of: MacroUse;
  /** The argument in which that use is written. */
  readonly outer?: Argument;
  readonly depth: number;
}

/** The written text that gave a run of tokens. If the run crosses the edge of an argument, that is the whole use. */
export function writtenSpanOf(first: Token, last: Token): Span & { readonly argument?: Argument } {
  let [from, to]: [Span, Span] = [first, last];
  let [left, right] = [first.origin?.argument, last.origin?.argument];
  while (left !== right) {
    if (left && left.depth >= (right?.depth ?? 0)) [from, left] = [left.of, left.outer];
    else if (right) [to, right] = [right.of, right.outer];
  }
  return { start: Math.min(from.start, to.start), end: Math.max(from.end, to.end), argument: left };
}

// Unterminated strings and comments match too, so half-typed code always scans.
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const LINE_COMMENT = String.raw`//(?:\\\r?\n|[^\r\n])*`;
const QUOTED = String.raw`"(?:\\\r\n|\\[^]|[^"\\\r\n])*"?|'(?:\\[^]|[^'\\\r\n])*'?`;
const RAW_STRING = String.raw`R"(?<delimiter>[^\s()\\"]{0,16})\([^]*?(?:\)\k<delimiter>"|$)`;

const COMMENT = new RegExp(`${BLOCK_COMMENT}|${LINE_COMMENT}`, 'y');
const STRING = new RegExp(`(?:u8|[uUL])?(?:${RAW_STRING}|${QUOTED})(?:(?<=")(?:sv?|_(?:[a-z]\\w*)?)\\b)?`, 'y');
const DIRECTIVE = new RegExp(String.raw`#(?:\\[ \t]*(?:\r\n?|\n)|${BLOCK_COMMENT}|${QUOTED}|(?!//)[^\r\n])*`, 'y');
/** A quicker test for most words: those in ASCII that are not the prefix of a string. */
const PLAIN_WORD = /[A-Za-z_]\w*(?=[ -!#%&(-/:-@[-^\t\r\n{-~])/y;
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/uy;
const NUMBER = /\.?\d(?:[eEpP][+-]|'\w|[\w.])*/y;
/** Generated data can hold millions of numbers that do not matter here, so a stretch of them is one token. */
const NUMBER_TABLE = /\d[\da-fxul]*,[\da-fxul,\s]{200,4000}(?=,)/iy;
const PUNCTUATION = /->\*?|\.\.\.|::|\+\+|--|&&|\|\||##|<=>|(?:<<|>>|[-+*/%&|^!=<>])=?|[^]/y;
const BLANK = /[\s\\\0\x1a]/y; // eslint-disable-line no-control-regex -- DOS editors end a file with Ctrl-Z

/** A directive, or something in which a `#` starts none. A quote after a digit only separates digits. */
const DIRECTIVE_OR_COVER = new RegExp(
  String.raw`${DIRECTIVE.source}|${BLOCK_COMMENT}|${LINE_COMMENT}|${RAW_STRING}|\b\d\w*(?:'\w+)+|${QUOTED}`,
  'g',
);

/** An editor stays open for days, and meets every half-typed name. */
const MAX_NAMES = 500_000;
const NAMES = new Map<string, string>();

/** One string for each name. It is hashed once, compares by its address, and does not keep a source's text alive. */
function interned(name: string): string {
  const known = NAMES.get(name);
  if (known !== undefined) return known;
  if (NAMES.size === MAX_NAMES) NAMES.clear();
  // The name of a property is the engine's own unique copy.
  const [unique = name] = Object.keys({ [name]: true });
  NAMES.set(unique, unique);
  return unique;
}

export interface Scan {
  readonly tokens: Token[];
  readonly comments: Comment[];
}

/** Splits C++ into tokens. A preprocessor line is one token. `offset` is where the text stands in its file. */
export function scan(text: string, offset = 0): Scan {
  const tokens: Token[] = [];
  const comments: Comment[] = [];
  let at = 0;
  let startsLine = true as boolean;

  const matches = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    return pattern.test(text);
  };
  const take = (kind: Token['kind'], end: number): void => {
    const spelling = kind === 'word' ? interned(text.slice(at, end)) : text.slice(at, end);
    const masked = kind === 'string' ? '""' : kind === 'number' ? '0' : spelling;
    tokens.push({
      kind,
      text: spelling,
      start: offset + at,
      end: offset + end,
      startsLine,
      masked,
      trailer: '',
      builds: NO_CONDITIONS,
      origin: undefined,
    });
    at = end;
    startsLine = false;
  };

  // The commonest characters come first, and need no pattern.
  while (at < text.length) {
    const character = text.charAt(at);
    switch (character) {
      case '\n':
      case '\r':
        startsLine = true;
        at++;
        continue;
      case ' ':
      case '\t':
        at++;
        continue;
      case '(':
      case ')':
      case ';':
      case ',':
      case '{':
      case '}':
        take('punctuation', at + 1);
        continue;
    }
    if (character === '/' && matches(COMMENT)) {
      comments.push({ start: offset + at, end: offset + COMMENT.lastIndex, text: text.slice(at, COMMENT.lastIndex) });
      at = COMMENT.lastIndex;
    } else if (character === '#' && startsLine && matches(DIRECTIVE)) take('directive', DIRECTIVE.lastIndex);
    else if (matches(PLAIN_WORD)) take('word', PLAIN_WORD.lastIndex);
    else if (matches(STRING)) take('string', STRING.lastIndex);
    else if (matches(WORD)) take('word', WORD.lastIndex);
    else if (matches(NUMBER_TABLE)) take('number', NUMBER_TABLE.lastIndex);
    else if (matches(NUMBER)) take('number', NUMBER.lastIndex);
    else if (matches(BLANK)) at++;
    else if (matches(PUNCTUATION)) take('punctuation', PUNCTUATION.lastIndex);
  }
  return { tokens, comments };
}

export function wordAt(text: string, offset: number): string | undefined {
  WORD.lastIndex = offset;
  return WORD.exec(text)?.[0];
}

/** Finds the preprocessor lines alone, which is several times quicker than a whole scan. */
export function scanDirectives(text: string, offset = 0): { start: number; text: string }[] {
  const directives = [];
  for (const { 0: found, index } of text.includes('#') ? text.matchAll(DIRECTIVE_OR_COVER) : [])
    if (found.startsWith('#')) directives.push({ start: offset + index, text: found });
  return directives;
}

/** The tokens of a part of a preprocessor line. */
export function scanLine(text: string): Token[] {
  // With a token before it, a `#` is not taken for the start of a directive.
  return scan(`;${text.replace(/\\[ \t]*(\r\n?|\n)/g, '').replace(/[\r\n]/g, ' ')}`).tokens.slice(1);
}
