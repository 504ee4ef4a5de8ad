import { at } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';

export const noCleanupStack: Rule = {
  name: 'no-cleanup-stack',
  severity: 'warning',
  summary: 'A thread reaches a push with no `CTrapCleanup`, or outside any TRAP.',
  reason: `A thread starts with no cleanup stack. A push before \`CTrapCleanup::New\` is panic E32USER-CBase 69, and one outside every TRAP is E32USER-CBase 66.

It looks at \`E32Main\` and at the functions that are passed to \`RThread::Create\`, and follows their calls.`,
  example: {
    before: `TInt E32Main()
    {
    TRAPD(error, CEngine::NewLC()->RunL(); CleanupStack::PopAndDestroy());
    return error;
    }`,
    after: `TInt E32Main()
    {
    CTrapCleanup* cleanup = CTrapCleanup::New();
    TRAPD(error, CEngine::NewLC()->RunL(); CleanupStack::PopAndDestroy());
    delete cleanup;
    return error;
    }`,
  },

  check(context) {
    const { model, reach } = context.analysis;
    const [withoutStack] = reach.pushesWithoutStack;
    const site = withoutStack ?? reach.pushesWithoutTrap[0];
    if (!site || !context.role().isThreadEntry) return [];
    const problem = withoutStack
      ? 'before the thread has a `CTrapCleanup` (panic E32USER-CBase 69)'
      : 'outside any TRAP (panic E32USER-CBase 66)';
    return [
      {
        span: site.span,
        subject: site.label,
        message: `\`${site.label}\` uses the cleanup stack ${problem}.`,
        related: [
          { span: model.nameSpan, message: `the thread starts in ${model.name}` },
          at(site, `${site.label} pushes here`),
        ],
        builds: site.builds,
      },
    ];
  },
};
