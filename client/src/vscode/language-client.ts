import { workspace, type Disposable } from 'vscode';
import { DidChangeConfigurationNotification, LanguageClient } from 'vscode-languageclient/node';
import { invocation } from './command-line';

export function createLanguageClient(): LanguageClient {
  const documentSelector = ['cpp', 'c'].map((language) => ({ language, scheme: 'file' }));
  return new LanguageClient('landingpad', 'Landingpad', invocation(['lsp']), { documentSelector });
}

/** The notification carries nothing: the server answers it by asking for the settings of each folder. */
export function announceSettingChanges(client: LanguageClient): Disposable {
  return workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration('landingpad') || !client.isRunning()) return;
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  });
}
