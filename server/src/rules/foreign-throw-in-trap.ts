import { at, groupBy } from './explain';
import type { Rule } from './rule';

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

  check({ analysis }) {
    return groupBy(analysis.reach.throwsIntoTraps, ({ site }) => site.span.start).map(([{ site, trap, type }]) => ({
      span: site.span,
      subject: site.label,
      message: `${site.label === 'throw' ? 'This throws' : `\`${site.label}\` can throw`} \`${type}\` into a \`${trap.label}\`, which catches only leaves (panic USER 0).`,
      related: [at(trap, 'the exception reaches this')],
      builds: site.builds,
    }));
  },
};
