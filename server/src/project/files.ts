// Finding and reading source files.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { globby } from 'globby';
import picomatch from 'picomatch';
import { UserError } from '../../../common/errors';
import { SETTINGS_FILE } from './settings';

export const SOURCE_GLOB = '**/*.{cpp,cc,cxx,c++,cp,cia,h,hh,hpp,hxx,inl,hrh}';
export const MAX_FILE_BYTES = 8 << 20;

const hasSourceName = picomatch(SOURCE_GLOB, { nocase: true, dot: true });

export function isSource(file: string): boolean {
  return hasSourceName(path.basename(file));
}

/** The nearest folder, from `folder` up, that has settings; or else the top of its repository. */
export function findRoot(folder: string): string | undefined {
  for (let current = folder; ; current = path.dirname(current)) {
    if ([SETTINGS_FILE, '.git'].some((name) => existsSync(path.join(current, name)))) return current;
    if (current === path.dirname(current)) return undefined;
  }
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Tells whether a file, or a folder above it, matches one of the globs. */
export function excluder(root: string, globs: readonly string[]): (file: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, ''))
    .filter((glob) => glob !== '');
  const matches = picomatch(['**/node_modules/**', ...patterns, ...patterns.map((glob) => `${glob}/**`)], {
    nocase: true,
    dot: true,
  });
  return (file) => matches(path.relative(root, file).replaceAll(path.sep, '/'));
}

/** Leaves out what git ignores, hidden folders, and links to folders. */
export async function findSources(folder: string): Promise<string[]> {
  const options = {
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    onlyFiles: false,
    suppressErrors: true,
    gitignore: true,
  };
  const found = await globby(SOURCE_GLOB, {
    ...options,
    cwd: folder,
    ignore: ['**/node_modules'],
    markDirectories: true,
  });
  return found
    .filter((name) => !name.endsWith('/'))
    .map((name) => path.resolve(folder, name))
    .sort();
}

export function readSource(file: string, encoding: string): string {
  const status = statSync(file);
  if (!status.isFile()) throw new UserError('it is not a regular file');
  if (status.size > MAX_FILE_BYTES) throw new UserError(`it is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB`);
  const text = legacyHookDecode(readFileSync(file), encoding);
  if ((text.slice(0, 1000).match(/\0/g)?.length ?? 0) > Math.min(text.length, 1000) / 20)
    throw new UserError('it is not text; if it is UTF-16 with no byte order mark, set "encoding"');
  return text;
}
