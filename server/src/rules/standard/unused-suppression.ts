import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { Rule } from '../../diagnostics/rule';
import type { Span } from '../../syntax/model';

export const unusedSuppression: Rule = {
  name: 'unused-suppression',
  severity: 'information',
  isStandard: true,
  summary: 'A `landingpad-ignore` comment silences nothing.',
  reason: `The fault has been mended, or the comment names the wrong rule or stands in the wrong place. Left there, it would hide the next real finding.

Comments that were written for CodeScanner, or for a rule that is switched off, are never reported.`,
  example: {
    before: `void CView::Refresh() // landingpad-ignore missing-l
    {
    TRAP_IGNORE(RedrawL());
    }`,
    after: `void CView::Refresh()
    {
    TRAP_IGNORE(RedrawL());
    }`,
  },
};

/**
 * The checker calls this itself,
 * since a comment is known to be unused only once every other rule has run on the whole file.
 */
export function reportUnusedSuppression(comment: Span, rules: readonly string[]): Diagnostic {
  const what = rules.length > 0 ? `no ${rules.map((rule) => `\`${rule}\``).join(' or ')} finding` : 'nothing';
  return {
    span: { start: comment.start, end: comment.end },
    subject: rules.join(),
    message: `This comment silences ${what}.`,
    related: [],
  };
}
