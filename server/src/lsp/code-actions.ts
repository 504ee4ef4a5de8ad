import {
  CodeActionKind,
  type CodeAction,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { UserError } from '../../../common/errors';
import type { Finding } from '../project/finding';
import { editsByFile, Fixer } from '../project/fix-all';
import { Content } from '../project/rewrite';
import type { SourceFile } from '../project/source-file';
import type { Workspace } from '../project/workspace';
import { toDiagnostic, toRange, toTextEdits } from './convert';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.landingpad`;

/** How the client knows its documents. */
export interface Client {
  uriOf(path: string): string;
  /** Null for a file that is not open. */
  versionOf(path: string): number | null;
  readonly takesVersionedEdits: boolean;
}

export function quickFixes(
  workspace: Workspace,
  client: Client,
  findings: readonly Finding[],
  { start, end }: Range,
): CodeAction[] {
  const isTouched = (finding: Finding): boolean =>
    toRange(finding).start.line <= end.line && start.line <= toRange(finding).end.line;
  return findings.filter(isTouched).flatMap((finding) =>
    finding.fixes().map((fix) => {
      const edits = [...editsByFile([fix])].flatMap(([path, own]) => {
        const file = workspace.project.files.get(path);
        return file ? { path, edits: toTextEdits(file, own) } : [];
      });
      return {
        title: fix.doubt === undefined ? fix.title : `${fix.title} (review it)`,
        kind: CodeActionKind.QuickFix,
        diagnostics: [toDiagnostic(finding, (path) => client.uriOf(path))],
        isPreferred: fix.doubt === undefined,
        edit: toWorkspaceEdit(client, edits),
      };
    }),
  );
}

/** The safe fixes that stay within the file, applied until none is left. */
export function fixAll(workspace: Workspace, client: Client, file: SourceFile): CodeAction[] {
  const fixer = new Fixer(workspace, {
    namesOf: (path) => [path],
    contentOf: ({ path, text }) => {
      if (path !== file.path) throw new UserError('it is another file');
      return new Content(Buffer.from(text), 'utf-8');
    },
  });
  try {
    while (fixer.fixFile(file.path, false));
  } finally {
    workspace.project.setText(file.path, file.text);
  }
  const edits = fixer.changes.get(file.path)?.rewrite.ofText;
  if (!edits) return [];
  const edit = toWorkspaceEdit(client, [{ path: file.path, edits: toTextEdits(file, edits) }]);
  return [{ title: 'Apply all safe Landingpad fixes', kind: FIX_ALL, edit }];
}

function toWorkspaceEdit(client: Client, files: readonly { path: string; edits: TextEdit[] }[]): WorkspaceEdit {
  if (!client.takesVersionedEdits)
    return { changes: Object.fromEntries(files.map(({ path, edits }) => [client.uriOf(path), edits])) };
  return {
    documentChanges: files.map(({ path, edits }) => ({
      textDocument: { uri: client.uriOf(path), version: client.versionOf(path) },
      edits,
    })),
  };
}
