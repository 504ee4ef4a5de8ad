// Which files a folder has, and which of them are sources.
import { execFile } from 'node:child_process';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describeError } from '../../../common/errors';
import { isInside } from '../../../common/folders';
import { groupBy } from '../../../common/groups';
import { isSource, isTranslationUnit } from '../syntax/source-names';
import { textIfAny } from './sources';
import { isHidden, repositoryOf, walk, type Walk } from './walk';

const INCLUDE = /#[ \t]*include[ \t]*["<]([^">\r\n]+)/g;

export interface Listing extends Walk {
  /** Why git could not list the tracked files. It is set only if some of them may have been left out as a result. */
  readonly gitFailure?: string;
}

/** Lists files of every kind, leaving out hidden folders, links to folders, and what git ignores and does not track. */
export async function listFiles(folder: string, isExcluded: (file: string) => boolean): Promise<Listing> {
  const root = path.resolve(folder);
  const tracking = trackedIn(root);
  const { files, closedFolders } = walk(root);
  const tracked = await tracking;
  const seen = new Set(files);
  const ignored = tracked.names
    .filter((name) => !name.split('/').some(isHidden))
    .map((name) => path.join(root, name))
    .filter((file) => !seen.has(file) && existsSync(file));
  return {
    files: [...files, ...ignored].filter((file) => !isExcluded(file)).sort(),
    closedFolders: closedFolders.filter(({ file }) => !isExcluded(file)),
    gitFailure: tracked.failure,
  };
}

async function trackedIn(folder: string): Promise<{ names: string[]; failure?: string }> {
  const top = repositoryOf(folder);
  if (top === undefined) return { names: [] };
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

/** A link to another of the files would have each finding reported twice. A header keeps its name for those who include it. */
function withoutSecondNames(files: readonly string[]): string[] {
  const isLink = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  const links = new Set(files.filter((file) => isTranslationUnit(file) && isLink(file) && existsSync(file)));
  const originals = new Set(
    links.size > 0 ? files.filter((file) => !isLink(file)).map((file) => realpathSync(file)) : [],
  );
  return files.filter((file) => !links.has(file) || !originals.has(realpathSync(file)));
}

/** The files that are named as sources, and whatever those include from the folder. */
export function sourcesAmong(
  files: readonly string[],
  folder: string,
  isExcluded: (file: string) => boolean,
  encoding: string,
): string[] {
  const sources = new Set(withoutSecondNames(files.filter(isSource)));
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
