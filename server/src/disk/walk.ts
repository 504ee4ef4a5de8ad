// Walks a folder as git sees it. Each `.gitignore` is tried only below itself, so a folder of many projects stays quick.
import { existsSync, readdirSync, type Dirent } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { describeError } from '../../../common/errors';
import { textIfAny } from './sources';

export interface Walk {
  readonly files: readonly string[];
  /** The folders that the user has no permission to read. */
  readonly closedFolders: readonly ClosedFolder[];
}

interface ClosedFolder {
  readonly file: string;
  readonly reason: string;
}

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** The nearest folder that is a repository's top, at or above this one. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return folder === path.dirname(folder) ? undefined : repositoryOf(path.dirname(folder));
}

export function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** A link is listed as a file, and never followed. */
export function walk(root: string): Walk {
  const files: string[] = [];
  const closedFolders: ClosedFolder[] = [];
  const visit = (folder: string, outer: readonly IgnoreFile[]): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return void closedFolders.push({ file: folder, reason: describeError(error) });
    }
    const ignoreFiles = [...ignoreFileIn(folder), ...outer];
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      if (isHidden(entry.name) || isIgnored(entry.isDirectory() ? file + path.sep : file, ignoreFiles)) continue;
      if (entry.isDirectory()) visit(file, ignoreFiles);
      else files.push(file);
    }
  };
  visit(root, ignoreFilesAbove(root, repositoryOf(root) ?? root));
  return { files, closedFolders };
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const text = textIfAny(path.join(folder, '.gitignore'), 'utf-8');
  return text === undefined ? [] : [{ folder, patterns: ignore().add(text) }];
}

function ignoreFilesAbove(folder: string, top: string): IgnoreFile[] {
  const parent = path.dirname(folder);
  return folder === top ? [] : [...ignoreFileIn(parent), ...ignoreFilesAbove(parent, top)];
}

/** The nearest file that says anything decides. A folder's path ends in a separator. */
function isIgnored(file: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of ignoreFiles) {
    const { ignored, unignored } = patterns.test(file.slice(path.join(folder, path.sep).length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
