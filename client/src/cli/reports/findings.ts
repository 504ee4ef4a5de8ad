// What the formats of `check` share.
import { relative } from '../../../../common/folders';
import type { Location } from '../../../../server/src';
import { mapPath, type PathMap } from './path-map';

/** Lines and columns count from 1, and the end is exclusive. */
interface Range {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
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
