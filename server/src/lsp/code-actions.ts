import { diffLines } from 'diff';
import {
  CodeActionKind,
  type CodeAction,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import type { Finding } from '../project/finding';
import { compatibleFixes, editsByFile, MAX_FIX_ROUNDS } from '../project/fix-all';
import type { SourceFile } from '../project/source-file';
import type { Workspace } from '../project/workspace';
import { applyEdits, type Edit } from '../rules/fixes/edits';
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
export function fixAll(workspace: Workspace, client: Client, original: SourceFile): CodeAction[] {
  const { project } = workspace;
  let file = original;
  try {
    for (let round = 0; round < MAX_FIX_ROUNDS; round++) {
      const fixes = compatibleFixes(workspace.check(file).findings, ({ edits }) =>
        edits.every((edit) => edit.file === original.path),
      );
      if (fixes.length === 0) break;
      file = project.setText(
        file.path,
        applyEdits(
          file.text,
          fixes.flatMap(({ edits }) => edits),
        ),
      );
    }
  } finally {
    project.setText(original.path, original.text);
  }
  if (file === original) return [];
  const edit = toWorkspaceEdit(client, [
    { path: file.path, edits: toTextEdits(original, difference(original.text, file.text)) },
  ]);
  return [{ title: 'Apply all safe Landingpad fixes', kind: FIX_ALL, edit }];
}

function difference(before: string, after: string): Edit[] {
  let offset = 0;
  return diffLines(before, after).flatMap(({ added, removed, value }) => {
    const start = offset;
    if (!added) offset += value.length;
    return added || removed ? { start, end: offset, text: added ? value : '' } : [];
  });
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
