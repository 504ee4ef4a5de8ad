import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createProtocolConnection } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { cliPath } from './cli';

const PATIENCE_MS = 30_000;

/** An editor, as far as `landingpad lsp` can tell. Files are named relative to its first root. */
export class LanguageClient {
  readonly messages = [];
  settings = {};
  status;
  private readonly child = spawn(process.execPath, [cliPath, 'lsp'], { stdio: ['pipe', 'pipe', 'inherit'] });
  private readonly connection = createProtocolConnection(this.child.stdout, this.child.stdin);
  private readonly documents = new Map();
  private readonly published = new Map();
  private readonly events = new EventEmitter();

  private constructor(readonly root: string) {}

  static async start(...roots: string[]) {
    const client = new LanguageClient(roots[0]);
    const { connection, events } = client;
    connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
      client.published.set(uri, diagnostics);
      events.emit('news');
    });
    connection.onNotification('window/showMessage', ({ message }) => {
      client.messages.push(message);
      events.emit('news');
    });
    connection.onNotification('landingpad/status', (status) => {
      client.status = status;
      events.emit('news');
    });
    connection.onRequest('workspace/configuration', ({ items }) => items.map(() => client.settings));
    connection.onRequest(() => null);
    connection.listen();
    await client.request('initialize', {
      processId: process.pid,
      workspaceFolders: roots.map((root) => ({ uri: URI.file(root).toString(), name: path.basename(root) })),
      capabilities: { workspace: { configuration: true, workspaceFolders: true } },
    });
    await client.notify('initialized', {});
    return client;
  }

  async stop() {
    await this.request('shutdown');
    await Promise.all([once(this.child, 'exit'), this.notify('exit')]);
    this.connection.dispose();
  }

  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  request(method: string, ...params): Promise<any> {
    return this.connection.sendRequest(method, ...params);
  }

  notify(method: string, ...params) {
    return this.connection.sendNotification(method, ...params);
  }

  uriOf(name: string) {
    return URI.file(path.resolve(this.root, name)).toString();
  }

  textOf(name: string) {
    return this.documents.get(this.uriOf(name)).getText();
  }

  open(name: string, text = readFileSync(path.resolve(this.root, name), 'utf8')) {
    const uri = this.uriOf(name);
    this.documents.set(uri, TextDocument.create(uri, 'cpp', 1, text));
    return this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'cpp', version: 1, text } });
  }

  type(name: string, text: string) {
    const document = this.documents.get(this.uriOf(name));
    const { uri, version } = TextDocument.update(document, [{ text }], document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
  }

  close(name: string) {
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uriOf(name) } });
  }

  announce(name: string, change: 'created' | 'changed' | 'deleted') {
    const type = ['created', 'changed', 'deleted'].indexOf(change) + 1;
    return this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: this.uriOf(name), type }] });
  }

  actions(name: string, line: number, only?: string[]) {
    const position = { line, character: 0 };
    return this.request('textDocument/codeAction', {
      textDocument: { uri: this.uriOf(name) },
      range: { start: position, end: position },
      context: { diagnostics: [], only },
    });
  }

  applied(name: string, { edit }) {
    const uri = this.uriOf(name);
    return TextDocument.applyEdits(this.documents.get(uri), edit.changes[uri]);
  }

  /** Waits until the file's diagnostics are those of these rules, and returns them. */
  async shows(name: string, rules: string[]) {
    const current = () => this.published.get(this.uriOf(name));
    await this.until(() => current()?.map(({ code }) => code), rules);
    return current();
  }

  hasDiagnosed(name: string) {
    return this.published.has(this.uriOf(name));
  }

  /** Waits until the diagnostics of every file are up to date with all that has been sent. */
  async settled() {
    // Once a request is answered, whatever the server began before it has been overtaken.
    await this.request('textDocument/codeLens', { textDocument: { uri: 'none:' } });
    this.status = undefined;
    await this.until(() => this.status?.state, 'ready');
    return new Map([...this.published].filter(([, diagnostics]) => diagnostics.length > 0));
  }

  /** The position just inside the first occurrence of a text. */
  at(name: string, text: string) {
    const document = this.documents.get(this.uriOf(name));
    return { textDocument: { uri: document.uri }, position: document.positionAt(document.getText().indexOf(text) + 1) };
  }

  async until(read: () => unknown, expected: unknown) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!isDeepStrictEqual(read(), expected)) {
      await once(this.events, 'news', { signal }).catch(() => {
        throw new Error(`expected ${JSON.stringify(expected)}, but saw ${JSON.stringify(read())}`);
      });
    }
  }
}
