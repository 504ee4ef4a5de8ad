/** The entry behind the `{}` of the status bar, and the commands that look after the language server. */
import { commands, Disposable, languages, LanguageStatusSeverity } from 'vscode';
import { counted } from '../../../../common/counted';
import { sourceDocuments, type LanguageServer, type ServerStatus } from './language-server';

const restart = { command: 'landingpad.restart', title: 'Restart' };
const showLog = { command: 'landingpad.showLog', title: 'Show Log' };

function describe(status: ServerStatus): string {
  if (!('files' in status)) return status.state;
  const dialect = status.isSymbian ? 'Symbian C++' : 'standard C++';
  const findings = status.state === 'ready' ? `${counted(status.findings, 'finding')} in` : status.state;
  const unread = status.unreadable > 0 ? `; ${counted(status.unreadable, 'file')} could not be read` : '';
  return `${findings} ${counted(status.files, 'file')} of ${dialect}${unread}`;
}

export function showStatus(server: LanguageServer): Disposable {
  const item = languages.createLanguageStatusItem('landingpad.status', sourceDocuments);
  item.name = item.text = 'Landingpad';
  return Disposable.from(
    item,
    server.onDidChangeStatus((status) => {
      const hasStopped = status.state === 'stopped';
      item.detail = describe(status);
      // Checking follows every keystroke, and a spinner for it would never rest.
      item.busy = status.state === 'starting' || status.state === 'indexing';
      item.severity = hasStopped ? LanguageStatusSeverity.Error : LanguageStatusSeverity.Information;
      item.command = hasStopped ? restart : showLog;
    }),
    commands.registerCommand(restart.command, () => server.start()),
    commands.registerCommand(showLog.command, () => server.log.show()),
  );
}
