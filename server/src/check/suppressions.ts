import { diffChars } from 'diff';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Rule } from '../diagnostics/rule';
import type { SourceFile } from '../semantics/source-file';
import { contains, type Comment, type FunctionOutline, type Span } from '../syntax/model';

export interface Suppression {
  readonly comment: Span;
  /** The rules that it silences. If it names none, it silences them all. */
  readonly rules: readonly string[];
  /** The text in which it silences findings. */
  readonly reach: Span;
  /** `line`, `function` or `file`. One that was written for CodeScanner is `legacy`, and is never reported as unused. */
  readonly scope: string;
  /** Where the last of the rules' names ends. */
  readonly listEnd?: number;
}

/** A word that lacks or adds no more letters than this is taken for a rule's name, misspelt. */
const MAX_TYPOS = 3;

/** The names of rules may stand in brackets or quotes, as reports and other tools write them. */
const OWN = /landingpad-ignore(?:-([\w-]+))?(?!\w)[ \t:([`'"]*((?:[a-z][\w-]*[a-z](?![\w-])[ \t,`'"]*)*)/i;

/** The suppression comments of one file. It remembers which of them have silenced something. */
export class Suppressions {
  private readonly all: readonly Suppression[];
  private readonly used = new Set<Suppression>();

  constructor(
    file: SourceFile,
    private readonly knownRules: readonly Rule[],
  ) {
    this.all = file.model.pragmas.flatMap(
      (comment) => ownSuppression(file, comment, knownRules) ?? legacySuppression(file, comment, knownRules) ?? [],
    );
  }

  /** Returns whether a diagnostic is silenced, either by a comment where it is or by one at each of its causes. */
  silence(rule: Rule, { span, causes = [] }: Diagnostic): boolean {
    const at = (place: Span): Suppression[] => this.all.filter((each) => covers(each, rule.name, place));
    const atCauses = causes.map(at);
    const silencing = atCauses.every(({ length }) => length > 0) ? [...at(span), ...atCauses.flat()] : at(span);
    for (const suppression of silencing) this.used.add(suppression);
    return silencing.length > 0;
  }

  /** Where one more rule can be named, in a comment of this scope that already covers a place. */
  endOfListAt(scope: 'line' | 'function', place: Span): number | undefined {
    return this.all.find((each) => each.scope === scope && reaches(each, place))?.listEnd;
  }

  /** The comments that have silenced nothing. One that names a rule which did not run may still be needed. */
  unused(rulesRun: readonly Rule[]): Suppression[] {
    const isOff = (name: string): boolean =>
      this.knownRules.some((rule) => rule.name === name && !rulesRun.includes(rule));
    return this.all.filter((each) => !this.used.has(each) && each.scope !== 'legacy' && !each.rules.some(isOff));
  }
}

function reaches({ reach }: Suppression, { start }: Span): boolean {
  return reach.start <= start && start <= reach.end;
}

function covers(suppression: Suppression, rule: string, span: Span): boolean {
  const { rules } = suppression;
  return (rules.length === 0 || rules.includes(rule)) && reaches(suppression, span);
}

/** A name that is misspelt or cut short must not pass for a reason, or its comment would silence every rule. */
function isMeantAsRule(word: string, knownRules: readonly Rule[]): boolean {
  return (
    word.includes('-') &&
    knownRules.some(({ name }) => name.startsWith(word) || diffChars(name, word, { maxEditLength: MAX_TYPOS }))
  );
}

function ownSuppression(file: SourceFile, comment: Comment, knownRules: readonly Rule[]): Suppression | undefined {
  const match = OWN.exec(comment.text);
  if (!match) return undefined;
  const [whole, scope = 'line', list = ''] = match;
  const words = [
    ...list
      .toLowerCase()
      .replaceAll('_', '-')
      .matchAll(/[a-z\d-]+/g),
  ];
  // The reason follows the last name, and begins no later than the first word that has no hyphen.
  const plain = words.findIndex(([word]) => !word.includes('-'));
  const hyphenated = plain < 0 ? words : words.slice(0, plain);
  const named = hyphenated.slice(0, hyphenated.findLastIndex(([word]) => isMeantAsRule(word, knownRules)) + 1);
  const rules = named.map(([word]) => word);
  const last = named.at(-1);
  const listEnd = last && comment.start + match.index + whole.length - list.length + last.index + last[0].length;
  // A sentence may speak of such comments, and must not silence every rule by that.
  const isInSentence = /\w[ \t`'"]+$/.test(comment.text.slice(0, match.index)) && list !== '';
  return isInSentence && rules.length === 0
    ? undefined
    : { comment, rules, reach: reachOf(file, comment, scope), scope, listEnd };
}

/** A scope that does not exist reaches nothing, so its comment is reported as unused. */
function reachOf(file: SourceFile, comment: Span, scope: string): Span {
  if (scope === 'file') return { start: 0, end: file.text.length };
  if (scope === 'line') return lineAt(file, comment);
  return (scope === 'function' ? functionAt(file, comment) : undefined) ?? comment;
}

function legacySuppression(file: SourceFile, comment: Comment, rules: readonly Rule[]): Suppression | undefined {
  const names = Array.from(comment.text.matchAll(/codescanner::(\w+)/gi), ([, name = '']) => name.toLowerCase());
  const numbers = /CSI:([\d\s,]+)/i.exec(comment.text)?.[1]?.match(/\d+/g) ?? [];
  const meant = rules.filter(({ codeScanner = [] }) =>
    codeScanner.some((alias) => [...names, ...numbers].includes(String(alias).toLowerCase())),
  );
  return meant.length > 0
    ? { comment, rules: meant.map(({ name }) => name), reach: lineAt(file, comment), scope: 'legacy' }
    : undefined;
}

/** The span of the comment's line and, if the comment stands alone there, of the next line too. */
function lineAt(file: SourceFile, comment: Span): Span {
  const { line, character } = file.positionAt(comment.start);
  const end = file.positionAt(comment.end);
  const around = file.lineText(line).slice(0, character) + file.lineText(end.line).slice(end.character);
  const isAlone = /^\s*(\/\/.*)?$/.test(around);
  const lastLine = end.line + (isAlone ? 1 : 0);
  return { start: comment.start - character, end: file.lineStart(lastLine) + file.lineText(lastLine).length };
}

/** The function that holds the comment or, if none does, the next one. */
function functionAt({ model }: SourceFile, comment: Span): FunctionOutline | undefined {
  return (
    model.functions.findLast((candidate) => contains(candidate, comment)) ??
    model.functions.find(({ start }) => start >= comment.end)
  );
}
