import type { Rule } from '../../diagnostics/rule';
import { escapingThrows, reportEscape, throwsAtBorders } from '../../diagnostics/throws';

export const escapesNoexcept: Rule = {
  name: 'escapes-noexcept',
  severity: 'warning',
  isStandard: true,
  summary: 'A known throw reaches a `noexcept` function or a destructor.',
  reason: `The program then ends in \`std::terminate\`, whatever handlers lie further out. A destructor is \`noexcept\`
unless it, or that of a base, says \`noexcept(false)\`.

A throw is known if it is written in the project, or if a standard function makes it by contract, as \`at\` and \`stoi\`
do. Only the innermost border that it crosses is reported.`,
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

  check(context) {
    const { name, nameSpan, role } = context.analysis.model;
    const escaping = escapingThrows(context);
    const which = role === 'destructor' ? 'a destructor' : '`noexcept`';
    const end = 'and end the program in `std::terminate`';
    return [
      ...(escaping.length > 0 && context.names.isNoexcept
        ? reportEscape(
            context,
            nameSpan,
            escaping,
            (types) => `${types} can escape \`${name}\`, which is ${which}, ${end}.`,
          )
        : []),
      ...throwsAtBorders(context, ['noexcept']).flatMap(({ border, throws }) =>
        reportEscape(
          context,
          border.site.span,
          throws,
          (types) => `${types} can escape this \`noexcept\` lambda, ${end}.`,
        ),
      ),
    ];
  },
};
