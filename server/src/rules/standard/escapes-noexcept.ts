import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { escapingThrows, handedOver, reportEscape, throwsAtBorders } from '../../diagnostics/escapes';
import type { Rule } from '../../diagnostics/rule';
import { sourceOf, type Throw } from '../../flow/graph/exceptions';
import type { Border } from '../../flow/graph/graph';

const END = 'and end the program in `std::terminate`';

export const escapesNoexcept: Rule = {
  name: 'escapes-noexcept',
  severity: 'warning',
  isStandard: true,
  summary: 'A known throw reaches a `noexcept` function or a destructor.',
  reason: `The program then ends in \`std::terminate\`, whatever handlers lie further out. A destructor is \`noexcept\`
unless it, or that of a base or a member, says \`noexcept(false)\`.

A throw is known if it is written in the project, or if a standard function makes it by contract, as \`at\` and \`stoi\`
do. So is that of a function which is declared \`noexcept(false)\` and has no body in the project. Only the innermost
border that it crosses is reported. A template that only some arguments break is reported once, for the first of them.

An algorithm under an execution policy is such a border too, and so are an OpenMP region and the destructor of a smart
pointer. If a callback throws, the finding is where it is handed over. A function that can only call a \`[[noreturn]]\`
one is taken to end the program on purpose.`,
  example: {
    before: `void Log::flush()
{
    if (!file.write(pending)) throw std::runtime_error("disk full");
}

Log::~Log()
{
    flush();
}`,
    after: `void Log::flush()
{
    if (!file.write(pending)) throw std::runtime_error("disk full");
}

Log::~Log()
{
    try { flush(); } catch (const std::exception& error) { report(error); }
}`,
  },

  check: (context) => [...checkFunction(context), ...checkInnerBorders(context), ...checkHandedOver(context)],
};

function checkFunction(context: RuleContext): Diagnostic[] {
  const own = checkBody(context);
  const { templateParameters, noexceptIf } = context.analysis.model;
  if (templateParameters.length === 0 || !(noexceptIf ?? context.names.isNoexcept)) return own;
  // A template that the project uses is judged by those uses, since they may all rule its throw out.
  let isUsed = false;
  for (const instance of context.instances()) {
    const found = checkBody(instance);
    if (found.length > 0) return own.length > 0 ? own : found;
    isUsed = true;
  }
  return isUsed ? [] : own;
}

function checkBody(context: RuleContext): Diagnostic[] {
  const { names } = context;
  const { name, nameSpan, role, instance } = context.analysis.model;
  const throws = names.isNoexcept ? [...escapingThrows(context), ...context.throwsForGivenFields()] : [];
  if (throws.length === 0 || terminatesOnPurpose(context, throws)) return [];
  const which = role === 'destructor' ? 'a destructor' : '`noexcept`';
  const bound = Object.entries(instance?.bindings ?? {}).flatMap(([parameter, type]) =>
    type ? `\`${parameter.replace(/:.*/, '')}\` is \`${names.displayName(names.identityOf(type))}\`` : [],
  );
  const when = bound.length > 0 ? ` That is so where ${bound.join(' and ')}.` : '';
  return reportEscape(
    context,
    { span: nameSpan, throws },
    (types) => `${types} can escape \`${name}\`, which is ${which}, ${END}.${when}`,
  );
}

/** Whether the function never returns, and it or the callees that throw are marked so. */
function terminatesOnPurpose({ analysis: { model, reach } }: RuleContext, throws: readonly Throw[]): boolean {
  return (
    model.isNoReturn ||
    (reach.behaviour.returns?.length === 0 && throws.every((thrown) => sourceOf(thrown)?.isNoReturn))
  );
}

function checkInnerBorders(context: RuleContext): Diagnostic[] {
  return throwsAtBorders(context, ['noexcept']).flatMap(({ border, throws }) => {
    const describe = (types: string): string => `${types} can escape ${describeInside(border)}, ${END}.`;
    return border.isInCallee ? [] : reportEscape(context, { span: border.site.span, throws }, describe);
  });
}

function describeInside({ surrounds, start, site }: Border): string {
  const { label } = start ?? site;
  switch (surrounds) {
    case 'deleter':
      return `the deleter that the destructor of this \`${label}\` calls`;
    case 'parallel-algorithm':
      return `the function that \`${label}\` runs under an execution policy`;
    case 'openmp':
      return 'this OpenMP region';
    case undefined:
      return 'this `noexcept` lambda';
  }
}

function checkHandedOver(context: RuleContext): Diagnostic[] {
  return handedOver(context, ['noexcept']).flatMap((escape) =>
    reportEscape(
      context,
      escape,
      (types) =>
        `${types} can escape ${escape.what}, which \`${escape.runner}\` calls where nothing may be thrown, ${END}.`,
    ),
  );
}
