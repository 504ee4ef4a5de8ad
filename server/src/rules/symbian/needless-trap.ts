import { groupsOf } from '../../../../common/groups';
import type { Rule } from '../../diagnostics/rule';
import { catcherOfLeave } from '../../flow/graph/graph';

export const needlessTrap: Rule = {
  name: 'needless-trap',
  severity: 'off',
  summary: 'Nothing inside a TRAP can leave.',
  reason: `It costs time and code, and its error is always \`KErrNone\`. Often the call returns an error instead, which is then lost.`,
  example: {
    before: `TInt CStore::Flush()
    {
    TRAPD(error, iFile.Flush());
    return error;
    }`,
    after: `TInt CStore::Flush()
    {
    return iFile.Flush();
    }`,
  },
  codeScanner: ['noleavetrap', 59],

  check({ analysis: { graph, reach, skipped } }) {
    if (graph.hasOpaqueCalls || skipped) return [];
    const busy = new Set(reach.stoppedLeaves.map(({ node }) => catcherOfLeave(node)?.site.span.start));
    const idle = graph.nodes.filter(
      ({ operation, site }) => operation.kind === 'enter-trap' && !site.isInMacro && !busy.has(site.span.start),
    );
    return groupsOf(idle, ({ site }) => site.span.start).map(([{ site }]) => ({
      span: site.span,
      subject: site.label,
      message: `Nothing inside this \`${site.label}\` can leave.`,
      related: [],
    }));
  },
};
