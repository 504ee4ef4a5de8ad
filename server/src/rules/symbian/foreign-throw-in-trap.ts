import { groupsOf } from '../../../../common/groups';
import { at } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { describeType, throwPath } from '../../diagnostics/throws';

export const foreignThrowInTrap: Rule = {
  name: 'foreign-throw-in-trap',
  severity: 'warning',
  summary: 'A C++ exception can reach a TRAP.',
  reason: `A TRAP catches only leaves. Any other exception that reaches it calls \`User::Invariant\`: panic USER 0.

Only exceptions that are known to be thrown count: a \`throw\` in the project, or one of Qt's bridges. Catch it, or turn it into a leave with \`QT_TRYCATCH_LEAVING\`.`,
  example: {
    before: `void Parse() { throw std::runtime_error("bad input"); }

void CEngine::Start()
    {
    TRAP_IGNORE(Parse(); RunL());
    }`,
    after: `void Parse() { throw std::runtime_error("bad input"); }

void CEngine::Start()
    {
    TRAP_IGNORE(QT_TRYCATCH_LEAVING(Parse()); RunL());
    }`,
  },

  check(context) {
    const trapped = context.analysis.reach.likelyThrows.flatMap((thrown) =>
      thrown.stop?.barrier.kind === 'trap' ? { thrown, trap: thrown.stop.barrier.site } : [],
    );
    return groupsOf(trapped, ({ thrown }) => thrown.node.site.span.start).map(([{ thrown, trap }]) => {
      const { span, label, builds } = thrown.node.site;
      return {
        span,
        subject: label,
        message: `${label === 'throw' ? 'This throws' : `\`${label}\` can throw`} ${describeType(thrown.type, context.names)} into a \`${trap.label}\`, which catches only leaves (panic USER 0).`,
        related: [at(trap, 'the exception reaches this'), ...throwPath(context, thrown)],
        builds,
      };
    });
  },
};
