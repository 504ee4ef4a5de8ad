import { TOO_LARGE } from '../flow/analyse';
import { RULES } from '../rules/all';
import type { Draft, Fix, Rule, Severity } from '../diagnostics/rule';
import { reportUnusedSuppression, unusedSuppression } from '../rules/unused-suppression';
import { qualifiedName, type BuildCondition, type Span } from '../syntax/model';
import type { Definition } from '../semantics/definition';
import type { FileReport, Finding, SkippedFunction } from './finding';
import type { Project } from '../program/project';
import { contextFor } from './rule-context';
import type { SourceFile } from '../semantics/source-file';
import { silences, suppressionsIn, type Suppression } from './suppressions';

/** The findings in one file. The editor and the command line both get theirs here. */
export function checkFile(project: Project, file: SourceFile): FileReport {
  const rules = RULES.filter((rule) => (project.isSymbian || rule.isStandard) && severityOf(project, rule));
  const { model } = file;
  const drafts: Drafted[] = model.classes.flatMap((type) =>
    rules.flatMap((rule) => (rule.checkClass?.(type) ?? []).map((draft) => ({ rule, draft, within: type.name }))),
  );
  const skipped: SkippedFunction[] = model.lostFunctions.map((start) => ({
    file,
    span: { start, end: start + 1 },
    function: '',
    reason: 'its head could not be read',
  }));

  for (const definition of file.definitions) {
    const verdict = checkFunction(project, definition, rules);
    for (const drafted of verdict.drafts) drafts.push(drafted);
    if (verdict.skipped) skipped.push({ file, ...verdict.skipped });
    // Its callees have just been analysed. Those that prove clean now need not be when their own files are checked.
    project.lookUps.notingIn(undefined, () => {
      for (const callee of project.program.takeFresh())
        if (callee !== definition) checkFunction(project, callee, rules);
    });
  }

  // A comment in a function that was skipped may be needed again once it can be read.
  const findings = suppress(file, drafts, skipped.length === 0 ? rules : []).map((drafted) =>
    toFinding(project, file, drafted),
  );
  return {
    findings: findings.sort((a, b) => a.span.start - b.span.start),
    skipped,
    functions: model.functions.length + model.lostFunctions.length,
  };
}

interface Drafted {
  readonly rule: Rule;
  readonly draft: Draft;
  readonly within: string;
}

function checkFunction(
  project: Project,
  definition: Definition,
  rules: readonly Rule[],
): { drafts: Drafted[]; skipped?: Omit<SkippedFunction, 'file'> } {
  const ruleSet = project.isSymbian ? 'symbian' : 'standard';
  const file = project.files.get(definition.file);
  if (!file || project.program.isClean(definition, ruleSet)) return { drafts: [] };
  const within = qualifiedName(definition.value);
  const analysed = project.program.analysisOf(definition);
  const reason = analysed ? analysed.analysis.skipped : TOO_LARGE;
  const drafts: Drafted[] = [];
  const context = analysed && contextFor(project, file, analysed);
  for (const rule of rules)
    for (const draft of (context && rule.check?.(context)) ?? []) drafts.push({ rule, draft, within });
  if (analysed && !reason && drafts.length === 0) project.program.markClean(definition, analysed.view, ruleSet);
  if (!reason) return { drafts };

  const { damage, nameSpan } = analysed?.analysis.model ?? definition.value;
  return { drafts, skipped: { span: damage ?? nameSpan, function: within, reason } };
}

/** Drops what comments silence, and reports the comments that silence nothing of the rules that ran. */
function suppress(file: SourceFile, drafts: readonly Drafted[], rulesRun: readonly Rule[]): Drafted[] {
  const suppressions = suppressionsIn(file, RULES);
  const silencing = drafts.map(({ rule, draft }) => silencers(suppressions, rule, draft));
  const used = new Set(silencing.flat());
  const isOff = (name: string): boolean => RULES.some((rule) => rule.name === name && !rulesRun.includes(rule));
  const unused = suppressions.filter(
    (suppression) =>
      !used.has(suppression) && !suppression.isLegacy && ![unusedSuppression.name, ...suppression.rules].some(isOff),
  );
  return [
    ...drafts.filter((_, index) => silencing[index]?.length === 0),
    ...unused.map(({ comment, rules }) => ({
      rule: unusedSuppression,
      draft: reportUnusedSuppression(comment, rules),
      within: '',
    })),
  ];
}

function severityOf({ settings }: Project, rule: Rule): Severity | undefined {
  const severity = settings.rules[rule.name] ?? rule.severity;
  return severity === 'off' ? undefined : severity;
}

/** The comments that silence a finding: one at the finding itself, or one at each of its causes. */
function silencers(suppressions: readonly Suppression[], rule: Rule, { span, causes = [] }: Draft): Suppression[] {
  const at = (place: Span): Suppression[] =>
    suppressions.filter((suppression) => silences(suppression, rule.name, place));
  const atCauses = causes.map(at);
  return atCauses.every(({ length }) => length > 0) ? [...at(span), ...atCauses.flat()] : at(span);
}

function toFinding(project: Project, file: SourceFile, { rule, draft, within }: Drafted): Finding {
  const builds = draft.builds ?? [];
  let fixes: readonly Fix[] | undefined;
  return {
    file,
    span: draft.span,
    rule: rule.name,
    severity: severityOf(project, rule) ?? 'warning',
    message: draft.message + describeBuilds(builds),
    function: within,
    subject: draft.subject,
    related: draft.related.map(({ span, message, file: path }) => ({
      span,
      message,
      file: project.files.get(path ?? file.path) ?? file,
    })),
    builds,
    fixes: () => (fixes ??= draft.fixes?.().filter((fix) => fix !== undefined) ?? []),
  };
}

function describeBuilds(builds: readonly BuildCondition[]): string {
  const conditions = builds.map(({ test, holds }) =>
    /^\w+$/.test(test)
      ? `\`${test}\` is ${holds ? 'defined' : 'not defined'}`
      : `\`${test}\` is ${holds ? 'true' : 'false'}`,
  );
  return conditions.length > 0 ? ` Only in builds where ${conditions.join(' and ')}.` : '';
}
