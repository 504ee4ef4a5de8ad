import { existsSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as yieldToMessages } from 'node:timers/promises';
import { findRoot, isInside, isSource } from '../project/files';
import { SETTINGS_FILE } from '../project/settings';
import type { SourceFile } from '../project/source-file';
import { Workspace } from '../project/workspace';
import { preferencesSchema, type Preferences } from './preferences';

export interface Progress {
  report(done: number, total: number): void;
}

/** One root folder of the editor's workspace, kept in step with the disk and the open buffers. */
export class Folder {
  isIndexing = true;
  private isClosed = false;

  private constructor(
    readonly editorRoot: string,
    readonly workspace: Workspace,
    readonly preferences: Preferences,
    private readonly isIndexed: boolean,
    private sources: readonly string[],
  ) {}

  /** `isIndexed` is false for the folder of a stray file, which may be as large as a home folder. */
  static async open(folder: string, section: Record<string, unknown>, isIndexed: boolean): Promise<Folder> {
    const marked = findRoot(folder);
    const root = marked && existsSync(path.join(marked, SETTINGS_FILE)) ? marked : folder;
    const fallbacks = Object.entries(section).filter(([key, value]) => ['dialect', 'encoding'].includes(key) && value);
    const workspace = await Workspace.open(root, Object.fromEntries(fallbacks));
    workspace.project.isWhole = false;
    // The headers of a stray file are read for its sake only.
    const preferences = preferencesSchema.parse(isIndexed ? section : { ...section, diagnostics: 'openFiles' });
    return new Folder(folder, workspace, preferences, isIndexed, isIndexed ? await workspace.list(root) : []);
  }

  /** Reads every source. Each read gives way to the editor's messages. */
  async index(progress: Progress): Promise<void> {
    const { project } = this.workspace;
    for (const [done, file] of this.sources.entries()) {
      if (this.isClosed) return;
      if (!project.files.has(file)) this.workspace.load(file);
      await yieldToMessages();
      progress.report(done, this.sources.length);
    }
    project.isWhole = this.isIndexed;
    this.isIndexing = false;
  }

  close(): void {
    this.isClosed = true;
  }

  /** It needs only its own headers, and so never waits for the index. */
  read(file: string, buffers: ReadonlyMap<string, string>): SourceFile | undefined {
    const { workspace } = this;
    if (workspace.isExcluded(file)) return undefined;
    this.takeBuffers(buffers);
    if (!workspace.project.isWhole) workspace.loadSurroundings([file], this.sources);
    return workspace.project.files.get(file);
  }

  takeBuffers(buffers: ReadonlyMap<string, string>): void {
    const { project, overlays, isExcluded } = this.workspace;
    for (const [file, text] of buffers) {
      if (!isInside(project.root, file) || isExcluded(file)) continue;
      overlays.set(file, text);
      project.setText(file, text);
    }
  }

  /** The file on disk counts again. */
  releaseBuffer(file: string): void {
    if (!this.workspace.overlays.delete(file)) return;
    if (this.isIndexed && !this.sources.includes(file)) this.workspace.project.remove(file);
    else this.workspace.load(file);
  }

  /**
   * A folder that comes or goes is announced without its files, so the list is made again. So it is when an unknown
   * source changes: it may have been made before the editor began to watch.
   */
  async follow(changed: readonly string[], hasListChanged: boolean): Promise<void> {
    const { workspace } = this;
    const before = new Set(this.sources);
    const touched = new Set(changed.filter((file) => isSource(file) && !workspace.isExcluded(file)));
    if (this.isIndexed && (hasListChanged || [...touched].some((file) => !before.has(file))))
      this.sources = await workspace.list(workspace.project.root);
    const after = new Set(this.sources);
    for (const file of before) if (!after.has(file) && !workspace.overlays.has(file)) workspace.project.remove(file);
    for (const file of after) {
      if (before.has(file) && !touched.has(file)) continue;
      workspace.load(file);
      await yieldToMessages();
    }
  }
}
