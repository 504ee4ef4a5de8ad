import path from 'node:path';
import type { Location } from 'vscode';

/** As in "notes.cpp:24". */
export function shortPlace({ uri, range }: Location): string {
  return `${path.basename(uri.fsPath)}:${range.start.line + 1}`;
}

/** VS Code shows messages and titles as plain text, where compilers quote a name in this way. */
export function withQuotes(text: string): string {
  return text.replace(/`([^`]*)`/g, "'$1'");
}
