import path from 'node:path';
import { MessageType, type ClientCapabilities, type Connection } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { describeError } from '../../../common/errors';
import { isInside } from '../../../common/folders';
import { recover } from '../disk/transaction';
import { Folder, projectRootOf } from './folder';
import { show } from './messages';
import { editorEncodingOf } from './preferences';

/** The editor's root folders, each opened and indexed when it is first needed. */
export class Folders {
  private readonly opened = new Map<string, Promise<Folder | undefined>>();

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    readonly roots: Set<string>,
    private readonly onIndexed: () => void,
  ) {}

  /** The folder that holds a file. Undefined if its settings are wrong, which the user is told once. */
  of(file: string): Promise<Folder | undefined> {
    const root = this.rootOf(file);
    return this.at(root ?? path.dirname(file), root !== undefined);
  }

  /**
   * Whether this folder is the one to report on a file.
   * Root folders may lie inside one another, or share a project above them.
   */
  isOwner({ editorRoot }: Folder, file: string): boolean {
    return this.rootOf(file) === editorRoot;
  }

  async openAll(): Promise<Folder[]> {
    await Promise.all([...this.roots].map((root) => this.at(root, true)));
    return this.all();
  }

  async all(): Promise<Folder[]> {
    return (await Promise.all(this.opened.values())).filter((folder) => folder !== undefined);
  }

  /** Forgets everything, for when the settings or the folders themselves have changed. */
  reset(): void {
    for (const opening of this.opened.values()) void opening.then((folder) => folder?.close());
    this.opened.clear();
  }

  private rootOf(file: string): string | undefined {
    return [...this.roots].filter((candidate) => isInside(candidate, file)).sort((a, b) => b.length - a.length)[0];
  }

  private at(folder: string, isIndexed: boolean): Promise<Folder | undefined> {
    const opening = this.opened.get(folder) ?? this.open(folder, isIndexed);
    this.opened.set(folder, opening);
    return opening;
  }

  private async open(root: string, isIndexed: boolean): Promise<Folder | undefined> {
    try {
      const recovery = recover(projectRootOf(root));
      if (recovery) show(this.connection, MessageType.Warning, recovery);
      const [own, files] = await Promise.all([this.settings(root, 'landingpad'), this.settings(root, 'files')]);
      const folder = await Folder.open(root, own, editorEncodingOf(files), isIndexed);
      // Indexing is put off, so that the file for which the folder was opened is served first.
      setImmediate(() => void this.index(folder));
      return folder;
    } catch (error) {
      show(this.connection, MessageType.Error, describeError(error));
      return undefined;
    }
  }

  private async settings(root: string, section: string): Promise<Record<string, unknown>> {
    if (!this.capabilities.workspace?.configuration) return {};
    const values: unknown = await this.connection.workspace.getConfiguration({
      scopeUri: URI.file(root).toString(),
      section,
    });
    return (values ?? {}) as Record<string, unknown>;
  }

  private async index(folder: Folder): Promise<void> {
    const progress = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    progress?.begin('Landingpad: indexing', 0);
    await folder.index({
      report: (done, total) => {
        if (done % 50 === 0) progress?.report(Math.floor((100 * done) / total), `${done} of ${total} files`);
      },
    });
    progress?.done();
    this.onIndexed();
  }
}
