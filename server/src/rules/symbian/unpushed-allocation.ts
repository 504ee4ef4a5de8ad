import { leaksOnLeave, reportLeakOnLeave } from '../../diagnostics/leaks';
import type { Rule } from '../../diagnostics/rule';
import { protectingFixer } from '../../fixes/protect';

export const unpushedAllocation: Rule = {
  name: 'unpushed-allocation',
  severity: 'warning',
  summary: 'An owned heap object is held only by a local while something can leave.',
  reason: `A leave unwinds the stack without deleting what its pointers point to.

An object counts as owned if it comes from \`new\`, from a function whose body or name says that it creates one, or if the path goes on to delete or push it. It stops being a concern once it is pushed, stored in a member, returned, deleted, or passed to something that may take it. If the function later takes it back, or ends it after all, it was only borrowed, and the leaves in between are reported.

The fix adds the push that ends the object as the function does, and a \`Pop\` or \`PopAndDestroy\` on every way out. It is [safe](../fixes.md) only where ending the object is shown to be valid at every leave. None is offered if no placement keeps the stack in order, or if a callee can leave both before and after it takes the object: that callee is the one to mend.`,
  example: {
    before: `void CStore::AddL(const TDesC& aName)
    {
    CItem* item = CItem::NewL();
    item->SetNameL(aName);
    iItems.AppendL(item);
    }`,
    after: `void CStore::AddL(const TDesC& aName)
    {
    CItem* item = CItem::NewL();
    CleanupStack::PushL(item);
    item->SetNameL(aName);
    iItems.AppendL(item);
    CleanupStack::Pop(item);
    }`,
  },
  codeScanner: ['forgottoputptroncleanupstack', 35],

  check(context) {
    const leaks = leaksOnLeave(context, 'heap');
    const fixFor = protectingFixer(context, this.name, leaks);
    return leaks.map((leak) => ({ ...reportLeakOnLeave(context, leak, 'leaks'), fixes: () => [fixFor(leak)] }));
  },
};
