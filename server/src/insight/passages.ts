import type { Span } from '../syntax/model';

const MAX_ENTRIES = 6;

export interface Entry {
  readonly text: string;
  readonly file?: string;
  readonly span?: Span;
}

/** Backticks in `headline` mark code. Entries are plain text. */
export interface Passage {
  readonly headline: string;
  readonly lists: readonly {
    readonly title: string;
    readonly entries: readonly Entry[];
    readonly isOrdered?: boolean;
  }[];
}

export interface Hover {
  readonly span: Span;
  readonly passages: readonly Passage[];
}

export function passage(text: string, lists: Passage['lists']): Passage {
  const shortened = (entries: readonly Entry[]): readonly Entry[] =>
    entries.length > MAX_ENTRIES
      ? [...entries.slice(0, MAX_ENTRIES - 1), { text: `and ${entries.length - MAX_ENTRIES + 1} more` }]
      : entries;
  return {
    headline: text,
    lists: lists
      .filter(({ entries }) => entries.length > 0)
      .map((list) => ({ ...list, entries: shortened(list.entries) })),
  };
}
