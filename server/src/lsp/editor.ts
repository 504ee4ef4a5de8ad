import path from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { ChangeAnnotation, ClientCapabilities, TextDocuments, WorkspaceEdit } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { Workspace } from '../workspace/workspace';
import { toTextEdits } from './convert';
import type { TextChange } from './delivery';
import type { Folders } from './folders';
import type { EditorEncoding, Preferences } from './preferences';

/** Spellings of one URI vary, so documents are known by path. */
export function pathOf(uri: string): string {
  return path.resolve(URI.parse(uri).fsPath);
}

/** The old side of a diff has the same path as the file, under another scheme. */
function isOwnText(uri: string): boolean {
  return /^(file|untitled):/.test(uri);
}

export interface OpenFile {
  readonly workspace: Workspace;
  readonly project: Project;
  readonly file: SourceFile;
  readonly preferences: Preferences;
  readonly editorEncoding: EditorEncoding;
}

export interface InitializationOptions {
  readonly hidesAnnotations?: boolean;
}

/** The editor's documents, and the projects that they belong to. */
export class Editor {
  constructor(
    private readonly documents: TextDocuments<TextDocument>,
    private readonly folders: Folders,
    private readonly capabilities: ClientCapabilities,
    /** The editor's preview does not show the text of an annotation, so a message must show it. */
    readonly hidesAnnotations: boolean,
  ) {}

  /** Whether the server may ask it to make an edit. */
  get takesEdits(): boolean {
    return this.capabilities.workspace?.applyEdit === true;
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

  /** Null for a file that is not open. */
  versionOf(file: string): number | null {
    return this.documentAt(file)?.version ?? null;
  }

  /** A file as the editor now has it. Undefined if it is excluded or unreadable, or its project's settings are wrong. */
  async read(uri: string): Promise<OpenFile | undefined> {
    const folder = isOwnText(uri) ? await this.folders.of(pathOf(uri)) : undefined;
    const file = folder?.read(pathOf(uri), this.buffers);
    if (!folder || !file) return undefined;
    const { workspace, preferences, editorEncoding } = folder;
    return { workspace, project: workspace.project, file, preferences, editorEncoding };
  }

  /** Includes the documents' versions and the request for a preview, as far as the client supports them. */
  toWorkspaceEdit(changes: readonly TextChange[], preview?: ChangeAnnotation): WorkspaceEdit {
    const { documentChanges, changeAnnotationSupport } = this.capabilities.workspace?.workspaceEdit ?? {};
    const documents = changes.map(({ file, edits }) => ({
      textDocument: { uri: this.uriOf(file.path), version: this.versionOf(file.path) },
      edits: toTextEdits(file, edits),
    }));
    if (!documentChanges)
      return { changes: Object.fromEntries(documents.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
    if (!preview || !changeAnnotationSupport) return { documentChanges: documents };
    return {
      changeAnnotations: { review: preview },
      documentChanges: documents.map(({ textDocument, edits }) => ({
        textDocument,
        edits: edits.map((edit) => ({ ...edit, annotationId: 'review' })),
      })),
    };
  }

  private documentAt(file: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => isOwnText(uri) && pathOf(uri) === file);
  }
}
