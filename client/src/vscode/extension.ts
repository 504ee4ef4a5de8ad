import type { ExtensionContext } from 'vscode';
import { e32Flags } from './command-line';
import { registerCommand } from './commands';
import { registerCrashLogs } from './crash-logs';
import { registerExample } from './example';
import { FindingPath } from './finding-path';
import { registerFlowView } from './flow-view';
import { LanguageServer } from './language-server';
import { registerLaunches } from './launch';
import { registerShowLocations } from './locations';
import { offerCausesOfPanics } from './panic-causes';
import { showLeaksOfReplays } from './replay-leaks';
import { showStatus } from './status';
import { registerSweeps } from './sweep';
import { registerTasks } from './tasks';
import { registerTimeline } from './timeline';
import { replayTracesWhenOpened } from './trace-files';
import { registerReports } from './trace-report';
import { showUnwindCounts } from './unwind-counts';

let server: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  const { subscriptions, globalStorageUri, extension } = context;
  server = new LanguageServer();
  subscriptions.push(
    server,
    showStatus(server),
    registerShowLocations(server),
    registerFlowView(server),
    new FindingPath(),
    registerLaunches(),
    registerTimeline(extension.extensionUri),
    replayTracesWhenOpened(),
    showLeaksOfReplays(),
    showUnwindCounts(),
    registerSweeps(),
    registerCrashLogs(),
    registerReports(),
    offerCausesOfPanics(),
    registerTasks(),
    registerExample(globalStorageUri, extension.id),
    // For `${command:landingpad.e32Flags}` in a build task, where `landingpad` may not be on the path.
    registerCommand('landingpad.e32Flags', e32Flags),
  );
  void server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
