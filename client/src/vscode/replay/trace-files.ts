import { debug, window, type Disposable } from 'vscode';
import { launchFor } from './launch';
import { folderFor } from './targets';

/** A trace has no text to edit, so opening one replays it, at its failure if it has one. The tab then closes. */
export function replayTracesWhenOpened(): Disposable {
  return window.registerCustomEditorProvider('landingpad.trace', {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      const launch = { ...launchFor(uri.fsPath), unwind: 'fatal' };
      const close = (): void => void panel.dispose();
      debug.startDebugging(folderFor(uri), launch, { suppressSaveBeforeStart: true }).then(close, close);
    },
  });
}
