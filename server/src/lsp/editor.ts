import path from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { ClientCapabilities, TextDocuments } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Project } from '../project/project';
import type { SourceFile } from '../project/source-file';
import type { Workspace } from '../project/workspace';
import type { Client } from './code-actions';
import type { Folders } from './folders';
import type { Preferences } from './preferences';

/** Spellings of one URI vary, so documents are known by path. */
export function pathOf(uri: string): string {
  return path.resolve(URI.parse(uri).fsPath);
}

/** The old side of a diff has the same path as the file, under another scheme. */
function isOwnText(uri: string): boolean {
  return /^(file|untitled):/.test(uri);
}

export interface Opened {
  readonly workspace: Workspace;
  readonly project: Project;
  readonly file: SourceFile;
  readonly preferences: Preferences;
}

/** The editor's documents, and the projects that they belong to. */
export class Editor implements Client {
  constructor(
    private readonly documents: TextDocuments<TextDocument>,
    private readonly folders: Folders,
    private readonly capabilities: ClientCapabilities,
  ) {}

  get takesVersionedEdits(): boolean {
    return this.capabilities.workspace?.workspaceEdit?.documentChanges === true;
  }

  /** The text of each open file. */
  get buffers(): Map<string, string> {
    return new Map(
      this.documents
        .all()
        .flatMap((document) => (isOwnText(document.uri) ? [[pathOf(document.uri), document.getText()]] : [])),
    );
  }

  uriOf(file: string): string {
    return this.documentAt(file)?.uri ?? URI.file(file).toString();
  }

  versionOf(file: string): number | null {
    return this.documentAt(file)?.version ?? null;
  }

  /** A file as the editor now has it. Undefined if it is excluded, or its project's settings are wrong. */
  async read(uri: string): Promise<Opened | undefined> {
    const folder = isOwnText(uri) ? await this.folders.of(pathOf(uri)) : undefined;
    const file = folder?.read(pathOf(uri), this.buffers);
    return (
      folder &&
      file && { workspace: folder.workspace, project: folder.workspace.project, file, preferences: folder.preferences }
    );
  }

  private documentAt(file: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => isOwnText(uri) && pathOf(uri) === file);
  }
}
