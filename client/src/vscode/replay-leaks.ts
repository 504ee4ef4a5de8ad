import { debug, Disposable, EventEmitter } from 'vscode';
import { Evidence, type Exhibit } from './evidence';
import { debugType } from './launch';

/** Fired by a sweep that found nothing and tested everything, which shows that earlier leaks have been mended. */
export const cleanSweeps = new EventEmitter<void>();

/** The leaks outlast the replay, so that they can be mended after it. The next replay replaces them. */
export function showLeaksOfReplays(): Disposable {
  const evidence = new Evidence('landingpad replay');
  return Disposable.from(
    evidence,
    cleanSweeps.event(() => evidence.show([])),
    debug.onDidReceiveDebugSessionCustomEvent(async ({ session, event, body }) => {
      if (session.type !== debugType || event !== 'landingpad/leaks') return;
      const { leaks } = body as { leaks: Exhibit[] };
      await evidence.show(leaks.map((leak) => ({ ...leak, message: `In the replay, ${leak.message}.` })));
    }),
  );
}
