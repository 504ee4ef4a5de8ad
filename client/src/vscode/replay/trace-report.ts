/** A trace or a log as text with links. It needs no debugger, which VS Code withholds from an untrusted workspace. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Disposable, DocumentLink, languages, Range, Uri, window, workspace, type TextDocument } from 'vscode';
import { runLandingpad } from '../base/command-line';
import { registerCommand } from '../base/commands';
import { fileChoice, findTraces, folderFor, pickOrBrowse } from './targets';

const scheme = 'landingpad-report';

/** The reports by their URIs, whose query is the folder that their paths start from. */
const reports = new Map<string, string>();
let shown = 0;

export async function showReport(trace: string, cwd: string): Promise<void> {
  const { output } = await runLandingpad(['show', '--', trace], { cwd, env: { NO_COLOR: '1' } });
  const uri = Uri.from({ scheme, path: `/${++shown}/${path.basename(trace)} (report)`, query: cwd });
  reports.set(uri.toString(), output);
  await window.showTextDocument(uri, { preview: false });
}

function linksIn(report: TextDocument): DocumentLink[] {
  return [...report.getText().matchAll(/(?<= at )(.{1,500}?):(\d+)/g)].flatMap(
    ({ 0: text, 1: name = '', 2: line, index }) => {
      const file = path.resolve(report.uri.query, name);
      const range = new Range(report.positionAt(index), report.positionAt(index + text.length));
      return existsSync(file) ? new DocumentLink(range, Uri.file(file).with({ fragment: line })) : [];
    },
  );
}

function askForTrace(): Promise<string | undefined> {
  const choices = findTraces().then((files) => files.map((file) => fileChoice(file, file)));
  return pickOrBrowse('A trace or a log', choices, (file) => file);
}

async function reportOn(chosen?: Uri): Promise<void> {
  const trace = chosen?.fsPath ?? (await askForTrace());
  if (trace === undefined) return;
  await showReport(trace, folderFor(Uri.file(trace))?.uri.fsPath ?? path.dirname(trace));
}

export function registerReports(): Disposable {
  return Disposable.from(
    workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => reports.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => reports.delete(uri.toString())),
    languages.registerDocumentLinkProvider({ scheme }, { provideDocumentLinks: linksIn }),
    registerCommand('landingpad.showReport', reportOn),
  );
}
