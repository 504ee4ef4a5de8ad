// Symbolic values. A term says how a value follows from what its function was given, so that a caller can put its own
// values in. An object, a pointer to it and a reference to it are all the same term.
import { looksLike } from '../platform/guesses';
import { combine } from './arithmetic';
import type { Outcome } from './outcomes';

/** Two terms with the same key have the same value. */
export type Term = { readonly key: string } & (
  | { readonly kind: 'number'; readonly value: number }
  /** A constant whose value is not known. Two with different names are taken to differ. */
  | { readonly kind: 'constant' }
  | { readonly kind: 'text'; readonly text: string }
  /** Something that the function is given. */
  | { readonly kind: 'input' }
  /** Whatever lies outside the program's sources: files, users, other libraries. */
  | { readonly kind: 'world' }
  | { readonly kind: 'field'; readonly of: Term; readonly name: string }
  | { readonly kind: 'operation'; readonly operator: string; readonly operands: readonly Term[] }
  /** A value that depends on its sources, in a way that is not followed. */
  | { readonly kind: 'unknown'; readonly sources: readonly Term[] }
  /** A lambda or a function. An exception in flight is one too, whose call throws it again. */
  | { readonly kind: 'callable'; readonly parameters: readonly Term[]; readonly outcomes: readonly Outcome[] }
);

export type TermOf<K extends Term['kind']> = Term & { readonly kind: K };

/** A term with a longer key than this is given up for an unknown, so that a chain of assignments cannot swell one. */
const MAX_KEY = 200;
const MAX_SOURCES = 6;

/** The source of a value in which the world has had some part. That is so of most values, and tells little. */
export const WORLD: Term = { kind: 'world', key: 'world' };
/** The source of a value that the world has simply told: a call's result, what was read, the state of a stream. */
export const ANSWER: Term = { kind: 'world', key: 'answer' };
/** The part of the world that fails only if it is misused or memory runs out, such as a mutex or the clock. */
export const RELIABLE: Term = { kind: 'world', key: 'reliable' };
/** The source of a piece of text that a regular expression has matched, and so has the form that its author expects. */
export const MATCHED: Term = { kind: 'world', key: 'matched' };
export const THIS = input('this');
/** The object whose fields are the global variables. */
export const GLOBALS = input('globals');
/** The exception that some caller's handler is handling. */
export const ACTIVE_EXCEPTION = input('active');

/** The field that holds how many elements a container, a string or an `optional` has. */
export const SIZE = 'size()';
/** The operator that gives a pointer to a scalar, and the field through which that is read. */
export const ADDRESS = 'address';
/** The operator of `!`, and that of a braced list. */
export const NOT = '!';
export const LIST = 'list';
/** The operator that tells whether an `exception_ptr` was filled where we could see it. */
export const IS_SEEN = 'is-seen';
/** The field that holds the type of what a `variant` holds. */
export const ALTERNATIVE = 'index()';
/** The operator that gives the size of a type, where that depends on the platform. */
export const SIZE_OF = 'sizeof';
/** The operator that tells named constants apart. */
export const IDENTITY = 'identity';
/** The operator that tells whether a container has a key. */
export const HAS = 'has';
/** What a string's own methods that search begin with, to tell them from those of a map. */
export const SEARCH = 'string::';
export const NPOS = constant('npos');
/** The operators that tell whether a text starts with a number in some base, and whether that has at most so many digits. */
export const STARTS_WITH_NUMBER = 'starts-with-number';
export const FITS = 'fits';
/** The operator that tells whether a text holds nothing but digits. */
export const ALL_DIGITS = 'all-digits';
/** The operator that tells whether a text is known to parse. One that is written in the program is taken to. */
const IS_WELL_FORMED = 'is-well-formed';
/** The operator that puts a floating number among the integers: a whole one at twice its value, any other between. */
export const ORDER = 'order';

/** The operators on floating numbers. Those that integers have too are renamed, so that no range is claimed for them. */
const REAL_OPERATORS: Readonly<Partial<Record<string, (a: number, b: number) => number>>> = {
  '<': (a, b) => Number(a < b),
  '>': (a, b) => Number(a > b),
  '==': (a, b) => Number(a === b),
  'real+': (a, b) => a + b,
  'real-': (a, b) => a - b,
  'real*': (a, b) => a * b,
  'real/': (a, b) => a / b,
};

export function input(key: string): Term {
  return { kind: 'input', key };
}

export function parameter(index: number): Term {
  return input(`$${index}`);
}

export function number(value: number): Term {
  return { kind: 'number', key: String(value), value: value + 0 };
}

/** Ranges hold only integers, so a fraction is a constant that is named by its value. */
export function realNumber(value: number): Term {
  return Number.isSafeInteger(value) ? number(value) : constant(String(value));
}

export function constant(name: string): Term {
  return { kind: 'constant', key: name };
}

export function text(content: string): Term {
  return { kind: 'text', key: `"${hashOf(content)}"`, text: content };
}

