/** When a replay stops at a panic of the cleanup stack, offers the workspace's findings that would cause that panic. */
import path from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { debug, ProgressLocation, Range, Uri, window, workspace, type DebugSession, type Disposable } from 'vscode';
import { counted } from '../../../../common/counted';
import { describeError } from '../../../../common/errors';
import { withoutLinks, withQuotes } from '../../../../common/plain-text';
import { runLandingpad } from '../base/command-line';
import { debugType } from './launch';

/** As `landingpad check --format json` prints it. */
interface Finding {
  message: string;
  file: string;
  line: number;
  column: number;
  function: string;
}

/** By the panic that happened: the one that findings name. One pop too many gives 63 or 64, by what lies below. */
const panicsInFindings = new Map([
  ...[63, 66, 69, 71, 90].map((reason) => [`E32USER-CBase ${reason}`, `E32USER-CBase ${reason}`] as const),
  ['E32USER-CBase 64', 'E32USER-CBase 63'],
  ['USER 0', 'USER 0'],
]);

async function findingsIn(folder: string): Promise<Finding[]> {
  const { output } = await runLandingpad(['check', '--format', 'json'], { cwd: folder });
  const { findings } = JSON.parse(output) as { findings: Finding[] };
  return findings.map((finding) => ({ ...finding, file: path.resolve(folder, finding.file) }));
}

async function askForFinding(
  panic: string,
  findings: readonly Finding[],
  stack: readonly string[],
): Promise<Finding | undefined> {
  const choices = findings.map((finding) => {
    const isOnStack = stack.some((name) => name.split(/[ (]/, 1)[0] === finding.function);
    const place = `${workspace.asRelativePath(finding.file)}:${finding.line}`;
    const description = isOnStack ? `${place}, on the stack` : place;
    return { label: finding.function, description, detail: withQuotes(finding.message), isOnStack, finding };
  });
  choices.sort((a, b) => Number(b.isOnStack) - Number(a.isOnStack));
  return (await window.showQuickPick(choices, { placeHolder: `Findings that would cause ${panic}` }))?.finding;
}

async function offerCauses(session: DebugSession, folder: string, panic: string, threadId?: number): Promise<void> {
  const { stackFrames } = (await session.customRequest('stackTrace', {
    threadId,
  })) as DebugProtocol.StackTraceResponse['body'];
  const progress = { location: ProgressLocation.Window, title: `Looking for causes of ${panic}` };
  const findings = await window.withProgress(progress, () => findingsIn(folder));
  const mention = new RegExp(`\\(panic ${panicsInFindings.get(panic) ?? panic}\\b`);
  const causes = findings.filter(({ message }) => mention.test(message));
  if (causes.length === 0) return;

  const count = counted(causes.length, 'finding');
  if (!(await window.showWarningMessage(`${count} in the workspace would cause ${panic}.`, 'Show'))) return;
  const cause = await askForFinding(
    panic,
    causes,
    stackFrames.map(({ name }) => name),
  );
  if (!cause) return;
  const selection = new Range(cause.line - 1, cause.column - 1, cause.line - 1, cause.column - 1);
  await window.showTextDocument(Uri.file(cause.file), { selection });
}

export function offerCausesOfPanics(): Disposable {
  return debug.registerDebugAdapterTrackerFactory(debugType, {
    createDebugAdapterTracker(session) {
      const offered = new Set<string>();
      return {
        onDidSendMessage(message: Partial<DebugProtocol.StoppedEvent>) {
          const { text: panic = '', threadId } = (message.event === 'stopped' ? message.body : undefined) ?? {};
          const folder = (session.workspaceFolder ?? workspace.workspaceFolders?.[0])?.uri.fsPath;
          if (!panicsInFindings.has(panic) || offered.has(panic) || folder === undefined) return;
          offered.add(panic);
          offerCauses(session, folder, panic, threadId).catch((error: unknown) => {
            void window.showWarningMessage(withoutLinks(`Cannot look for causes of ${panic}: ${describeError(error)}`));
          });
        },
      };
    },
  });
}
