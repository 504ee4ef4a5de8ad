import { leaksOnLeave, reportLeakOnLeave } from '../../diagnostics/leaks';
import type { Rule } from '../../diagnostics/rule';
import { protectingFixer } from '../../fixes/protect';

export const unpushedHandle: Rule = {
  name: 'unpushed-handle',
  severity: 'warning',
  summary: 'A local R-object is open while something can leave.',
  reason: `R-classes have no destructors, so a leave never closes a file, a session or a stream, and never frees an \`RBuf\` or a filled \`RArray\`.

A handle is open only on the paths on which opening it succeeded. One that is a reference parameter belongs to the caller.

The fix adds \`CleanupClosePushL\`, or the helper that matches how the handle is ended, with its pops. For an array that owns its elements, that is a cleanup item which calls \`ResetAndDestroy\`.`,
  example: {
    before: `void CStore::SaveL(RFs& aFs)
    {
    RFile file;
    User::LeaveIfError(file.Replace(aFs, KPath, EFileWrite));
    WriteL(file);
    file.Close();
    }`,
    after: `void CStore::SaveL(RFs& aFs)
    {
    RFile file;
    User::LeaveIfError(file.Replace(aFs, KPath, EFileWrite));
    CleanupClosePushL(file);
    WriteL(file);
    CleanupStack::PopAndDestroy(&file);
    }`,
  },
  codeScanner: ['resourcenotoncleanupstack'],

  check(context) {
    const leaks = leaksOnLeave(context, 'handle');
    const fixFor = protectingFixer(context, this.name, leaks);
    return leaks.map((leak) => ({
      ...reportLeakOnLeave(context, leak, 'is never closed'),
      fixes: () => [fixFor(leak)],
    }));
  },
};