export function isWellFormed(term: Term): Term {
  return operation(IS_WELL_FORMED, [term]);
}

export function unknown(id: string, from: readonly Term[] = []): Term {
  return { kind: 'unknown', key: `?${id}`, sources: sourcesOf(from) };
}

export function field(of: Term, name: string): Term {
  if (name === SIZE && of.kind === 'text') return number(of.text.length);
  if (name === SIZE && of.kind === 'operation' && of.operator === LIST) return number(of.operands.length);
  const [whole, start, length] = name === SIZE ? operandsOf(of, 'substr') : [];
  if (whole && start?.kind === 'number') {
    const rest = operation('-', [field(whole, SIZE), start]);
    if (!length || length.kind === 'number') return length ? operation('min', [length, rest]) : rest;
  }
  if (name === SIZE && isJoinedText(of))
    return operation(
      '+',
      operandsOf(of, '+').map((part) => (part.kind === 'number' ? number(1) : field(part, SIZE))),
    );
  return bounded({ kind: 'field', key: `${of.key}.${name}`, of, name });
}

/** Works out what it can, and gives sums and differences a form in which equal ones have the same key. */
export function operation(operator: string, operands: readonly Term[]): Term {
  const [left, right] = operands;
  const folded = left?.kind === 'number' && right?.kind === 'number' && combine(operator, left.value, right.value);
  if (typeof folded === 'number') return number(folded);
  const real = left && right && REAL_OPERATORS[operator]?.(Number(left.key), Number(right.key));
  if (typeof real === 'number' && Number.isFinite(Number(left?.key) + Number(right?.key) + real))
    return realNumber(real);
  if (left && right && (operator === '+' || operator === '-')) return linear(operator, left, right);
  if (operator === IDENTITY && (left?.kind === 'constant' || left?.kind === 'text')) return number(hashOf(left.key));
  if (operator === '~' && left?.kind === 'number') return number(-left.value - 1);
  if (operator === '%' && operandsOf(left, '*').some(({ key }) => key === right?.key)) return number(0);
  if (operator === '&' && right?.kind === 'number' && operandsOf(left, '|').some(({ key }) => key === right.key))
    return right;
  if (operator === NOT && left?.kind === 'number') return number(Number(left.value === 0));
  if (
    operator === IS_SEEN &&
    sourcesOf(operands).some(({ kind, key }) => kind === 'callable' || key === ACTIVE_EXCEPTION.key)
  )
    return number(1);
  if (operator === ORDER && left && isConstant(left) && Number.isFinite(Number(left.key)))
    return number(Math.floor(Number(left.key)) + Math.ceil(Number(left.key)));
  return (left && ofWrittenText(operator, left, operands.slice(1))) ?? applied(operator, operands);
}

/** The result of an operation on a text, if enough of that is written in the program. */
function ofWrittenText(operator: string, subject: Term, [operand, another]: readonly Term[]): Term | undefined {
  if (operator === IS_WELL_FORMED) return isWritten(subject) ? number(1) : undefined;
  if (subject.kind !== 'text') return undefined;
  if (operator === `${SEARCH}find`) return operand && !another ? positionIn(subject.text, operand) : undefined;
  if (operator !== STARTS_WITH_NUMBER && operator !== FITS) return undefined;
  const form = operator === STARTS_WITH_NUMBER && operand?.key === '16' ? /^\s*[-+]?([\da-f]*)/i : /^\s*[-+]?\.?(\d*)/;
  const digits = form.exec(subject.text)?.[1]?.length ?? 0;
  return number(Number(operator === FITS ? digits <= Number(operand?.key) : digits > 0));
}

/** A number that is printed into a text adds nothing but digits. */
function isWritten(term: Term): boolean {
  if (term.kind !== 'operation') return term.kind === 'text' || isConstant(term);
  return term.operator === 'to_string' || (term.operator === '+' && term.operands.every(isWritten));
}

/** Whether it is a sum of strings, as far as a written one among them shows that. */
function isJoinedText(term: Term): boolean {
  return operandsOf(term, '+').some((part) => part.kind === 'text' || isJoinedText(part));
}

/** The position is a named constant, since only such are known to differ from `npos`. */
function positionIn(content: string, sought: Term): Term | undefined {
  const part = sought.kind === 'number' ? String.fromCharCode(sought.value) : sought.kind === 'text' && sought.text;
  if (part === false) return undefined;
  return content.includes(part) ? constant(`position:${content.indexOf(part)}`) : NPOS;
}

/** An operation of which nothing is known but that it depends on its operands alone. */
export function applied(operator: string, operands: readonly Term[]): Term {
  return bounded({
    kind: 'operation',
    key: `${operator}(${operands.map(({ key }) => key).join()})`,
    operator,
    operands,
  });
}

function linear(operator: '+' | '-', left: Term, right: Term): Term {
  const [[a, aOffset], [b, bOffset]] = [splitOffset(left), splitOffset(right)];
  const offset = operator === '+' ? aOffset + bOffset : aOffset - bOffset;
  const base = operator === '-' ? difference(a, b) : a && b ? applied('+', [a, b]) : (a ?? b);
  if (!base || offset === 0) return base ?? number(offset);
  return applied('+', [base, number(offset)]);
}

