// Which files a folder has, and which of them are sources.
import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { globby } from 'globby';
import { describeError } from '../../../common/errors';
import { isInside } from '../../../common/folders';
import { groupBy } from '../../../common/groups';
import { isSource } from '../syntax/source-names';
import { textIfAny } from './sources';

const INCLUDE = /#[ \t]*include[ \t]*["<]([^">\r\n]+)/g;
const HIDDEN = /(^|\/)(\.|node_modules\/)/;

export interface Listing {
  readonly files: readonly string[];
  /** The folders that the user has no permission to read. */
  readonly closedFolders: readonly { readonly file: string; readonly reason: string }[];
  /** Why git could not list the tracked files. It is set only if some of them may have been left out as a result. */
  readonly gitFailure?: string;
}

/** Lists files of every kind, leaving out hidden folders, links to folders, and what git ignores and does not track. */
export async function listFiles(folder: string, isExcluded: (file: string) => boolean): Promise<Listing> {
  const [found, tracked] = await Promise.all([
    globby('**', {
      cwd: folder,
      followSymbolicLinks: false,
      onlyFiles: false,
      markDirectories: true,
      suppressErrors: true,
      gitignore: true,
      ignore: ['**/node_modules'],
    }),
    trackedIn(folder),
  ]);
  const resolved = (names: readonly string[]): string[] =>
    names.map((name) => path.resolve(folder, name)).filter((file) => !isExcluded(file));
  const seen = new Set(found);
  const ignored = tracked.names.filter((name) => !seen.has(name) && !seen.has(`${name}/`) && !HIDDEN.test(name));
  return {
    files: [...resolved(found.filter((name) => !name.endsWith('/'))), ...resolved(ignored).filter(existsSync)].sort(),
    closedFolders: [folder, ...resolved(found.filter((name) => name.endsWith('/'))).sort()].flatMap(whyClosed),
    gitFailure: tracked.failure,
  };
}

function whyClosed(folder: string): Listing['closedFolders'] {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return [];
  } catch (error) {
    return [{ file: folder, reason: describeError(error) }];
  }
}

async function trackedIn(folder: string): Promise<{ names: string[]; failure?: string }> {
  let top = folder;
  while (!existsSync(path.join(top, '.git'))) {
    if (top === path.dirname(top)) return { names: [] };
    top = path.dirname(top);
  }
  // The folder may be untrusted. Its git settings could name a file monitor to run, and Windows would run a git.exe
  // that it found in the working folder.
  const args = ['-C', folder, '-c', 'core.fsmonitor=', 'ls-files', '-z', '--cached', '--recurse-submodules'];
  const options = { cwd: path.dirname(process.execPath), maxBuffer: Infinity, windowsHide: true };
  try {
    const { stdout } = await promisify(execFile)('git', args, options);
    return { names: [...new Set(stdout.split('\0').slice(0, -1))] };
  } catch (error) {
    const [complaint = ''] = (error as { stderr?: string }).stderr?.split('\n') ?? [];
    const matters = ['.gitignore', '.git/index'].every((name) => existsSync(path.join(top, name)));
    return { names: [], failure: matters ? complaint || describeError(error) : undefined };
  }
}

/** The files that are named as sources, and whatever those include from the folder. */
export function sourcesAmong(
  files: readonly string[],
  folder: string,
  isExcluded: (file: string) => boolean,
  encoding: string,
): string[] {
  const sources = new Set(files.filter(isSource));
  const byName = groupBy(files, (file) => path.basename(file).toLowerCase());
  const tried = new Set<string>();

  const meantBy = (included: string, from: string): string[] => {
    const ending = path.normalize(`/${included}`);
    // A name with no extension must match in case, so that the library's `<version>` is not taken for a `VERSION` file.
    const fold = (name: string): string => (path.extname(included) === '' ? name : name.toLowerCase());
    const namesakes = byName.get(path.basename(ending).toLowerCase()) ?? [];
    const listed = namesakes.filter((file) => fold(file).endsWith(fold(ending)));
    // A file that is ignored, hidden or behind a link counts only if the included path leads straight to it.
    return listed.length > 0 ? listed : [path.dirname(from), folder].map((base) => path.join(base, included));
  };

  for (const source of sources) {
    for (const [, included = ''] of textIfAny(source, encoding)?.matchAll(INCLUDE) ?? []) {
      for (const file of meantBy(included.replaceAll('\\', '/'), source)) {
        if (sources.has(file) || tried.has(file)) continue;
        tried.add(file);
        if (!existsSync(file) || !isInside(folder, file) || isExcluded(file)) continue;
        // A program or a folder may have the name of a library's header.
        if (path.extname(file) !== '' || textIfAny(file, encoding) !== undefined) sources.add(file);
      }
    }
  }
  return [...sources].sort();
}
