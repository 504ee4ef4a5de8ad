import { debug, Disposable } from 'vscode';
import { Evidence, type Exhibit } from './evidence';
import { debugType } from './launch';

/** The leaks outlast the replay, so that they can be mended after it. The next replay replaces them. */
export function showLeaksOfReplays(): Disposable {
  const evidence = new Evidence('landingpad replay');
  return Disposable.from(
    evidence,
    debug.onDidReceiveDebugSessionCustomEvent(async ({ session, event, body }) => {
      if (session.type !== debugType || event !== 'landingpad/leaks') return;
      const { leaks } = body as { leaks: Exhibit[] };
      await evidence.show(leaks.map((leak) => ({ ...leak, message: `In the replay, ${leak.message}.` })));
    }),
  );
}
