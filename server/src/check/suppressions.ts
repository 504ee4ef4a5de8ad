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
  /** It was written for CodeScanner, and so is never reported as unused. */
  readonly isLegacy: boolean;
}

const OWN = /landingpad-ignore(?:-(function|file))?(?![\w-])[ \t:]*((?:[a-z][a-z-]*[a-z](?![\w-])[ \t,]*)*)/;

/** The suppression comments of one file. It remembers which of them have silenced something. */
export class Suppressions {
  private readonly all: readonly Suppression[];
  private readonly used = new Set<Suppression>();

  constructor(
    file: SourceFile,
    private readonly knownRules: readonly Rule[],
  ) {
    this.all = file.model.pragmas.flatMap(
      (comment) => ownSuppression(file, comment) ?? legacySuppression(file, comment, knownRules) ?? [],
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

  /** The comments that have silenced nothing. One that names a rule which did not run may still be needed. */
  unused(rulesRun: readonly Rule[]): Suppression[] {
    const isOff = (name: string): boolean =>
      this.knownRules.some((rule) => rule.name === name && !rulesRun.includes(rule));
    return this.all.filter((each) => !this.used.has(each) && !each.isLegacy && !each.rules.some(isOff));
  }
}

function covers({ rules, reach }: Suppression, rule: string, span: Span): boolean {
  return (rules.length === 0 || rules.includes(rule)) && reach.start <= span.start && span.start <= reach.end;
}

function ownSuppression(file: SourceFile, comment: Comment): Suppression | undefined {
  const [match, scope, list = ''] = OWN.exec(comment.text) ?? [];
  if (match === undefined) return undefined;
  // Every rule's name holds a hyphen, so the first word without one begins the reason.
  const words = list.split(/[ \t,]+/);
  const rules = words.slice(
    0,
    words.concat('').findIndex((word) => !word.includes('-')),
  );
  const reach =
    scope === 'file'
      ? { start: 0, end: file.text.length }
      : scope === 'function'
        ? (functionAt(file, comment) ?? comment)
        : lineAt(file, comment);
  return { comment, rules, reach, isLegacy: false };
}

function legacySuppression(file: SourceFile, comment: Comment, rules: readonly Rule[]): Suppression | undefined {
  const names = Array.from(comment.text.matchAll(/codescanner::(\w+)/gi), ([, name = '']) => name.toLowerCase());
  const numbers = /CSI:([\d\s,]+)/i.exec(comment.text)?.[1]?.match(/\d+/g) ?? [];
  const meant = rules.filter(({ codeScanner = [] }) =>
    codeScanner.some((alias) => [...names, ...numbers].includes(String(alias).toLowerCase())),
  );
  return meant.length > 0
    ? { comment, rules: meant.map(({ name }) => name), reach: lineAt(file, comment), isLegacy: true }
    : undefined;
}

/** The span of the comment's line and, if the comment stands alone there, of the next line too. */
function lineAt(file: SourceFile, comment: Span): Span {
  const { line, character } = file.positionAt(comment.start);
  const isAlone = file.lineText(line).slice(0, character).trim() === '';
  const lastLine = file.positionAt(comment.end).line + (isAlone ? 1 : 0);
  return { start: comment.start - character, end: file.lineStart(lastLine) + file.lineText(lastLine).length };
}

/** The function that holds the comment or, if none does, the next one. */
function functionAt({ model }: SourceFile, comment: Span): FunctionOutline | undefined {
  return (
    model.functions.findLast((candidate) => contains(candidate, comment)) ??
    model.functions.find(({ start }) => start >= comment.end)
  );
}
