// What a project may ask of the text files that are not its sources.

const PIECE = '##';

/** A name in any text file. Lines and characters count from 0. */
export interface Occurrence {
  readonly file: string;
  readonly line: number;
  readonly character: number;
}

export interface Found {
  readonly occurrences: readonly Occurrence[];
  /** Why some files could not be searched, as a clause for a message. */
  readonly gap?: string;
}

export interface Search {
  /** `query` is a name, or what `asPiece` gives. */
  find(query: string): Found;
}

/** The query for the places where a word may be pasted to another. */
export function asPiece(word: string): string {
  return PIECE + word;
}

/** The word that `asPiece` was given. Undefined if the query is a name. */
export function pieceIn(query: string): string | undefined {
  return query.startsWith(PIECE) ? query.slice(PIECE.length) : undefined;
}
