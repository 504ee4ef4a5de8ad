/** Pairs the clauses that the exception table lists with those that the source shows, keeping both orders as a diff does. */
import type { Clause, TryBlock } from '../../symbols/source/outline';
import { ownName } from '../../symbols/source/source-files';

export const catchAll = '...';

export interface WrittenClause extends Clause {
  depth: number;
  block: TryBlock;
  /** The call may lie outside its try block, or the clause may not have been compiled. */
  isDoubtful: boolean;
}

/** Without a `clause`, the source does not show the one that matched. */
export interface Pairing {
  cost: number;
  clause?: WrittenClause;
  /** The source allows it as it stands: it leaves out no type of the table, and no clause that is certainly there. */
  isWhole: boolean;
}

/** An alias or a template's parameter hides the type of a clause, and a macro hides a whole clause. */
const costs = { otherName: 1, besideNamesake: 1.5, unpaired: 2, misleadingName: 3 };

/** It is so much worse than the best that it needs better evidence than a line somewhere in its handler. */
export const isFarFetched = (pairing: Pairing, best: Pairing): boolean => pairing.cost >= best.cost + costs.unpaired;

const fundamentalWord = /^(void|bool|char|short|int|long|unsigned|signed|float|double)$/;

function names({ words }: Clause, type: string): boolean {
  if (type === catchAll) return words.includes(catchAll);
  return (
    words.includes(ownName(type.replace(/( const| volatile|\*)+$/, ''))) && words.includes('*') === type.endsWith('*')
  );
}

function costOfMatch(clause: WrittenClause, type: string, tried: readonly string[]): number {
  if (names(clause, type)) return 0;
  if (clause.macro) return costs.otherName;
  if (type === catchAll || names(clause, catchAll)) return Infinity;
  const isFundamental = (words: readonly string[]): boolean =>
    fundamentalWord.test(words.find((word) => word !== 'const') ?? '');
  if (isFundamental(clause.words) && !isFundamental(type.split(/\W/))) return Infinity;
  if (tried.some((other) => names(clause, other))) return costs.misleadingName;
  return clause.block.clauses.some((sibling) => names(sibling, type)) ? costs.besideNamesake : costs.otherName;
}

/** The cheapest pairing in which the last of `tried` is the last of `written`, or else is hidden if `isHidden`. */
function cheapest(
  tried: readonly string[],
  written: readonly WrittenClause[],
  unpaired: number,
  isHidden = false,
): number {
  // Each row holds the cost of the types from one onwards, for each written clause to begin with.
  let later: number[] = [];
  for (const [index, type] of [...tried.entries()].reverse()) {
    const isLast = index === tried.length - 1;
    const row: number[] = [];
    for (let at = written.length; at >= 0; at--) {
      const clause = written[at];
      const choices = [unpaired + (isLast && isHidden ? 0 : (later[at] ?? Infinity))];
      if (clause) {
        // Clang leaves out of the table a clause whose type an inner one has.
        const isRepeated =
          tried.slice(0, index).some((inner) => names(clause, inner)) ||
          (!clause.macro && written.slice(0, at).some(({ words }) => words.join() === clause.words.join()));
        const mayBeAbsent = clause.isDoubtful || (index > 0 && isRepeated);
        const mayRepeatByAlias = tried
          .slice(0, index)
          .some((inner) => costOfMatch(clause, inner, tried) === costs.otherName);
        const absent = mayRepeatByAlias ? costs.otherName : unpaired;
        const isEnd = isLast && !isHidden && at === written.length - 1;
        const rest = Math.min(later[at + 1] ?? Infinity, clause.macro ? (later[at] ?? Infinity) : Infinity);
        choices.push(
          costOfMatch(clause, type, tried) + (isEnd ? 0 : rest),
          (mayBeAbsent ? 0 : absent) + (row[at + 1] ?? Infinity),
        );
      }
      row[at] = Math.min(...choices);
    }
    later = row;
  }
  return later[0] ?? Infinity;
}

/** A pairing for each clause that may have matched, the cheapest first. Of two that cost the same, the inner is first. */
export function pairingsOf(tried: readonly string[], written: readonly WrittenClause[]): Pairing[] {
  const shown = written.map((clause, index): Pairing => {
    const upToIt = written.slice(0, index + 1);
    const isWhole = cheapest(tried, upToIt, Infinity) < Infinity;
    return { clause, cost: cheapest(tried, upToIt, costs.unpaired), isWhole };
  });
  const hidden = { cost: cheapest(tried, written, costs.unpaired, true), isWhole: false };
  return [...shown, hidden].filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost);
}
