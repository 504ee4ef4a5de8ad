import { TOO_LARGE } from '../flow/analyse';
import { RULES } from '../rules/all';
import type { Diagnostic, Fix } from '../diagnostics/diagnostic';
import type { Rule, Severity } from '../diagnostics/rule';
import { reportUnusedSuppression, unusedSuppression } from '../rules/standard/unused-suppression';
import { qualifiedName, type BuildCondition } from '../syntax/model';
import type { Definition } from '../semantics/definition';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { FileReport, Finding, SkippedFunction } from './finding';
import { contextFor } from './rule-context';
import { Suppressions } from './suppressions';

/** The findings in one file. The editor and the command line both get theirs here. */
export function checkFile(project: Project, file: SourceFile): FileReport {
  const rules = RULES.filter((rule) => (project.isSymbian || rule.isStandard) && severityOf(project, rule));
  const { model } = file;
  const suppressions = new Suppressions(file, RULES);
  const findings: Finding[] = [];
  const report: Report = (rule, diagnostic, within) => {
    if (!suppressions.silence(rule, diagnostic)) findings.push(toFinding(project, file, rule, diagnostic, within));
  };
  const skipped: SkippedFunction[] = model.lostFunctions.map((start) => ({
    file,
    span: { start, end: start + 1 },
    function: '',
    reason: 'its head could not be read',
  }));

  for (const type of model.classes)
    for (const rule of rules)
      for (const diagnostic of rule.checkClass?.(type) ?? []) report(rule, diagnostic, type.name);

  for (const definition of file.definitions) {
    const gap = checkFunction(project, definition, rules, report);
    if (gap) skipped.push(gap);
    // Its callees have just been analysed. Those that prove clean now need not be when their own files are checked.
    project.lookUps.notingIn(undefined, () => {
      for (const callee of project.program.takeFresh())
        if (callee !== definition) checkFunction(project, callee, rules);
    });
  }

  // A comment in a function that was skipped may be needed again once it can be read.
  if (skipped.length === 0 && rules.includes(unusedSuppression))
    for (const { comment, rules: names } of suppressions.unused(rules))
      findings.push(toFinding(project, file, unusedSuppression, reportUnusedSuppression(comment, names), ''));

  return {
    findings: findings.sort((a, b) => a.span.start - b.span.start),
    skipped,
    functions: model.functions.length + model.lostFunctions.length,
  };
}

/** Receives each diagnostic, with the name of the function or class that it lies in. */
type Report = (rule: Rule, diagnostic: Diagnostic, within: string) => void;

/** Runs the rules on one function. If it could not be analysed whole, the result says why. */
function checkFunction(
  project: Project,
  definition: Definition,
  rules: readonly Rule[],
  report?: Report,
): SkippedFunction | undefined {
  const ruleSet = project.isSymbian ? 'symbian' : 'standard';
  const file = project.files.get(definition.file);
  if (!file || project.program.isClean(definition, ruleSet)) return undefined;
  const within = qualifiedName(definition.value);
  const analysed = project.program.analysisOf(definition);
  const reason = analysed ? analysed.analysis.skipped : TOO_LARGE;
  const context = analysed && contextFor(project, file, analysed);
  let isClean = !reason;
  for (const rule of rules)
    for (const diagnostic of (context && rule.check?.(context)) ?? []) {
      isClean = false;
      report?.(rule, diagnostic, within);
    }
  if (analysed && isClean) project.program.markClean(definition, analysed.view, ruleSet);
  if (!reason) return undefined;

  const { parseError, nameSpan } = analysed?.analysis.model ?? definition.value;
  return { file, span: parseError ?? nameSpan, function: within, reason };
}

function severityOf({ settings }: Project, rule: Rule): Severity | undefined {
  const severity = settings.rules[rule.name] ?? rule.severity;
  return severity === 'off' ? undefined : severity;
}

function toFinding(project: Project, file: SourceFile, rule: Rule, diagnostic: Diagnostic, within: string): Finding {
  const builds = diagnostic.builds ?? [];
  let fixes: readonly Fix[] | undefined;
  return {
    file,
    span: diagnostic.span,
    rule: rule.name,
    severity: severityOf(project, rule) ?? 'warning',
    message: diagnostic.message + describeBuilds(builds),
    function: within,
    subject: diagnostic.subject,
    related: diagnostic.related.map(({ span, message, file: path }) => ({
      span,
      message,
      file: project.files.get(path ?? file.path) ?? file,
    })),
    builds,
    fixes: () => (fixes ??= diagnostic.fixes?.().filter((fix) => fix !== undefined) ?? []),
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
