import { UserError } from '../../../common/errors';
import { looksLike } from '../platform/guesses';
import { negate, readCondition, type Defines } from './build-conditions';
import type { BuildCondition } from './model';
import { scan, type Token } from './tokens';

const MAX_CONDITIONAL_DEPTH = 200;
const CONDITIONAL = /^#\s*(if|el|endif)/;

export interface MacroText {
  readonly name: string;
  readonly parameters?: readonly string[];
  readonly tokens: readonly Token[];
  readonly builds: readonly BuildCondition[];
}

export interface Preprocessed {
  /** The code, without directives. Each token knows the builds that it is part of. */
  readonly tokens: Token[];
  readonly includes: string[];
  readonly macros: MacroText[];
  readonly assumptions: { readonly at: number; readonly builds: readonly BuildCondition[] }[];
}

interface Branch {
  readonly condition: BuildCondition | boolean;
  readonly items: Item[];
}
interface Conditional {
  readonly kind: 'conditional';
  readonly start: number;
  readonly branches: Branch[];
}
type Item = Token | Conditional;

/**
 * Removes the directives. Where the branches of an `#if` hold whole statements they are all kept, one after the other,
 * and marked as alternatives. Otherwise only the first that can be live is kept.
 */
export function preprocess(tokens: readonly Token[], defines: Defines): Preprocessed {
  const result: Preprocessed = { tokens: [], includes: [], macros: [], assumptions: [] };

  const emit = (items: readonly Item[], builds: readonly BuildCondition[]): void => {
    items.forEach((item, index) => {
      if (item.kind === 'conditional') {
        emitConditional(item, builds, items[index + 1]);
      } else if (item.kind === 'directive') {
        collectDirective(item, builds, result);
      } else {
        item.builds = builds;
        result.tokens.push(item);
      }
    });
  };

  const emitConditional = (conditional: Conditional, outer: readonly BuildCondition[], following?: Item): void => {
    const live = liveBranches(conditional);
    const standsAlone = endsStatement(result.tokens.at(-1)) && !(following && continuesStatement(following));
    if (live.every(({ items }) => (standsAlone ? holdsWholeStatements(items) : codeOf(items).length === 0))) {
      for (const { items, builds } of live) emit(items, builds.length > 0 ? [...outer, ...builds] : outer);
    } else if (live[0]) {
      result.assumptions.push({ at: conditional.start, builds: live[0].builds });
      emit(live[0].items, outer);
    }
  };

  emit(nestConditionals(tokens, defines), []);
  return result;
}

/** Whether each `#if` that a part of a file touches lies wholly within it. */
export function closesItsConditionals(text: string): boolean {
  let depth = 0;
  for (const token of text.includes('#') ? scan(text).tokens : []) {
    const keyword = token.kind === 'directive' ? CONDITIONAL.exec(token.text)?.[1] : undefined;
    if (keyword === 'if') depth++;
    else if (keyword && depth === 0) return false;
    else if (keyword === 'endif') depth--;
  }
  return depth === 0;
}

function directiveParts(directive: Token): { keyword: string; operands: Token[] } {
  const [keyword, ...operands] = scan(directive.text.slice(1).replace(/\\[ \t]*(\r\n?|\n)/g, ' ')).tokens;
  return { keyword: keyword?.text ?? '', operands };
}

function nestConditionals(tokens: readonly Token[], defines: Defines): Item[] {
  const top: Item[] = [];
  const open: Conditional[] = [];
  let items = top;
  tokens.forEach((token, index) => {
    if (token.kind !== 'directive' || !CONDITIONAL.test(token.text)) {
      items.push(token);
      return;
    }
    const { keyword, operands } = directiveParts(token);
    if (keyword.startsWith('if')) {
      const conditional: Conditional = { kind: 'conditional', start: token.start, branches: [] };
      items.push(conditional);
      if (open.push(conditional) > MAX_CONDITIONAL_DEPTH)
        throw new UserError(`its #if lines nest deeper than the limit of ${MAX_CONDITIONAL_DEPTH}`);
    }
    if (keyword === 'endif') {
      open.pop();
    } else {
      const isIncludeGuard = keyword === 'ifndef' && definesName(tokens[index + 1], operands[0]?.text);
      const condition = keyword === 'else' || isIncludeGuard || readCondition(keyword, operands, defines);
      open.at(-1)?.branches.push({ condition, items: [] });
    }
    items = open.at(-1)?.branches.at(-1)?.items ?? top;
  });
  return top;
}

function definesName(token: Token | undefined, name: string | undefined): boolean {
  if (token?.kind !== 'directive') return false;
  const { keyword, operands } = directiveParts(token);
  return keyword === 'define' && operands[0]?.text === name;
}

function liveBranches({ branches }: Conditional): { items: Item[]; builds: BuildCondition[] }[] {
  const live = [];
  const earlierFailed: BuildCondition[] = [];
  for (const { condition, items } of branches) {
    if (condition === false) continue;
    live.push({ items, builds: condition === true ? earlierFailed : [...earlierFailed, condition] });
    if (condition === true) break;
    earlierFailed.push(negate(condition));
  }
  return live;
}

/** The code of one build: the first live branch stands for a nested `#if`. */
function codeOf(items: readonly Item[]): Token[] {
  return items.flatMap((item) => {
    if (item.kind === 'conditional') return codeOf(liveBranches(item)[0]?.items ?? []);
    return item.kind === 'directive' ? [] : item;
  });
}

function endsStatement(token: Token | undefined): boolean {
  return !token || [';', '{', '}', ':'].includes(token.text);
}

function continuesStatement(item: Item): boolean {
  return item.kind !== 'conditional' && ['else', ',', 'catch'].includes(item.text);
}

function holdsWholeStatements(items: readonly Item[]): boolean {
  const code = codeOf(items);
  if (code[0] && continuesStatement(code[0])) return false;
  let depth = 0;
  for (const { text } of code) {
    if (text === '{' || text === '(') depth++;
    else if ((text === '}' || text === ')') && --depth < 0) return false;
  }
  const lastLine = code.findLast(({ startsLine }) => startsLine);
  const endsWithMacro = lastLine !== undefined && looksLike.macro(lastLine.text) && code.at(-1)?.text !== ',';
  return depth === 0 && (endsStatement(code.at(-1)) || endsWithMacro);
}

function collectDirective(directive: Token, builds: readonly BuildCondition[], result: Preprocessed): void {
  const included = /^#\s*include\s*["<]([^">]+)/.exec(directive.text)?.[1];
  if (included !== undefined) {
    result.includes.push(included.replaceAll('\\', '/'));
    return;
  }
  const { keyword, operands } = directiveParts(directive);
  const [name, ...rest] = operands;
  if (keyword !== 'define' || !name) return;
  if (rest[0]?.text !== '(' || rest[0].start !== name.end) {
    result.macros.push({ name: name.text, tokens: rest, builds });
    return;
  }
  const close = rest.findIndex(({ text }) => text === ')');
  const parameters = rest
    .slice(1, close)
    .filter(({ text }) => text !== ',')
    .map(({ text }) => (text === '...' ? '__VA_ARGS__' : text));
  result.macros.push({ name: name.text, parameters, tokens: rest.slice(close + 1), builds });
}
