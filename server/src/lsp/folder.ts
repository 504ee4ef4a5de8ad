import { existsSync } from 'node:fs';
import path from 'node:path';
import { findRoot, isInside, isSource } from '../project/files';
import type { Finding } from '../project/finding';
import { SETTINGS_FILE } from '../project/settings';
import { Workspace } from '../project/workspace';

export interface Progress {
  report(done: number, total: number): void;
}

/** One root folder of the editor's workspace, kept in step with the disk and the open buffers. */
export class Folder {
  private isClosed = false;

  private constructor(
    readonly workspace: Workspace,
    private readonly isIndexed: boolean,
    private sources: readonly string[],
  ) {}

  /** `isIndexed` is false for the folder of a stray file, which may be as large as a home folder. */
  static async open(folder: string, editorSettings: Record<string, unknown>, isIndexed: boolean): Promise<Folder> {
    const marked = findRoot(folder);
    const root = marked && existsSync(path.join(marked, SETTINGS_FILE)) ? marked : folder;
    const workspace = await Workspace.open(root, editorSettings);
    workspace.project.isWhole = false;
    return new Folder(workspace, isIndexed, isIndexed ? await workspace.list(root) : []);
  }

  /** Reads every source. Each read gives way to the editor's messages. */
  async index(progress: Progress): Promise<void> {
    const { project } = this.workspace;
    for (const [done, file] of this.sources.entries()) {
      if (this.isClosed) return;
      if (!project.files.has(file)) await this.workspace.load(file);
      progress.report(done, this.sources.length);
    }
    project.isWhole = this.isIndexed;
  }

  close(): void {
    this.isClosed = true;
  }

  /** The findings in a buffer. They need only its own headers, and so never wait for the index. */
  async check(file: string, buffers: ReadonlyMap<string, string>): Promise<readonly Finding[]> {
    const { workspace } = this;
    const { project, overlays } = workspace;
    if (workspace.isExcluded(file)) return [];
    for (const [open, text] of buffers) {
      if (!isInside(project.root, open) || workspace.isExcluded(open)) continue;
      overlays.set(open, text);
      project.setText(open, text);
    }
    if (!project.isWhole) await workspace.loadSurroundings([file], this.sources);
    const source = project.files.get(file);
    return source ? workspace.check(source).findings : [];
  }

  /** The file on disk counts again. */
  async releaseBuffer(file: string): Promise<void> {
    if (this.workspace.overlays.delete(file)) await this.workspace.load(file);
  }

  /** A folder that comes or goes is announced without its files, so the list is made again. */
  async follow(changed: readonly string[], hasListChanged: boolean): Promise<void> {
    const { workspace } = this;
    const before = new Set(this.sources);
    if (hasListChanged && this.isIndexed) this.sources = await workspace.list(workspace.project.root);
    const after = new Set(this.sources);
    for (const file of before) if (!after.has(file) && !workspace.overlays.has(file)) workspace.project.remove(file);
    const touched = new Set(changed.filter(isSource));
    for (const file of after) if (!before.has(file) || touched.has(file)) await workspace.load(file);
  }
}
