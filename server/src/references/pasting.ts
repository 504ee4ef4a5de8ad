// Whether macros may put a name together with `##`, so that no search would find its use.
import { Memo, Query } from '../incremental/kinds';
import { looksLike } from '../platform/guesses';
import type { Project } from '../program/project';
import { asPiece } from '../program/search';
import { pasteableWords } from '../syntax/spellings';

/** The macros that take arguments, and whose names do not show that they are macros. */
const UNUSUAL_MACROS = new Query('unusual macros', ({ files }: Project) => {
  const macros = [...files.values()].flatMap(({ model }) => model.macros);
  return new Set(macros.filter(({ name, parameters }) => parameters && !looksLike.macro(name)).map(({ name }) => name));
});

/** The words that a file gives to macros, or that its macros paste. Those that only its comments hold are left out. */
const PIECES_IN_FILE = new Query('pieces in file', ({ database, files }: Project, path) => {
  const file = files.get(path);
  const words = file ? pasteableWords(file.text, database.get(UNUSUAL_MACROS)).keys() : [];
  return [...words].filter((word) => file?.model.words.has(word));
});

const PIECES = new Memo<ReadonlySet<string>>('pieces');

const IS_PIECE = new Query('is piece', (project: Project, word) => {
  const { database, files } = project;
  const pieces = database
    .memo(PIECES)
    .get(() => new Set([...files.keys()].flatMap((path) => database.get(PIECES_IN_FILE, path))));
  return pieces.has(word) || project.findElsewhere(asPiece(word)).occurrences.length > 0;
});

/** Whether a macro, in any file, is given the word or pastes it. */
export function isPiece({ database }: Project, word: string): boolean {
  return database.get(IS_PIECE, word);
}

/**
 * Splits the name into words that macros are given or paste. Undefined if it cannot be put together from such words.
 */
export function piecesOf(project: Project, name: string): string[] | undefined {
  // The first cut may fall anywhere.
  // Later cuts are tried only between words, since any name could be spelt from single letters.
  const joints = new Set(Array.from(name.matchAll(/(?=[A-Z_])|(?<=_)|(?<=\D)(?=\d)/g), ({ index }) => index));
  const failed = new Set<number>();
  const piecesFrom = (start: number): string[] | undefined => {
    if (failed.has(start)) return undefined;
    if (start > 0 && isPiece(project, name.slice(start))) return [name.slice(start)];
    for (let end = start + 1; end < name.length; end++) {
      const piece = name.slice(start, end);
      const mayPart = start === 0 || (joints.has(start) && joints.has(end));
      const rest = mayPart && isPiece(project, piece) ? piecesFrom(end) : undefined;
      if (rest) return [piece, ...rest];
    }
    failed.add(start);
    return undefined;
  };
  return piecesFrom(0);
}
