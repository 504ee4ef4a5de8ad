import { debug, Disposable, EventEmitter } from 'vscode';
import { debugType } from './launch';
import { RunProblems, type RunProblem } from './run-problems';

/** Fired by a sweep that found nothing and tested everything, which shows that earlier leaks have been mended. */
export const cleanSweeps = new EventEmitter<void>();

/** The leaks outlast the replay, so that they can be mended after it. The next replay replaces them. */
export function showLeaksOfReplays(): Disposable {
  const problems = new RunProblems('landingpad replay');
  return Disposable.from(
    problems,
    cleanSweeps.event(() => problems.show([])),
    debug.onDidReceiveDebugSessionCustomEvent(async ({ session, event, body }) => {
      if (session.type !== debugType || event !== 'landingpad/leaks') return;
      const { leaks } = body as { leaks: RunProblem[] };
      await problems.show(leaks.map((leak) => ({ ...leak, message: `In the replay, ${leak.message}.` })));
    }),
  );
}
