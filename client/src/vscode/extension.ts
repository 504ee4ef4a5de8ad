import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { runLandingpad } from './command-line';
import { registerCommand, requireTrust } from './commands';
import { registerCrashLogs } from './crash-logs';
import { announceSettingChanges, createLanguageClient } from './language-client';
import { registerLaunches } from './launch';
import { offerCausesOfPanics } from './panic-causes';
import { showLeaksOfReplays } from './replay-leaks';
import { registerSweeps } from './sweep';

let languageClient: LanguageClient | undefined;

/** For `${command:landingpad.e32Flags}` in a build task, where `landingpad` may not be on the path. */
async function e32Flags(): Promise<string> {
  requireTrust();
  return (await runLandingpad(['flags', 'e32'])).output.trim();
}

export function activate({ subscriptions }: ExtensionContext): void {
  languageClient = createLanguageClient();
  subscriptions.push(
    announceSettingChanges(languageClient),
    registerLaunches(),
    showLeaksOfReplays(),
    registerSweeps(),
    registerCrashLogs(),
    offerCausesOfPanics(),
    registerCommand('landingpad.e32Flags', e32Flags),
  );
  // The client reports its own failure, and the debugger works without it.
  languageClient.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  if (languageClient?.isRunning()) await languageClient.stop();
}
