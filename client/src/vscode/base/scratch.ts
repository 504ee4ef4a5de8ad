import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Disposable } from 'vscode';

/** Folders that last as long as the window, since a replay of what is in one may still be open. */
export class Scratch implements Disposable {
  private root: string | undefined;

  newFolder(): string {
    this.root ??= mkdtempSync(path.join(tmpdir(), 'landingpad-editor-'));
    return mkdtempSync(this.root + path.sep);
  }

  dispose(): void {
    if (this.root !== undefined) rmSync(this.root, { recursive: true, force: true });
  }
}
