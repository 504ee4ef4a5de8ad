import type { BuildCondition } from './model';
import type { Token } from './tokens';

/** Names that the user has declared defined (`true`) or not. Any other name may be either. */
export type Defines = Readonly<Record<string, boolean>>;

/** An `#if` test with more tokens than this is not evaluated, and so may be true or false. */
const MAX_CONDITION_TOKENS = 500;

/** Reads the test of an `#if`, `#elif`, `#ifdef` or `#ifndef`: true or false where that is known. */
export function readCondition(
  directive: string,
  operands: readonly Token[],
  defines: Defines,
): BuildCondition | boolean {
  const words = operands.map(({ text }) => text).filter((text) => text !== 'defined');
  const spelling = directive.endsWith('ndef') ? ['!', ...words] : words;
  const known = spelling.length <= MAX_CONDITION_TOKENS ? evaluate(spelling, defines) : undefined;
  if (known !== undefined) return known;

  const bare = spelling.filter((text) => text !== '(' && text !== ')');
  const [first, second] = bare;
  if (bare.length === 1 && first) return { test: first, holds: true };
  if (bare.length === 2 && first === '!' && second) return { test: second, holds: false };
  return { test: asWritten(spelling), holds: true };
}

function asWritten(words: readonly string[]): string {
  return words
    .join(' ')
    .replace(/\( (\w+) \)/g, '$1')
    .replace(/ \( (<[^>]*>) \)/g, (_, header: string) => `(${header.replaceAll(' ', '')})`);
}

export function negate({ test, holds }: BuildCondition): BuildCondition {
  return { test, holds: !holds };
}

/** Three-valued logic over `!`, `&&` and `||`. Arithmetic is unknown. */
function evaluate(words: readonly string[], defines: Defines): boolean | undefined {
  for (const [operator, decisive] of [['||', true] as const, ['&&', false] as const]) {
    const values = splitAt(operator, words)?.map((part) => evaluate(part, defines));
    if (values) return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
  }
  const [first, ...rest] = words;
  if (first === '!') {
    const value = evaluate(rest, defines);
    return value === undefined ? undefined : !value;
  }
  if (first === '(' && rest.at(-1) === ')') return evaluate(rest.slice(0, -1), defines);
  if (first === undefined || rest.length > 0) return undefined;
  if (/^\d+$/.test(first)) return Number(first) !== 0;
  if (Object.hasOwn(defines, first)) return defines[first];
  return first === '__cplusplus' || first === 'true' ? true : first === 'false' ? false : undefined;
}

function splitAt(operator: string, words: readonly string[]): string[][] | undefined {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const word of words) {
    depth += Number(word === '(') - Number(word === ')');
    if (word === operator && depth === 0) parts.push([]);
    else parts.at(-1)?.push(word);
  }
  return parts.length > 1 ? parts : undefined;
}
