import { groupsOf } from '../../../../common/groups';
import type { Rule } from '../../diagnostics/rule';
import { traitPath } from '../../diagnostics/throws';

export const switchInCatch: Rule = {
  name: 'switch-in-catch',
  severity: 'warning',
  isStandard: true,
  summary: 'A handler switches to another stackful coroutine.',
  reason: `The C++ runtime keeps one stack of caught exceptions for each thread, not for each coroutine. If the other
coroutine leaves a handler of its own, it frees this one's exception, and a \`throw;\` on either side throws the wrong
one. Keep the exception in a \`std::exception_ptr\`, and switch after the handler.

It knows \`swapcontext\`, \`SwitchToFiber\`, the primitives of Boost.Context and libco, and what calls them. Name another
in \`api\`, with \`"does": ["switches-stack"]\`.`,
  example: {
    before: `void Task::run()
{
    try { body(); }
    catch (...) { swapcontext(&own, &scheduler); }
}`,
    after: `void Task::run()
{
    try { body(); }
    catch (...) { failure = std::current_exception(); }
    swapcontext(&own, &scheduler);
}`,
  },

  check(context) {
    const switches = context.analysis.reach.traits.filter(
      ({ node, traits }) => node.site.handler && traits.includes('switches-stack'),
    );
    return groupsOf(switches, ({ node }) => node.site.span.start).map(([{ node }]) => {
      const { span, label, builds, handler } = node.site;
      return {
        span,
        subject: label,
        message: `\`${label}\` switches coroutine inside a handler, so another coroutine can free or rethrow its exception.`,
        related: [
          { span: handler?.head ?? span, message: 'the exception is caught here' },
          ...traitPath(context, node, 'switches-stack').related,
        ],
        builds,
      };
    });
  },
};
