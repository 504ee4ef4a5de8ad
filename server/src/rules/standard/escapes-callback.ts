import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { escapingThrows, reportEscape, throwsAtBorders } from '../../diagnostics/escapes';
import { at, step } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { nodesOfKind } from '../../flow/graph/graph';
import { isUserData } from '../../program/callbacks';

export const escapesCallback: Rule = {
  name: 'escapes-callback',
  severity: 'warning',
  isStandard: true,
  summary: 'A known throw reaches a function that code in C calls.',
  reason: `Code in C frees nothing as it is unwound, and if it was built with no unwind tables the program ends in
\`std::terminate\`. Catch the exception in the callback, return an error, and throw it again once the library has returned.

A function counts as C if it has no body in the project and is declared \`extern "C"\`, or if it is one of the C
library's, such as \`qsort\`, or of a common library, such as SQLite, curl, libuv or expat. A function that is put in a
struct of such a library counts too, as does one that is itself declared \`extern "C"\` and has only types of C.
A callback that can only throw is let pass: some libraries ask for an error handler that never returns.`,
  example: {
    before: `int onRow(void* sum, int, char** values, char**)
{
    *static_cast<int*>(sum) += std::stoi(values[0]);
    return 0;
}

void total(sqlite3* db, int* sum)
{
    sqlite3_exec(db, "select n from t", onRow, sum, nullptr);
}`,
    after: `int onRow(void* sum, int, char** values, char**)
{
    try { *static_cast<int*>(sum) += std::stoi(values[0]); } catch (const std::logic_error&) { return 1; }
    return 0;
}

void total(sqlite3* db, int* sum)
{
    sqlite3_exec(db, "select n from t", onRow, sum, nullptr);
}`,
  },

  check: (context) => [...checkFunction(context), ...checkLambdas(context)],
};

function checkFunction(context: RuleContext): Diagnostic[] {
  const { model, summary } = context.analysis;
  const throws = context.names.isNoexcept || !summary.returns ? [] : escapingThrows(context);
  if (throws.length === 0) return [];
  const [registration] = context.registrations();
  if (!registration) {
    const describe = (types: string): string =>
      `${types} can escape \`${model.name}\`, which is declared \`extern "C"\` for code in C to call.`;
    return context.isOfferedToC() ? reportEscape(context, { span: model.nameSpan, throws }, describe) : [];
  }
  const { label } = registration.site;
  return reportEscape(
    context,
    { span: model.nameSpan, throws, lead: [step(registration, `it is given to ${label} here`)] },
    (types) => `${types} can escape \`${model.name}\` into the C code behind \`${label}\`.`,
  );
}

function checkLambdas(context: RuleContext): Diagnostic[] {
  return throwsAtBorders(context, ['callback']).flatMap(({ border, throws }) => {
    const call = nodesOfKind(context.analysis.graph, 'call').find(
      ({ operation: { args, callee } }) =>
        args.some((each) => each.callable === border.lambda && !isUserData(each, args)) && context.isWrittenInC(callee),
    );
    if (!call) return [];
    const { label } = call.site;
    return reportEscape(
      context,
      { span: border.site.span, throws, lead: [at(call.site, `it is given to ${label} here`)] },
      (types) => `${types} can escape this lambda into the C code behind \`${label}\`.`,
    );
  });
}
