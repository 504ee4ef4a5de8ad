// A unified diff, made from the edits themselves: searching for the differences again would be quadratic.
import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk } from 'diff';
import { countWhile } from '../../../common/search';
import { applyEdits, type Edit } from '../syntax/edits';

const CONTEXT_LINES = 3;

/** The lines from `start` up to `end` are replaced by `added`. */
interface LineChange {
  readonly start: number;
  readonly end: number;
  readonly added: readonly string[];
}

/** `edits` must be sorted by position. */
export function patchFor(name: string, original: string, edits: readonly Edit[]): string {
  const lines = linesOf(original);
  const hunks: StructuredPatchHunk[] = [];
  let growth = 0;
  const groups = runsOf(lineChanges(original, lines, edits), (a, b) => b.start - a.end <= 2 * CONTEXT_LINES);
  for (const { items: changes, first, last } of groups) {
    const start = Math.max(first.start - CONTEXT_LINES, 0);
    const end = Math.min(last.end + CONTEXT_LINES, lines.length);
    const body = changes.flatMap((change, index) => [
      ...marked(' ', lines.slice(changes[index - 1]?.end ?? start, change.start)),
      ...marked('-', lines.slice(change.start, change.end)),
      ...marked('+', change.added),
    ]);
    const gained = changes.reduce((sum, change) => sum + change.added.length - (change.end - change.start), 0);
    hunks.push({
      oldStart: start + 1,
      oldLines: end - start,
      newStart: start + 1 + growth,
      newLines: end - start + gained,
      lines: [...body, ...marked(' ', lines.slice(last.end, end))],
    });
    growth += gained;
  }
  // An empty header leaves out the tab, without which `patch` would cut a name at its first space.
  const header = name.includes(' ') ? ' ' : undefined;
  const files = { oldFileName: `a/${name}`, newFileName: `b/${name}`, oldHeader: header, newHeader: header };
  return formatPatch({ ...files, hunks }, FILE_HEADERS_ONLY);
}

function lineChanges(original: string, lines: readonly string[], edits: readonly Edit[]): LineChange[] {
  let length = 0;
  const starts = lines.map((line) => (length += line.length) - line.length);
  const lineAt = (offset: number): number =>
    Math.max(countWhile(starts.length, (index) => (starts[index] ?? 0) <= offset) - 1, 0);

  return runsOf(edits, (a, b) => lineAt(a.end) === lineAt(b.start)).flatMap(({ items, first, last }) => {
    let [start, end] = [lineAt(first.start), Math.min(lineAt(last.end) + 1, lines.length)];
    const offset = starts[start] ?? 0;
    const shifted = items.map((edit) => ({ ...edit, start: edit.start - offset, end: edit.end - offset }));
    const added = linesOf(applyEdits(original.slice(offset, starts[end]), shifted));
    for (; start < end && lines[end - 1] === added.at(-1); end--) added.pop();
    const kept = added.findIndex((line, index) => start + index >= end || line !== lines[start + index]);
    start += added.splice(0, kept < 0 ? added.length : kept).length;
    return start < end || added.length > 0 ? { start, end, added } : [];
  });
}

/** In a patch, only a line feed ends a line. A lone carriage return does not. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function marked(sign: string, lines: readonly string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, '\\ No newline at end of file'],
  );
}

function runsOf<T>(items: readonly T[], isJoined: (a: T, b: T) => boolean): { items: T[]; first: T; last: T }[] {
  const runs: { items: T[]; first: T; last: T }[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && isJoined(run.last, item)) run.items.push((run.last = item));
    else runs.push({ items: [item], first: item, last: item });
  }
  return runs;
}
