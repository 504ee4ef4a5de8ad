// From the paths on the command line to a project that has been read.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { describeError, UserError } from '../../../../common/errors';
import { findRoot, isInside } from '../../../../server/src/project/files';
import { SETTINGS_FILE } from '../../../../server/src/project/settings';
import { Workspace } from '../../../../server/src/project/workspace';
import { withProgress } from './progress';

export interface Opened {
  readonly workspace: Workspace;
  /** The files to report on. Others may be read for what they declare. */
  readonly files: readonly string[];
  /** The files that may be read. */
  readonly available: readonly string[];
  /** Whether all those are read, or only what `files` include. */
  readonly readsAll: boolean;
  /** Whether they are all that the project has. */
  readonly isListedWhole: boolean;
}

/** Finds the project and lists its sources, but reads none. */
export async function openPaths(paths: readonly string[]): Promise<Opened> {
  const targets = await Promise.all(paths.map(inspect));
  const root = chooseRoot(targets.map(({ file, isFolder }) => (isFolder ? file : path.dirname(file))));
  const workspace = await Workspace.open(root);
  const lists = await Promise.all(
    targets.map(async ({ file, isFolder }) =>
      isFolder ? workspace.list(file) : [file].filter((named) => !workspace.isExcluded(named)),
    ),
  );
  const files = [...new Set(lists.flat())].sort();
  const coversRoot = targets.some(({ file }) => file === root);
  return {
    workspace,
    files,
    available: coversRoot || isTooWide(root) ? files : await workspace.list(root),
    // Settings mark a project. A repository may hold many.
    readsAll: coversRoot || existsSync(path.join(root, SETTINGS_FILE)),
    isListedWhole: coversRoot || !isTooWide(root),
  };
}

export async function readSources({ workspace, files, available, readsAll, isListedWhole }: Opened): Promise<void> {
  await withProgress('Reading', readsAll ? [...new Set([...files, ...available])] : files, (file) =>
    workspace.load(file),
  );
  if (!readsAll) workspace.loadSurroundings(files, available);
  workspace.project.isWhole = isListedWhole && available.every((file) => workspace.project.files.has(file));
}

async function inspect(given: string): Promise<{ file: string; isFolder: boolean }> {
  try {
    return { file: path.resolve(given), isFolder: (await stat(given)).isDirectory() };
  } catch (error) {
    throw new UserError(`cannot read ${given}: ${describeError(error)}`);
  }
}

function chooseRoot(folders: readonly string[]): string {
  let common = folders[0] ?? process.cwd();
  while (common !== path.dirname(common) && !folders.every((folder) => isInside(common, folder)))
    common = path.dirname(common);
  return findRoot(common) ?? (isInside(process.cwd(), common) && !isTooWide(process.cwd()) ? process.cwd() : common);
}

/** Nobody wants their home folder searched for headers. */
function isTooWide(folder: string): boolean {
  return isInside(folder, homedir());
}
