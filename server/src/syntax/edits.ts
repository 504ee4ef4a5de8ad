import type { Span } from './model';

export interface Edit extends Span {
  readonly text: string;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** Sorts edits and merges those that touch, so that no editor can apply them in another order. */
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

/** Each edit with the span that its text has once all are made. They must be normalized. */
export function withResults(edits: readonly Edit[]): { readonly edit: Edit; readonly result: Span }[] {
  let growth = 0;
  return edits.map((edit) => {
    const start = edit.start + growth;
    growth += edit.text.length - (edit.end - edit.start);
    return { edit, result: { start, end: start + edit.text.length } };
  });
}

/** The edits that undo these, and so restore `text`. */
export function inverted(text: string, edits: readonly Edit[]): Edit[] {
  return withResults(normalized(edits)).map(({ edit, result }) =>
    replacement(result, text.slice(edit.start, edit.end)),
  );
}

/** One set of edits that does what `first` and then `second` do. `result` is the text after both. */
export function composed(first: readonly Edit[], second: readonly Edit[], result: string): Edit[] {
  // Both sets are placed in the intermediate text. `before` and `after` say how much longer each span is in the
  // original text and in the final one.
  const changes = [
    ...withResults(normalized(first)).map(({ edit, result: span }) => ({
      ...span,
      before: edit.end - edit.start - edit.text.length,
      after: 0,
    })),
    ...second.map(({ start, end, text }) => ({ start, end, before: 0, after: text.length - (end - start) })),
  ].sort((a, b) => a.start - b.start);

  const edits: Edit[] = [];
  const shift = { before: 0, after: 0 };
  let run: { start: number; resultStart: number; end: number } | undefined;
  for (const [index, { start, end, before, after }] of changes.entries()) {
    run ??= { start: start + shift.before, resultStart: start + shift.after, end };
    run.end = Math.max(run.end, end);
    shift.before += before;
    shift.after += after;
    if ((changes[index + 1]?.start ?? Infinity) <= run.end) continue;
    edits.push({
      start: run.start,
      end: run.end + shift.before,
      text: result.slice(run.resultStart, run.end + shift.after),
    });
    run = undefined;
  }
  return edits;
}

/** The smallest span that covers all the edits. */
export function extentOf(edits: readonly Span[]): Span {
  return {
    start: edits.reduce((least, { start }) => Math.min(least, start), Infinity),
    end: edits.reduce((most, { end }) => Math.max(most, end), 0),
  };
}
