// Chooses among the branches of each `#if`.
import { looksLike } from '../../platform/guesses';
import { negate } from '../build-conditions';
import type { BuildCondition } from '../model';
import { scanDirectives, type Token } from '../tokens';
import { readCondition } from './conditions';
import { partsOfDirective, type Directives } from './directives';
import type { Macros } from './meanings';

/** What is taken to hold at a place where the code of only some builds can be read. */
export interface Assumption {
  readonly at: number;
  readonly builds: readonly BuildCondition[];
}

export interface Preprocessed {
  /** The code, without directives. Each token knows the builds that it is part of. */
  readonly tokens: Token[];
  readonly assumptions: Assumption[];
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

const PARALLEL = /^#\s*pragma\s+omp\s+(parallel|for|sections|task(loop)?)\b/;

/**
 * Removes the directives. Where the branches of an `#if` hold whole statements they are all kept, one after the other,
 * and marked as alternatives. Otherwise only the first that can be live is kept.
 */
export function preprocess(tokens: readonly Token[], directives: Directives, macros: Macros): Preprocessed {
  const result: Preprocessed = { tokens: [], assumptions: [] };
  let followsParallel = false;

  const emit = (items: readonly Item[], builds: readonly BuildCondition[]): void => {
    items.forEach((item, index) => {
      if (item.kind === 'conditional') {
        emitConditional(item, builds, items[index + 1]);
      } else if (item.kind === 'directive') {
        followsParallel ||= PARALLEL.test(item.text);
      } else {
        if (followsParallel) item.beginsParallel = true;
        followsParallel = false;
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

  emit(nestConditionals(tokens, directives, macros), []);
  return result;
}

/** Whether a part of a file can be read alone: each `#if` that it touches lies within it, and it changes no macro. */
export function standsOnItsOwn(text: string): boolean {
  let depth = 0;
  for (const directive of scanDirectives(text)) {
    const { keyword } = partsOfDirective(directive.text);
    if (['define', 'undef', 'include'].includes(keyword)) return false;
    if (keyword.startsWith('if')) depth++;
    else if (/^(el|endif)/.test(keyword) && depth === 0) return false;
    else if (keyword === 'endif') depth--;
  }
  return depth === 0;
}

function nestConditionals(tokens: readonly Token[], { branches }: Directives, macros: Macros): Item[] {
  const top: Item[] = [];
  const open: Conditional[] = [];
  let items = top;
  for (const token of tokens) {
    const { kind, start, text } = token;
    const branch = kind === 'directive' ? branches.get(start) : undefined;
    if (branch) {
      if (!branch.previous) {
        const conditional: Conditional = { kind: 'conditional', start, branches: [] };
        items.push(conditional);
        open.push(conditional);
      }
      items = [];
      open.at(-1)?.branches.push({ condition: readCondition(branch, (name) => macros(name, start)), items });
    } else if (kind === 'directive' && partsOfDirective(text).keyword === 'endif') {
      open.pop();
      items = open.at(-1)?.branches.at(-1)?.items ?? top;
    } else {
      items.push(token);
    }
  }
  return top;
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
