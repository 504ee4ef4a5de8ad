import path from 'node:path';
import { setImmediate as yieldToMessages } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  TextDocuments,
  TextDocumentSyncKind,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  type FileEvent,
  type InitializeParams,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { describeError } from '../../../common/errors';
import { version } from '../../../package.json';
import type { Finding } from '../project/finding';
import { SETTINGS_FILE } from '../project/settings';
import { FIX_ALL, fixAll, quickFixes, type Client } from './code-actions';
import { toDiagnostic } from './convert';
import type { Folder } from './folder';
import { Folders } from './folders';

const DEBOUNCE_MS = 150;

export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize((params) => {
    new Server(connection, documents, params).listen();
    return {
      serverInfo: { name: 'landingpad', version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  documents.listen(connection);
  connection.listen();
}

/** Spellings of one URI vary, so documents are known by path. */
function pathOf(uri: string): string {
  return path.resolve(URI.parse(uri).fsPath);
}

class Server implements Client {
  private readonly folders: Folders;
  private timer?: NodeJS.Timeout;
  /** Counts changes, so that a refresh can tell that it has been overtaken. */
  private changes = 0;
  private lastEdited?: string;

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly params: InitializeParams,
  ) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- some clients send nothing else
    const roots = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    this.folders = new Folders(connection, params.capabilities, new Set(roots.map(pathOf)), () =>
      this.scheduleRefresh(),
    );
  }

  get takesVersionedEdits(): boolean {
    return this.params.capabilities.workspace?.workspaceEdit?.documentChanges === true;
  }

  uriOf(file: string): string {
    return this.documentAt(file)?.uri ?? URI.file(file).toString();
  }

  versionOf(file: string): number | null {
    return this.documentAt(file)?.version ?? null;
  }

  listen(): void {
    const { connection, documents } = this;
    connection.onInitialized(() => this.subscribe());
    connection.onCodeAction((request) => this.codeActions(request));
    connection.onDidChangeConfiguration(() => this.restart());
    connection.onDidChangeWatchedFiles(({ changes }) => this.logFailure(this.followDisk(changes)));
    documents.onDidChangeContent(({ document }) => {
      this.lastEdited = document.uri;
      this.scheduleRefresh();
    });
    documents.onDidClose(({ document }) => this.logFailure(this.close(document.uri)));
  }

  private subscribe(): void {
    const { workspace } = this.params.capabilities;
    if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      // Everything, since a folder that is moved or deleted is announced by its own name only.
      this.logFailure(
        this.connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: '**/*' }],
        }),
      );
    }
    if (!workspace?.workspaceFolders) return;
    this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) this.folders.roots.delete(pathOf(uri));
      for (const { uri } of added) this.folders.roots.add(pathOf(uri));
      this.restart();
    });
  }

  private restart(): void {
    this.folders.reset();
    this.scheduleRefresh();
  }

  private async followDisk(events: readonly FileEvent[]): Promise<void> {
    const relevant = events.filter(({ uri }) => !/\/(\.git|node_modules)\//.test(uri));
    const files = relevant.map(({ uri }) => pathOf(uri));
    const folders = await this.folders.all();
    if (
      files.some(
        (file) =>
          path.basename(file) === SETTINGS_FILE || folders.some(({ workspace }) => workspace.baseline.file === file),
      )
    )
      return this.restart();
    for (const folder of folders)
      await folder.follow(
        files,
        relevant.some(({ type }) => type !== FileChangeType.Changed),
      );
    if (files.length > 0) this.scheduleRefresh();
  }

  private async close(uri: string): Promise<void> {
    await this.connection.sendDiagnostics({ uri, diagnostics: [] });
    for (const folder of await this.folders.all()) await folder.releaseBuffer(pathOf(uri));
    this.scheduleRefresh();
  }

  private scheduleRefresh(): void {
    this.changes++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.logFailure(this.refresh()), DEBOUNCE_MS);
  }

  /** An edit in one file can change the findings in any other, so all the open ones are checked, that one first. */
  private async refresh(): Promise<void> {
    const { changes } = this;
    const uris = this.documents.keys().sort((a, b) => Number(b === this.lastEdited) - Number(a === this.lastEdited));
    for (const uri of uris) {
      const { findings } = await this.check(uri);
      const document = this.documents.get(uri);
      if (changes !== this.changes) return;
      if (!document) continue;
      const diagnostics = findings.map((finding) => toDiagnostic(finding, (file) => this.uriOf(file)));
      await this.connection.sendDiagnostics({ uri, version: document.version, diagnostics });
      await yieldToMessages();
    }
  }

  private async check(uri: string): Promise<{ folder?: Folder; findings: readonly Finding[] }> {
    const folder = await this.folders.of(pathOf(uri));
    // The old side of a diff has the same path as the file, under another scheme.
    const buffers = this.documents.all().filter((document) => /^(file|untitled):/.test(document.uri));
    if (!folder || !buffers.some((document) => document.uri === uri)) return { findings: [] };
    return {
      folder,
      findings: await folder.check(
        pathOf(uri),
        new Map(buffers.map((document) => [pathOf(document.uri), document.getText()])),
      ),
    };
  }

  private async codeActions({
    textDocument: { uri },
    range,
    context: { only },
  }: CodeActionParams): Promise<CodeAction[]> {
    const { folder, findings } = await this.check(uri);
    const file = folder?.workspace.project.files.get(pathOf(uri));
    if (!folder || !file || file.text !== this.documents.get(uri)?.getText()) return [];
    const isAskedFor = (kind: string): boolean =>
      only?.some((asked) => kind === asked || kind.startsWith(`${asked}.`)) === true;
    return [
      ...(!only || isAskedFor(CodeActionKind.QuickFix) ? quickFixes(folder.workspace, this, findings, range) : []),
      ...(isAskedFor(FIX_ALL) ? fixAll(folder.workspace, this, file) : []),
    ];
  }

  private documentAt(file: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => /^(file|untitled):/.test(uri) && pathOf(uri) === file);
  }

  private logFailure(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.connection.console.error(describeError(error)));
  }
}
