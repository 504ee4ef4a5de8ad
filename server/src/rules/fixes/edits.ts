import type { Span } from '../../syntax/model';

export interface Edit extends Span {
  readonly text: string;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** In order, with those that touch made one, so that no reader can take them in another order. */
export function normalized(edits: readonly Edit[]): Edit[] {
  const merged: Edit[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = merged.at(-1);
    if (last?.end === edit.start)
      merged[merged.length - 1] = { start: last.start, end: edit.end, text: last.text + edit.text };
    else merged.push(edit);
  }
  return merged;
}

export function overlap(edits: readonly Edit[]): boolean {
  return normalized(edits).some((edit, index, all) => edit.start < (all[index - 1]?.end ?? 0));
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let copied = 0;
  let result = '';
  for (const edit of normalized(edits)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}
