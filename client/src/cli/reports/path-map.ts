// Names a file as another machine sees it, through a shared folder.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InvalidArgumentError } from 'commander';
import { isInside } from '../../../../common/folders';

interface Share {
  readonly here: string;
  readonly there: string;
}

/** The deepest folder comes first. */
export type PathMap = readonly Share[];

/** Either path may hold a `=`, so the split is at the one that is followed by a drive, a server or a root. */
const MAPPING = /^(.+?)=([a-z]:(?:[\\/].*)?|\\\\.+|\/.*)$/i;

const isWindowsPath = (absolute: string): boolean => !absolute.startsWith('/');

/** Parses one `--map-path`. */
export function addMapping(argument: string, earlier: PathMap = []): PathMap {
  const [, folder, there] = MAPPING.exec(argument) ?? [];
  if (folder === undefined || there === undefined)
    throw new InvalidArgumentError(String.raw`Give a folder and its full path there, in quotes: '/mnt/share=X:\work'.`);
  if (!existsSync(folder)) throw new InvalidArgumentError(`There is no folder ${folder} here.`);
  // The working directory has its links resolved, and a path on the command line has not.
  const shares = [path.resolve(folder), realpathSync(folder)].map((here) => ({ here, there }));
  return [...earlier, ...shares].sort((a, b) => b.here.length - a.here.length);
}

/** The file's full path on the other machine, if it is in a shared folder. */
export function mapPath(paths: PathMap, file: string): string | undefined {
  const share = paths.find(({ here }) => isInside(here, file));
  if (!share) return undefined;
  const segments = path.relative(share.here, file).split(path.sep);
  return (isWindowsPath(share.there) ? path.win32 : path.posix).join(share.there, ...segments);
}

export function uriOfMapped(mapped: string): string {
  return pathToFileURL(mapped, { windows: isWindowsPath(mapped) }).href;
}
