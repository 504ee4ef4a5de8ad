import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import type { Rule } from '../../diagnostics/rule';
import { traitPath } from '../../diagnostics/throws';
import { listed } from '../../diagnostics/wording';
import { isSetjmp, placesAlive, type Node, type Place } from '../../flow/graph/graph';
import type { Trait } from '../../platform/api';

export const exitSkipsDestructors: Rule = {
  name: 'exit-skips-destructors',
  severity: 'warning',
  isStandard: true,
  summary: '`ExitThread`, `_endthreadex` or `longjmp` abandons objects that have destructors.',
  reason: `These calls do not unwind, so memory stays allocated and locks stay held. Return from the thread's function
instead, or throw. \`pthread_exit\` does unwind with glibc, and is let pass.

It is reported in each function that has such an object alive, whether it makes the call itself or through others. A
\`longjmp\` is taken to end at the nearest caller that has a \`setjmp\`.`,
  example: {
    before: `unsigned work(void* job)
{
    std::lock_guard<std::mutex> guard(queueMutex);
    if (!job) _endthreadex(1);
    return run(job);
}`,
    after: `unsigned work(void* job)
{
    std::lock_guard<std::mutex> guard(queueMutex);
    if (!job) return 1;
    return run(job);
}`,
  },

  check(context) {
    const exits = context.analysis.reach.traits.flatMap(({ node, traits }) => {
      const trait = traits.find((each) => each === 'ends-thread' || each === 'long-jumps');
      const skipped = trait ? abandonedAt(context, node, trait) : [];
      return trait && skipped.length > 0 ? { node, trait, skipped } : [];
    });
    return groupsOf(exits, ({ node }) => node.site.span.start).map(([{ node, trait, skipped }]) => {
      const { span, label, builds } = node.site;
      const { origin, related } = traitPath(context, node, trait);
      const call = origin === label ? `\`${label}\` skips` : `\`${label}\` can call \`${origin}\`, which skips`;
      return {
        span,
        subject: label,
        message: `${call} the destructor${skipped.length > 1 ? 's' : ''} of ${listed(skipped.map(({ name }) => `\`${name}\``))}.`,
        related: [
          ...skipped.map(({ name, declaredAt }) => ({ span: declaredAt ?? span, message: `${name} is made here` })),
          ...related,
        ],
        builds,
      };
    });
  },
};

/**
 * The objects whose destructors are skipped, in order of construction.
 * Those that were alive at the `setjmp` survive the jump.
 */
function abandonedAt({ analysis, names }: RuleContext, node: Node, trait: Trait): Place[] {
  const kept = trait === 'long-jumps' ? analysis.graph.nodes.filter(isSetjmp).flatMap(placesAlive) : [];
  return placesAlive(node)
    .filter((place) => place.type && !kept.includes(place) && names.needsDestroying(place.type))
    .reverse();
}
