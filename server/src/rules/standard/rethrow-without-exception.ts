import { step } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { isInCallback } from '../../flow/graph/graph';

export const rethrowWithoutException: Rule = {
  name: 'rethrow-without-exception',
  severity: 'warning',
  isStandard: true,
  summary: 'A bare `throw;` can run while no exception is being handled.',
  reason: `It then calls \`std::terminate\`, and no handler runs. Throw a new exception instead.

A \`throw;\` outside a handler is right in a function that only handlers call. So it is reported only if a chain of calls
leads to it from \`main\` or from the start of a thread, and none of those calls is in a handler.`,
  example: {
    before: `int main(int count, char**)
{
    if (count < 2) throw;
}`,
    after: `int main(int count, char**)
{
    if (count < 2) throw std::invalid_argument("a file is needed");
}`,
  },

  check(context) {
    return [...context.analysis.reach.bareRethrows].flatMap(([node, conditions]) => {
      const isOnNewThread = node.barrier?.kind === 'border' && node.barrier.border === 'thread';
      const chain = isOnNewThread ? [] : isInCallback(node) ? undefined : context.chainOutsideHandlers(conditions);
      if (!chain) return [];
      return {
        span: node.site.span,
        subject: 'throw',
        message: 'This `throw;` can run with no exception to throw again, and end the program in `std::terminate`.',
        related: chain.toReversed().map((link) => step(link, `${link.site.label} is called outside any handler`)),
        builds: node.site.builds,
      };
    });
  },
};
