// What Symbian's suffixes, such as the `LC` of `NewLC`, say of a function.
import { looksLike } from './guesses';

export interface Suffix {
  /** `L`, `LC`, `LD`… */
  readonly letters: string;
  /** The net change in the depth of the cleanup stack. */
  readonly pushes: number;
  /** A capital stands before the L, so it may be the end of an acronym. A visible body settles it. */
  readonly isDoubtful: boolean;
}

const SUFFIX = /^L(?:C+[XD]?|C\d|[DXP])?$/;

/** The suffix by which a name says that it may leave. */
export function suffixOf(name: string): Suffix | undefined {
  const start = name.lastIndexOf('L');
  const letters = start > 0 ? name.slice(start) : '';
  if (!SUFFIX.test(letters) || looksLike.macro(name)) return undefined;
  const isDoubtful = /[A-Z]/.test(name.charAt(start - 1));
  if ((isDoubtful || letters === 'LCD') && looksLike.endingInAcronym(name)) return undefined;
  return { letters, pushes: pushesOf(letters), isDoubtful };
}

function pushesOf(letters: string): number {
  if (letters === 'L') return 0;
  return letters === 'LP' ? -1 : Number(/\d/.exec(letters)?.[0] ?? letters.replace(/[LD]/g, '').length);
}
