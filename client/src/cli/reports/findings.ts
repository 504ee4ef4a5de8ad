// What the formats of `check` share.
import path from 'node:path';
import type { Finding, Location, SkippedFunction } from '../../../../server/src/project/finding';

export interface Reported extends Omit<Finding, 'fixes'> {
  readonly fixes: readonly { readonly title: string; readonly safe: boolean }[];
}

export interface Results {
  readonly findings: readonly Reported[];
  readonly skipped: readonly SkippedFunction[];
  readonly files: number;
  readonly functions: number;
}

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function relative(file: string): string {
  return path.relative(process.cwd(), file).replaceAll(path.sep, '/');
}

/** Lines and columns count from 1, and the end is exclusive. */
export function placeOf({ file, span }: Location): Place {
  const [start, end] = [file.positionAt(span.start), file.positionAt(span.end)];
  return {
    file: relative(file.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export function where(location: Location): string {
  const { file, line, column } = placeOf(location);
  return `${file}:${line}:${column}`;
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? singular : plural}`;
}
