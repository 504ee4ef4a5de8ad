import { reportLeaving } from '../../diagnostics/leaves';
import type { Rule } from '../../diagnostics/rule';
import { looksLike } from '../../platform/guesses';

export const leaveInConstructor: Rule = {
  name: 'leave-in-constructor',
  severity: 'warning',
  summary: 'A constructor, or its initialiser list, can leave.',
  reason: `An object cannot be on the cleanup stack until its constructor has returned. If that leaves, the destructor never runs, and all that the object has acquired so far is lost.

Move the work to a \`ConstructL\` that is called once the object is pushed. Classes whose names begin with L, as EUserHL's do, are made to leave in construction and are let pass. So is a guard that only pushes the item that its destructor pops.`,
  example: {
    before: `CNote::CNote(const TDesC& aText)
    : iText(aText.AllocL())
    {
    }`,
    after: `void CNote::ConstructL(const TDesC& aText)
    {
    iText = aText.AllocL();
    }`,
  },
  codeScanner: ['leave', 42],

  check(context) {
    const { name, role } = context.analysis.model;
    const { leaves } = context.analysis.reach;
    if (
      role !== 'constructor' ||
      looksLike.lClass(name) ||
      leaves.length === 0 ||
      (leaves.every(({ node }) => node.operation.kind === 'push') && context.names.popsInDestructor(name)) ||
      context.mentions('CONSTRUCTORS_MAY_LEAVE')
    )
      return [];
    return reportLeaving(
      context,
      (through) => `The constructor of \`${name}\` can leave, ${through}, and then its destructor never runs.`,
      undefined,
    );
  },
};
