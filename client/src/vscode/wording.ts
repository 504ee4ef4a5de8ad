import path from 'node:path';
import type { Location } from 'vscode';

/** As in "notes.cpp:24". */
export function shortPlace({ uri, range }: Location): string {
  return `${path.basename(uri.fsPath)}:${range.start.line + 1}`;
}
