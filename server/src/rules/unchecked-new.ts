import { groupsOf } from '../../../common/groups';
import { isCClass, isPlainData, isQtClass } from '../flow/naming';
import type { New } from '../syntax/model';
import { at, capitalized, describeSubject, isNamedAsLeaving, sightings, subjectName } from './explain';
import { insertion } from './fixes/edits';
import { Tree } from './fixes/tree';
import { firstThatWorks } from './fixes/trial';
import type { Rule, RuleContext } from './rule';

export const uncheckedNew: Rule = {
  name: 'unchecked-new',
  severity: 'warning',
  summary: 'The result of a plain `new` is used without a test for null.',
  reason: `On Symbian a plain \`new\` returns null when memory runs out, and using that is KERN-EXEC 3.

In a file that uses Qt or the standard library, where the global \`new\` throws, only classes derived from \`CBase\` are reported.

The fix adds \`(ELeave)\`, in a function whose name already says that it can leave.`,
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
    const uses = sightings(context, 'unchecked').filter(({ subject }) =>
      returnsNull(context, subject.birth.type?.name ?? ''),
    );
    return groupsOf(uses, ({ subject }) => subject.birth.site.span.start).map(([sighting]) => {
      const { site } = sighting.subject.birth;
      const subject = subjectName(sighting.subject);
      const addELeave = (): ReturnType<typeof firstThatWorks> => {
        const [creation] = new Tree(context.analysis.model).find(
          (part): part is New => part.kind === 'new' && part.start === site.span.start,
        );
        const edits =
          creation?.placement.length === 0
            ? [insertion(creation.keywordEnd, context.layout.call(' ', 'ELeave'))]
            : undefined;
        return firstThatWorks(context, { rule: this.name, subject }, [{ title: 'Use `new (ELeave)`', edits }]);
      };
      return {
        span: site.span,
        subject,
        message: `${capitalized(describeSubject(sighting.subject))} is null if memory runs out, and is used without a test (KERN-EXEC 3).`,
        related: [at(sighting.at, 'it is used here')],
        builds: sighting.builds,
        fixes: () => [isNamedAsLeaving(context) ? addELeave() : undefined],
      };
    });
  },
};

function returnsNull(context: RuleContext, className: string): boolean {
  const { names: lineage, isComplete } = context.names.lineage(className);
  if (lineage.some(isQtClass)) return false;
  if (lineage.includes('CBase') || (!isComplete && lineage.some(isCClass))) return true;
  // A class that does not follow Symbian's names may come from a library whose `new` throws.
  const isSymbianStyle =
    /^[TR][A-Z][a-z]/.test(className) || (context.mentions('ELeave') && (isComplete || isPlainData(className)));
  return isSymbianStyle && !['std', 'QString', 'QObject', 'Q_OBJECT'].some((word) => context.mentions(word));
}
