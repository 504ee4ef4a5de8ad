// How a function's name shows in text that is not parsed: as it is, as a linker spells it, or in pieces.
import { countWhile } from '../../../common/search';
import { looksLike } from '../platform/guesses';
import type { Span } from './model';
import { scan, wordAt } from './tokens';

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

/**
 * Finds where a name occurs in C++, apart from its comments and the paths of its headers. It keeps only offsets, so
 * that there is room for one for each file.
 */
export class NameIndex {
  private readonly wordStarts: Int32Array;
  private readonly strings: Span[] = [];

  constructor(private readonly text: string) {
    const starts: number[] = [];
    const add = (part: string, offset: number): void => {
      for (const { kind, text: spelling, start, end } of scan(part, offset).tokens) {
        if (kind === 'word') starts.push(start);
        else if (kind === 'string') this.strings.push({ start, end });
        else if (kind === 'directive' && !/^#\s*include/.test(spelling)) add(spelling.replaceAll('#', ' '), start);
      }
    };
    add(text, 0);
    this.wordStarts = Int32Array.from(starts);
  }

  occurrencesOf(name: string): { start: number; isInString: boolean }[] {
    const { text, wordStarts, strings } = this;
    const occurrences = [];
    for (let at = text.indexOf(name); at >= 0;) {
      const string = strings[countWhile(strings.length, (index) => (strings[index]?.start ?? 0) <= at) - 1];
      const isInString = string !== undefined && at < string.end;
      if (isInString) {
        const literal = text.slice(string.start, string.end);
        for (const offset of namesInString(literal).has(name) ? offsetsOfName(name, literal) : [])
          occurrences.push({ start: string.start + offset, isInString });
      } else {
        const nextWord = wordStarts[countWhile(wordStarts.length, (index) => (wordStarts[index] ?? 0) < at)];
        if (nextWord === at && wordAt(text, at) === name) occurrences.push({ start: at, isInString });
      }
      at = text.indexOf(name, isInString ? string.end : at + name.length);
    }
    return occurrences;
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
