import { debug, window, workspace, type Disposable } from 'vscode';
import { launchFor } from './launch';

/** A trace has no text to edit, so opening one replays it, at its failure if it has one. The tab then closes. */
export function replayTracesWhenOpened(): Disposable {
  return window.registerCustomEditorProvider('landingpad.trace', {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      const folder = workspace.getWorkspaceFolder(uri) ?? workspace.workspaceFolders?.[0];
      const launch = { ...launchFor(uri.fsPath), unwind: 'fatal' };
      const close = (): void => void panel.dispose();
      debug.startDebugging(folder, launch, { suppressSaveBeforeStart: true }).then(close, close);
    },
  });
}
