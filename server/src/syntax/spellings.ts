// How a function's name shows in text that is not parsed: as it is, as a linker spells it, or in pieces.
import { remember } from '../../../common/remember';
import { looksLike } from '../platform/guesses';
import { scan, type Token } from './tokens';

const IDENTIFIER = /\w+/g;
const DEFINITION = /#[ \t]*define[ \t]+(\w+)((?:\\\r?\n|.)*)/g;
const PASTED = /\b\w+(?=[\s\\]*##)|(?<=##[\s\\]{0,80})\w+|(?<=^[ \t]{1,80})\w+(?=[ \t]*(?:$|\/))/g;
const SPLICED = /\b(\w+)\\\r?\n(\w+)/g;
const CALLEE = /\b(\w+)[ \t]*\(/g;
const ARGUMENTS = /(?:[^()]|\([^()]{0,200}\)){0,500}/y;

/** Returns the identifier itself, and the names of the functions whose mangled symbol it may be. */
function namesIn(identifier: string): string[] {
  if (!/^\d|_/.test(identifier)) return [identifier];
  // C has `_Save`, GCC 2 has `Save__6CStorei`, and Qt's `SLOT` makes `1Save`.
  const names = [identifier, identifier.replace(/^[_\d]+/, ''), identifier.replace(/(?<=.)__.*/, '')];
  // The Itanium ABI has `_ZN6CStore4SaveEi`.
  const length = /\d+/g;
  for (let match; identifier.includes('_Z') && (match = length.exec(identifier));) {
    // In a mangled name, the digits of a template's value or of a constructor may run into the length of the next name.
    for (const digits of new Set([match[0], match[0].slice(-1), match[0].slice(-2)]))
      names.push(identifier.slice(length.lastIndex, length.lastIndex + Number(digits)));
  }
  return names;
}

/** The form in which a file's `words` hold a name that occurs in a string. */
export function quoted(name: string): string {
  return `"${name}`;
}

/** Every name that `offsetsOfName` would find. */
export function namesInText(text: string): Set<string> {
  return new Set([...new Set(text.match(IDENTIFIER))].flatMap(namesIn));
}

/** Where a name stands in any text, on its own or in a symbol. */
export function offsetsOfName(name: string, text: string): number[] {
  const places: number[] = [];
  const isInWord = (offset: number): boolean => /\w/.test(text.charAt(offset));
  for (let at = text.indexOf(name); at >= 0;) {
    let [start, end] = [at, at + name.length];
    while (isInWord(start - 1)) start--;
    while (isInWord(end)) end++;
    // In `"\nSave"`, the `n` belongs to the escape and not to the name.
    const from = text.charAt(start - 1) === '\\' && start + 1 === at ? at : start;
    if (namesIn(text.slice(from, end)).includes(name)) places.push(at);
    at = text.indexOf(name, end);
  }
  return places;
}

/** The names in a C++ string literal. */
export function namesInString(literal: string): Set<string> {
  return namesInText(literal.replace(/\\./g, ' '));
}

/** Where each name occurs in C++, apart from its comments and the paths of its headers. */
export class NameIndex {
  private readonly tokens = new Map<string, Token[]>();

  constructor(text: string) {
    this.add(text, 0);
  }

  occurrencesOf(name: string): { start: number; isInString: boolean }[] {
    return (this.tokens.get(name) ?? []).flatMap(({ kind, text, start }) => {
      const isInString = kind === 'string';
      return (isInString ? offsetsOfName(name, text) : [0]).map((at) => ({ start: start + at, isInString }));
    });
  }

  private add(text: string, offset: number): void {
    for (const token of scan(text, offset).tokens) {
      if (token.kind === 'word') this.note(token.text, token);
      else if (token.kind === 'string') for (const name of namesInString(token.text)) this.note(name, token);
      else if (token.kind === 'directive' && !/^#\s*include/.test(token.text))
        this.add(token.text.replaceAll('#', ' '), token.start);
    }
  }

  private note(name: string, token: Token): void {
    remember(this.tokens, name, () => []).push(token);
  }
}

/**
 * The words that `##` may join, each with an offset: its operands, and the arguments and values of macros. `macros`
 * lists the macros whose names do not look like one.
 */
export function pasteableWords(text: string, macros?: ReadonlySet<string>): Map<string, number> {
  const words = new Map<string, number>();
  const ownMacros = new Set<string>();
  for (const { 1: name = '', 2: body = '', index } of text.matchAll(DEFINITION)) {
    ownMacros.add(name);
    for (const word of body.match(PASTED) ?? []) words.set(word, index);
  }
  // A line splice joins words too.
  for (const { 1: left = '', 2: right = '', index } of /\\\r?\n\w/.test(text) ? text.matchAll(SPLICED) : [])
    words.set(left, index).set(right, index);
  for (const { 0: opening, 1: callee = '', index } of text.matchAll(CALLEE)) {
    if (!looksLike.macro(callee) && !ownMacros.has(callee) && !macros?.has(callee)) continue;
    ARGUMENTS.lastIndex = index + opening.length;
    for (const argument of ARGUMENTS.exec(text)?.[0].split(',') ?? [])
      if (/^\w+$/.test(argument.trim())) words.set(argument.trim(), index);
  }
  return words;
}

/** Whether a text makes the name a `typedef`, an alias or a template's parameter, in any scope. */
export function standsForType(name: string, text: string): boolean {
  const declaring = String.raw`\btypedef\b[^;]*\b${name}\s*[;,]|\busing\s+${name}\s*=|\b(class|typename)\s+${name}\s*[,>=]`;
  return /^\w+$/.test(name) && new RegExp(declaring).test(text);
}
