import { reportLeaving } from '../../diagnostics/leaves';
import type { Rule } from '../../diagnostics/rule';
import { IGNORING, trapFix } from '../../fixes/trap';

export const leaveInDestructor: Rule = {
  name: 'leave-in-destructor',
  severity: 'warning',
  summary: 'A destructor can leave.',
  reason: `The rest of the object is then never destroyed. Destructors also run while another leave is being cleaned up, where a second one ends the thread.

The fix wraps the calls in \`TRAP_IGNORE\`. It is not safe, since it drops the error.`,
  example: {
    before: `CLog::~CLog()
    {
    FlushL();
    delete iBuffer;
    }`,
    after: `CLog::~CLog()
    {
    TRAP_IGNORE(FlushL());
    delete iBuffer;
    }`,
  },
  codeScanner: ['leave', 42],

  check(context) {
    const { name, role } = context.analysis.model;
    if (role !== 'destructor') return [];
    return reportLeaving(
      context,
      (through) => `\`${name}\` can leave, ${through}, with the object half destroyed.`,
      () => [trapFix(context, { rule: this.name, subject: '' }, IGNORING)],
    );
  },
};
