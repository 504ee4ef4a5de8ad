import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { escapingThrows, handedOver, reportEscape, throwsAtBorders } from '../../diagnostics/escapes';
import { at, step } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { THREAD_METHODS } from '../../platform/threads';
import { isMain } from '../../syntax/model';

export const escapesThread: Rule = {
  name: 'escapes-thread',
  severity: 'warning',
  isStandard: true,
  summary: 'A known throw reaches the entry of a thread or a coroutine.',
  reason: `No handler in the code that started it can catch that, so the whole program ends in \`std::terminate\`. Catch it
in the entry, and pass it on with \`std::exception_ptr\` or a promise.

Entries are the functions and lambdas that are given to \`std::thread\`, \`std::jthread\`, \`pthread_create\`,
\`thrd_create\`, \`_beginthread\`, \`_beginthreadex\`, \`CreateThread\`, \`RThread::Create\`, \`makecontext\` or \`CreateFiber\`,
or to their kin in Boost, SDL, GLib and libuv, and the \`run\` of a \`QThread\` or a \`QRunnable\`.
\`std::async\` keeps the exception for its future, and is let pass. \`main\` counts if \`exceptions.main\` is set.

What escapes from a C++20 coroutine goes to its promise. It is reported only if \`unhandled_exception\` terminates.`,
  example: {
    before: `void serve(const std::string& port)
{
    listen(std::stoi(port));
}

void start(const std::string& port)
{
    std::thread(serve, port).detach();
}`,
    after: `void serve(const std::string& port)
{
    try { listen(std::stoi(port)); } catch (const std::logic_error& error) { report(error); }
}

void start(const std::string& port)
{
    std::thread(serve, port).detach();
}`,
  },

  check: (context) => [...checkEntry(context), ...checkLambdas(context), ...checkHandedOver(context)],
};

function checkEntry(context: RuleContext): Diagnostic[] {
  const { name, nameSpan: span } = context.analysis.model;
  const throws = escapingThrows(context);
  if (throws.length === 0 || context.names.isNoexcept) return [];
  if (isMain(context.analysis.model)) {
    const describe = (types: string): string =>
      `${types} can escape \`main\`, and end the program with no destructor run.`;
    return context.checksMain ? reportEscape(context, { span, throws }, describe) : [];
  }
  const [first] = context.starts();
  const isRunByBase = (): boolean =>
    context.classCode.lineage.some((base) => THREAD_METHODS.get(base) === name && !context.names.isClass(base));
  if (!first && !isRunByBase()) return [];
  const what = first?.start.what ?? 'thread';
  return reportEscape(
    context,
    { span, throws, lead: first && [step(first, `the ${what} is started here`)] },
    (types) => `${types} can escape \`${name}\`, which is the entry of a ${what}, and end the program.`,
  );
}

function checkLambdas(context: RuleContext): Diagnostic[] {
  return throwsAtBorders(context, ['thread', 'coroutine']).flatMap(
    ({ border: { site, border, start, isInCallee }, throws }) => {
      if (isInCallee) return [];
      const lead = start ? [at(start, `the ${border} is started here`)] : [];
      return reportEscape(context, { span: site.span, throws, lead }, (types) =>
        start
          ? `${types} can escape this lambda, which is the entry of a ${border}, and end the program.`
          : `${types} can escape this coroutine, whose promise then ends the program in \`unhandled_exception\`.`,
      );
    },
  );
}

function checkHandedOver(context: RuleContext): Diagnostic[] {
  return handedOver(context, ['thread', 'coroutine']).flatMap((escape) => {
    const { what, runner, border } = escape;
    return reportEscape(
      context,
      escape,
      (types) =>
        `${types} can escape ${what}, which \`${runner}\` runs on a ${border} with no handler, and end the program.`,
    );
  });
}
