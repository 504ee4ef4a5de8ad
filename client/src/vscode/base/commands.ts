import { commands, window, workspace, type Disposable } from 'vscode';
import { UserError } from '../../../../common/errors';
import { withoutLinks } from '../../../../common/plain-text';

/** Registers a command whose user errors are shown as they are, with no talk of a failed command around them. */
export function registerCommand(id: string, action: (...args: never[]) => Promise<unknown>): Disposable {
  return commands.registerCommand(id, async (...args: never[]) => {
    try {
      return await action(...args);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      void window.showErrorMessage(withoutLinks(`Landingpad: ${error.message}`));
      return undefined;
    }
  });
}

export function requireTrust(): void {
  if (!workspace.isTrusted) throw new UserError('nothing is run in a workspace that is not trusted');
}
