import { placeOf, type Results } from './findings';

export function jsonReport({ findings, skipped, files, functions }: Results): string {
  const report = {
    findings: findings.map((finding) => ({
      rule: finding.rule,
      severity: finding.severity,
      message: finding.message,
      ...placeOf(finding),
      function: finding.function,
      related: finding.related.map((step) => {
        const { file, line, column } = placeOf(step);
        return { file, line, column, message: step.message };
      }),
      fixes: finding.fixes,
    })),
    skipped: skipped.map((entry) => {
      const { file, line } = placeOf(entry);
      return { file, line, function: entry.function, reason: entry.reason };
    }),
    stats: { files, functions, functionsSkipped: skipped.length },
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}
