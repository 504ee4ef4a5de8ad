import { step } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';

export const frameExceedsStack: Rule = {
  name: 'frame-exceeds-stack',
  severity: 'warning',
  isStandard: true,
  summary: 'Local arrays need more than the stack of the coroutine or thread that runs them.',
  reason: `The overflow writes into whatever lies below the stack or, at best, hits a guard page.

It adds up the arrays of known size along each chain of calls from the entry, and nothing else, so the real need is
larger. The stack's size must be a constant in the function that starts it: \`uc_stack.ss_size\`,
\`pthread_attr_setstacksize\`, \`RThread::Create\`, \`CreateFiberEx\`, or a Windows thread with
\`STACK_SIZE_PARAM_IS_A_RESERVATION\`.`,
  example: {
    before: `static char stack[16 * 1024];

void copy() { char buffer[64 * 1024]; transfer(buffer); }

void start(ucontext_t* context)
{
    context->uc_stack.ss_sp = stack;
    context->uc_stack.ss_size = sizeof stack;
    makecontext(context, copy, 0);
}`,
    after: `static char stack[16 * 1024];

void copy() { std::vector<char> buffer(64 * 1024); transfer(buffer.data()); }

void start(ucontext_t* context)
{
    context->uc_stack.ss_sp = stack;
    context->uc_stack.ss_size = sizeof stack;
    makecontext(context, copy, 0);
}`,
  },

  check(context) {
    const { name, nameSpan } = context.analysis.model;
    const [smallest] = context
      .starts()
      .filter(({ start }) => start.stackBytes)
      .sort((a, b) => Number(a.start.stackBytes) - Number(b.start.stackBytes));
    const { stackBytes = Infinity, what = '' } = smallest?.start ?? {};
    const need = smallest && context.deepestStack();
    if (!smallest || !need || need.bytes <= stackBytes) return [];
    const frames = need.frames.flatMap((frame, index) => [
      ...frame.arrays.toReversed().map(({ name: array, declaredAt, sizeOrValue = 0 }) => ({
        file: frame.file,
        span: declaredAt ?? frame.site.span,
        message: `${array} takes ${bytes(sizeOrValue)}`,
      })),
      ...(index < need.frames.length - 1 ? [step(frame, `${frame.site.label} is called here`)] : []),
    ]);
    return [
      {
        span: nameSpan,
        subject: '',
        message: `\`${name}\` needs at least ${bytes(need.bytes)} of stack, but its ${what} has ${bytes(stackBytes)}.`,
        related: [step(smallest, `the ${what} is started here`), ...frames],
      },
    ];
  },
};

function bytes(count: number): string {
  return `${count.toLocaleString('en')} bytes`;
}
