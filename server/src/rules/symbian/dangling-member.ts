import { groupsOf } from '../../../../common/groups';
import { buildsOf, hazards } from '../../diagnostics/hazards';
import { ifLeaves, leavePath } from '../../diagnostics/leaves';
import type { Rule } from '../../diagnostics/rule';
import { clearMember } from '../../fixes/clear-member';
import { firstThatWorks } from '../../fixes/editing/trial';

export const danglingMember: Rule = {
  name: 'dangling-member',
  severity: 'warning',
  summary: 'A member is deleted, and not cleared before something can leave.',
  reason: `After the leave the member still points to the freed object, and the destructor deletes it again.

The fix sets the member to \`NULL\` straight after the \`delete\`. It is for review if the function, or a method that it calls, may read the old value before the member is set again. A \`const\` method gets the fix only if it assigns the member elsewhere, which shows the member to be \`mutable\`.`,
  example: {
    before: `void CNote::SetTextL(const TDesC& aText)
    {
    delete iText;
    iText = aText.AllocL();
    }`,
    after: `void CNote::SetTextL(const TDesC& aText)
    {
    delete iText;
    iText = NULL;
    iText = aText.AllocL();
    }`,
  },
  codeScanner: ['deleteMemberVariable', 22],

  check(context) {
    return groupsOf(
      hazards(context, 'dangling'),
      ({ destroyedAt, member }) => `${destroyedAt.span.start} ${member.name}`,
    ).map((group) => {
      const [{ member, destroyedAt, at }] = group;
      const { name } = member;
      return {
        span: destroyedAt.span,
        subject: name,
        message: `\`${name}\` still points to the deleted object if ${ifLeaves(at)}, so the destructor deletes it again.`,
        related: group.flatMap((hazard) => leavePath(context, hazard.at)),
        builds: buildsOf(group),
        fixes: () => [
          firstThatWorks(context, { rule: this.name, subject: name }, [clearMember(context, member, destroyedAt)]),
        ],
      };
    });
  },
};
