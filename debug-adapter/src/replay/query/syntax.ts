/** Parses the one language of conditions, which filters, breakpoints, the console, the timeline and `show` share. */
import { UserError } from '../../../../common/errors';
import { groupsOf } from '../../../../common/groups';
import { outcomes, unwindKinds } from '../../trace/model';
import { matches } from '../../trace/patterns';

export const queryKeys = [
  'type',
  'code',
  'kind',
  'outcome',
  'caller',
  'site',
  'handler',
  'clause',
  'thread',
  'process',
  'message',
  'coroutine',
  'test',
] as const;

export interface Term {
  op: 'term';
  /** A bare word has none. */
  key: (typeof queryKeys)[number] | undefined;
  /** Any one of them will do. */
  values: string[];
}

export type Query = Term | { op: 'not'; operand: Query } | { op: 'and' | 'or'; operands: Query[] };

type Operator = 'and' | 'or' | 'not' | '(' | ')';
type Token = Operator | Term;

const choices: Record<string, readonly string[] | undefined> = { kind: unwindKinds, outcome: outcomes };
const deepestNesting = 100;

/** A minus before a digit belongs to a leave code. */
const operatorPattern = /^(?:(?:and|or|not)(?=[\s(]|$)|&&|\|\||[()!]|-(?!\d))/i;
const spellings: Record<string, Operator | undefined> = { '&&': 'and', '||': 'or', '!': 'not', '-': 'not' };
/** Two colons belong to a C++ name. */
const keyPattern = /^([a-z]+)(?::(?!:)|==?)\s*/i;

/** A plain value may hold whole pairs of parentheses, as `save(int, bool)` does. */
function lengthOfValue(text: string): number {
  if (text.startsWith('"')) return text.indexOf('"', 1) + 1 || text.length;
  let depth = 0;
  for (const { 0: sign, index } of text.matchAll(/[\s,()]/g)) {
    if (sign === '(') depth++;
    else if (depth === 0) return index;
    else if (sign === ')') depth--;
  }
  return text.length;
}

/** Gives the key that a text begins with, and what follows it. */
function splitKey(text: string): [Term['key'], string] {
  const [whole = '', name] = keyPattern.exec(text) ?? [];
  const key = queryKeys.find((known) => known === name?.toLowerCase());
  if (key) return [key, text.slice(whole.length)];
  // A file with no extension, as in `vector:120`, looks like a key.
  if (name === undefined || /^\w+:\d+(?![^\s,)])/.test(text)) return [undefined, text];
  throw new UserError(`"${name}" is not a key of a condition: use ${queryKeys.join(', ')}`);
}

function checkedValue(key: Term['key'], written: string): string {
  const value = written.replace(/^"(.*)"$/s, '$1');
  if (value === '') throw new UserError(key ? `"${key}:" needs a value` : 'a condition cannot hold an empty word');
  if (/^[=<>|&]+$/.test(written))
    throw new UserError(`a condition has no "${value}": write it as in type:std::* -message:timeout`);
  const allowed = choices[key ?? ''];
  if (allowed?.some((choice) => matches(value, choice)) === false)
    throw new UserError(`"${value}" is no ${key}: use ${allowed.join(', ')}`);
  return value;
}

function tokensOf(text: string): Token[] {
  if (text.split('"').length % 2 === 0) throw new UserError(`a quotation mark is not closed in ${text}`);
  const tokens: Token[] = [];
  for (let rest = text.trim(); rest !== '';) {
    const comma = /^[,\s]*/.exec(rest)?.[0] ?? '';
    rest = rest.slice(comma.length);
    const operator = operatorPattern.exec(rest)?.[0].toLowerCase();
    if (operator !== undefined) {
      tokens.push(spellings[operator] ?? (operator as Operator));
      rest = rest.slice(operator.length);
    } else if (rest !== '') {
      const [key, afterKey] = splitKey(rest);
      const previous = tokens.at(-1);
      // In `type:A,B` the second value has the key of the first.
      const continues = comma.includes(',') && !key && typeof previous === 'object';
      const term: Term = continues ? previous : { op: 'term', key, values: [] };
      const length = lengthOfValue(afterKey);
      term.values.push(checkedValue(term.key, afterKey.slice(0, length)));
      if (!continues) tokens.push(term);
      rest = afterKey.slice(length);
    }
  }
  return tokens;
}

const joined = (op: 'and' | 'or', operands: Query[]): Query =>
  (operands.length === 1 && operands[0]) || { op, operands };

/** Terms that stand side by side must all match, but those with the same key offer a choice. */
function sideBySide(operands: readonly Query[]): Query {
  const groups = groupsOf(operands, (operand) => (operand.op === 'term' && operand.key) || operand);
  return joined(
    'and',
    groups.map((group) => joined('or', group)),
  );
}

/** From the tightest to the loosest: `not`, standing side by side, `and`, `or`. */
class Parser {
  private readonly tokens: Token[];

  constructor(private readonly text: string) {
    this.tokens = tokensOf(text);
    if (this.tokens.filter((token) => token === '(' || token === 'not').length > deepestNesting)
      throw new UserError(`a condition may have at most ${deepestNesting} parentheses and negations`);
  }

  /** Gives what stands side by side at the outermost level. */
  whole(): Query[] {
    if (this.tokens.length === 0) return [];
    const operands = this.alternatives();
    if (this.tokens.length > 0) throw new UserError(`a parenthesis is not opened in ${this.text}`);
    return operands;
  }

  private take(operator: Operator): boolean {
    return this.tokens[0] === operator && this.tokens.shift() !== undefined;
  }

  private series(op: 'and' | 'or', next: () => Query[]): Query[] {
    const parts = [next()];
    while (this.take(op)) parts.push(next());
    return parts.length === 1 ? parts.flat() : [{ op, operands: parts.map(sideBySide) }];
  }

  private alternatives(): Query[] {
    return this.series('or', () => this.series('and', () => this.neighbours()));
  }

  private neighbours(): Query[] {
    const operands = [this.operand()];
    const endings: unknown[] = [undefined, 'and', 'or', ')'];
    while (!endings.includes(this.tokens[0])) operands.push(this.operand());
    return operands;
  }

  private operand(): Query {
    const token = this.tokens.shift();
    if (typeof token === 'object') return token;
    if (token === 'not') return { op: 'not', operand: this.operand() };
    if (token !== '(')
      throw new UserError(`a term is missing ${token ? `before "${token}" in` : 'at the end of'} ${this.text}`);
    const inside = sideBySide(this.alternatives());
    if (!this.take(')')) throw new UserError(`a parenthesis is not closed in ${this.text}`);
    return inside;
  }
}

/** Several conditions count as if they stood side by side. With none, everything matches. */
export function parseQuery(...texts: (string | undefined)[]): Query {
  return sideBySide(texts.flatMap((text = '') => new Parser(text).whole()));
}
