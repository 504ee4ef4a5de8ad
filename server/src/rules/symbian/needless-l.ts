import type { Rule } from '../../diagnostics/rule';
import { renameFix } from '../../fixes/rename';
import { suffixOf } from '../../platform/suffixes';

export const needlessL: Rule = {
  name: 'needless-l',
  severity: 'off',
  summary: 'A function is named with an L, but cannot leave.',
  reason: `Its callers push and trap for nothing. It is never reported for a function that is virtual or exported, that may override one in a base that the project does not define, or that is a \`ConstructL\`.

The fix drops the L. It is not safe: the name may be there to let the function leave later.`,
  example: {
    before: `static TInt TwiceL(TInt aValue)
    {
    return 2 * aValue;
    }`,
    after: `static TInt Twice(TInt aValue)
    {
    return 2 * aValue;
    }`,
  },
  codeScanner: ['LFunctionCantLeave', 45],

  check(context) {
    const { model, reach, graph, skipped } = context.analysis;
    const suffix = model.role === 'function' ? suffixOf(model.name) : undefined;
    if (
      suffix?.letters !== 'L' ||
      suffix.isDoubtful ||
      model.name === 'ConstructL' ||
      reach.leaves.length > 0 ||
      graph.hasOpaqueCalls ||
      skipped
    )
      return [];
    const { isVirtual, isExported, unknownClass } = context.role();
    if (isVirtual || isExported || unknownClass !== undefined) return [];
    return [
      {
        span: model.nameSpan,
        subject: '',
        message: `\`${model.name}\` cannot leave, although its name says that it may.`,
        related: [],
        fixes: () => [renameFix(context, model.name.slice(0, -1), 'the L may be there to let it leave later')],
      },
    ];
  },
};