function difference(a: Term | undefined, b: Term | undefined): Term | undefined {
  if (!b) return a;
  if (a?.key === b.key) return undefined;
  const [start, distance] = operandsOf(a, '+');
  if (start?.key === b.key) return distance;
  // What `find` gives differs from `end` exactly if the container has the key.
  const sought = [a, b].flatMap((side) => operandsOf(side, 'find'));
  if (sought.length === 2 && [a, b].some((side) => operandsOf(side, 'end').length > 0)) return applied(HAS, sought);
  return applied('-', [a ?? number(0), b]);
}

/** `x + 3` as `x` and 3. A number has no first part. */
export function splitOffset(term: Term): [base: Term | undefined, offset: number] {
  if (term.kind === 'number') return [undefined, term.value];
  const [base, offset] = operandsOf(term, '+');
  return offset?.kind === 'number' ? [base, offset.value] : [term, 0];
}

/** None, unless the term is an operation with that operator. */
export function operandsOf(term: Term | undefined, operator: string): readonly Term[] {
  return term?.kind === 'operation' && term.operator === operator ? term.operands : [];
}

export function isConstant({ kind }: Term): boolean {
  return kind === 'number' || kind === 'constant';
}

export function isParameter({ kind, key }: Term): boolean {
  return kind === 'input' && key.startsWith('$');
}

/** A parameter, or its length. Any other field of it is the state of an object. */
export function isArgument(term: Term): boolean {
  if (term.kind === 'field') return (term.name === SIZE || term.name === ALTERNATIVE) && isArgument(term.of);
  return term.kind === 'input' && /^[$#]/.test(term.key);
}

/** Whether no object's state has a part in a value. Texts and globals are taken for the tables that it is read with. */
export function isReadFromArguments(sources: readonly Term[]): boolean {
  return sources.every((source) => isArgument(source) || (inputBehind(source) ?? GLOBALS).key === GLOBALS.key);
}

export function isErrorCode({ kind, key }: Term): boolean {
  return kind === 'constant' && looksLike.errorCode(key);
}

/** The input of which a term is a field, or a field of a field, or which it is itself. */
export function inputBehind(term: Term): Term | undefined {
  return term.kind === 'field' ? inputBehind(term.of) : term.kind === 'input' ? term : undefined;
}

/** What the values depend on: the world, inputs and their fields, texts and callables. */
export function sourcesOf(terms: readonly Term[]): Term[] {
  const sources: Term[] = [];
  for (const term of terms) addSourcesOf(term, sources);
  return sources;
}

function addSourcesOf(term: Term, sources: Term[]): void {
  if (term.kind === 'operation') for (const operand of term.operands) addSourcesOf(operand, sources);
  else if (term.kind === 'unknown') for (const source of term.sources) addSource(inherited(source), sources);
  else if (term.kind === 'field' && !inputBehind(term))
    // A member of an object that has changed is still that member.
    for (const source of term.of.kind === 'unknown' ? term.of.sources : sourcesOf([term.of]))
      addSource(source.key === THIS.key ? field(THIS, term.name) : inherited(source), sources);
  else if (!isConstant(term)) addSource(term, sources);
}

/** What merely depends on an answer is no answer itself. */
export function inherited(source: Term): Term {
  return source.key === ANSWER.key ? WORLD : source;
}

function addSource(source: Term, sources: Term[]): void {
  if (sources.length >= MAX_SOURCES && source.kind !== 'world') return;
  for (const { key } of sources) if (key === source.key) return;
  sources.push(source);
}

/** Whether it is an answer of the world, a part of one, or is worked out from one in a way that is followed. */
export function holdsAnswer(term: Term): boolean {
  if (term.kind === 'operation') return term.operands.some(holdsAnswer);
  if (term.kind === 'field') return holdsAnswer(term.of);
  return term.kind === 'unknown' ? term.sources.some(holdsAnswer) : term.key === ANSWER.key;
}

/** The sources of a value that is a copy, a part or a measure of the terms, and so is an answer if one of them is. */
export function readFrom(terms: readonly Term[]): readonly Term[] {
  return terms.some(holdsAnswer) ? [ANSWER, ...terms] : terms;
}

/** Whether it holds no unknown, and so means something to a caller. */
export function isExpressible(term: Term): boolean {
  if (term.kind === 'operation') return term.operands.every(isExpressible);
  return term.kind === 'field' ? isExpressible(term.of) : term.kind !== 'unknown' && term.kind !== 'world';
}

function bounded(term: Term): Term {
  if (term.key.length <= MAX_KEY) return term;
  return unknown(`#${hashOf(term.key)}`, readFrom([term.kind === 'field' ? term.of : term]));
}

/** FNV-1a. */
export function hashOf(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 16_777_619);
  return hash >>> 0;
}
