// What the formats of `check` share.
import path from 'node:path';
import type { Finding, Location, SkippedFunction } from '../../../../server/src/check/finding';
import type { Occurrence } from '../../../../server/src/references/rename-facts';
import { mapPath, type PathMap } from './path-map';

export interface Reported extends Omit<Finding, 'fixes'> {
  readonly fixes: readonly {
    readonly title: string;
    readonly safe: boolean;
    readonly reason?: string;
    readonly leftAlone?: readonly Occurrence[];
  }[];
}

/** A file or a folder that was asked for, and of which nothing can be said. */
export interface Unreadable {
  readonly file: string;
  readonly reason: string;
}

export interface Results {
  readonly findings: readonly Reported[];
  readonly skipped: readonly SkippedFunction[];
  readonly unreadable: readonly Unreadable[];
  readonly files: number;
  readonly functions: number;
}

/** Lines and columns count from 1, and the end is exclusive. */
interface Range {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function relative(file: string): string {
  return path.relative(process.cwd(), file).replaceAll(path.sep, '/') || '.';
}

export function shownPath(file: string, paths: PathMap): string {
  return mapPath(paths, file) ?? relative(file);
}

export function rangeOf({ file, span }: Location): Range {
  const [start, end] = [file.positionAt(span.start), file.positionAt(span.end)];
  return {
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export function placeOf(location: Location, paths: PathMap): Range & { readonly file: string } {
  return { file: shownPath(location.file.path, paths), ...rangeOf(location) };
}

export function where(location: Location, paths: PathMap): string {
  const { file, line, column } = placeOf(location, paths);
  return `${file}:${line}:${column}`;
}
