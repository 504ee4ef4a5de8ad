/** Pairs the clause types that an exception table lists with the catch clauses that the source shows. */
import type { Clause, TryBlock } from '../../symbols/source/outline';
import { ownName } from '../../symbols/source/source-files';

export const catchAll = '...';

export interface WrittenClause extends Clause {
  depth: number;
  block: TryBlock;
  /** The call shares its line with an end of the try block, so it may lie outside. */
  isDoubtful: boolean;
}

/** One way to pair the table's clauses with the source's. Without a `clause`, the source does not show the last. */
export interface Pairing {
  cost: number;
  clause?: WrittenClause;
}

/** An alias or a template's parameter hides the type of a clause, and a macro hides a whole clause. */
const cost = { otherName: 1, unpaired: 2 };

function names({ words }: Clause, type: string): boolean {
  if (type === catchAll) return words.includes(catchAll);
  return (
    words.includes(ownName(type.replace(/( const| volatile|\*)+$/, ''))) && words.includes('*') === type.endsWith('*')
  );
}

/** A clause that names another of the types is no alias, and no try block has two clauses for one type. */
function mayBeAlias(clause: WrittenClause, type: string, tried: readonly string[]): boolean {
  const isTaken = [catchAll, ...tried].some((other) => names(clause, other));
  return type !== catchAll && !isTaken && !clause.block.clauses.some((sibling) => names(sibling, type));
}

/** The cheapest pairing that keeps both orders, as in a diff. Of two that cost the same, it takes the inner clause. */
export function pair(tried: readonly string[], written: readonly WrittenClause[]): Pairing {
  const plus = (extra: number, rest: Pairing | undefined): Pairing => ({
    ...rest,
    cost: extra + (rest?.cost ?? Infinity),
  });
  // Each row holds the best pairing of the types from one onwards, for each written clause to begin with.
  let later: Pairing[] = [];
  for (const [index, type] of [...tried.entries()].reverse()) {
    const isLast = index === tried.length - 1;
    const row: Pairing[] = [];
    for (let at = written.length; at >= 0; at--) {
      const clause = written[at];
      const choices = [plus(cost.unpaired, isLast ? { cost: 0 } : later[at])];
      if (clause) {
        // Clang leaves out of the table a clause whose type an inner one has.
        const isRepeated =
          tried.slice(0, index).some((inner) => names(clause, inner)) ||
          written.slice(0, at).some(({ words }) => words.join() === clause.words.join());
        const mayBeAbsent = clause.isDoubtful || (index > 0 && isRepeated);
        const mismatch = mayBeAlias(clause, type, tried) ? cost.otherName : Infinity;
        choices.unshift(
          plus(names(clause, type) ? 0 : mismatch, isLast ? { cost: 0, clause } : later[at + 1]),
          plus(mayBeAbsent ? 0 : cost.unpaired, row[at + 1]),
        );
      }
      row[at] = choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));
    }
    later = row;
  }
  return later[0] ?? { cost: Infinity };
}
