import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import { hazards } from '../../diagnostics/hazards';
import { at } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { capitalized, describeSubject, subjectName } from '../../diagnostics/wording';
import { nullTestFix } from '../../fixes/null-test';
import { looksLike } from '../../platform/guesses';
import { isPlainData } from '../../platform/known-types';

export const uncheckedNew: Rule = {
  name: 'unchecked-new',
  severity: 'warning',
  summary: 'The result of a plain `new` is used without a test for null.',
  reason: `On Symbian a plain \`new\` returns null when memory runs out, and using that is KERN-EXEC 3.

In a file that uses Qt or the standard library, where the global \`new\` throws, only classes derived from \`CBase\` are reported.

The fix adds \`(ELeave)\`, in a function whose name already says that it can leave. Where that would not compile, or would leave a member dangling, it adds \`User::LeaveIfNull\`. In any other function it returns if the pointer is null, and is for review.`,
  example: {
    before: `void CView::ConstructL()
    {
    iLabel = new CLabel;
    iLabel->SetTextL(KTitle);
    }`,
    after: `void CView::ConstructL()
    {
    iLabel = new (ELeave) CLabel;
    iLabel->SetTextL(KTitle);
    }`,
  },
  codeScanner: ['nonleavenew', 62],

  check(context) {
    const uses = hazards(context, 'unchecked').filter(({ subject }) =>
      returnsNull(context, subject.origin.type?.name ?? ''),
    );
    return groupsOf(uses, ({ subject }) => subject.origin.site.span.start).map(([hazard]) => {
      const { site } = hazard.subject.origin;
      const subject = subjectName(hazard.subject);
      return {
        span: site.span,
        subject,
        message: `${capitalized(describeSubject(hazard.subject))} is null if memory runs out, and is used without a test (KERN-EXEC 3).`,
        related: [at(hazard.at, 'it is used here')],
        builds: hazard.builds,
        fixes: () => [nullTestFix(context, { rule: this.name, subject }, site.span)],
      };
    });
  },
};

function returnsNull(context: RuleContext, className: string): boolean {
  const { names: lineage, isComplete } = context.names.lineage(className);
  if (lineage.some(looksLike.qtClass)) return false;
  if (lineage.includes('CBase') || (!isComplete && lineage.some(looksLike.cClass))) return true;
  // A class that does not follow Symbian's names may come from a library whose `new` throws.
  const isSymbianStyle =
    looksLike.classWithNullingNew(className) || (context.mentions('ELeave') && (isComplete || isPlainData(className)));
  return isSymbianStyle && !['std', 'QString', 'QObject', 'Q_OBJECT'].some((word) => context.mentions(word));
}
