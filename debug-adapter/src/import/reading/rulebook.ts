/** Finds the rule that takes a line, among those of all the formats. */
import { groupBy } from '../../../../common/groups';
import type { LineRule } from './format';

export interface Claim<Owner> {
  owner: Owner;
  rule: LineRule;
  match: RegExpExecArray;
}

/** One search for any of the patterns is several times as fast as a search for each, and most lines match none. */
function testForAny(rules: readonly LineRule[]): (text: string) => boolean {
  const patterns = rules.filter(({ follows }) => !follows).map(({ clue, pattern }) => clue ?? pattern);
  // The engine skips through a line if every alternative begins with a few fixed characters, so those stay together.
  const groups = groupBy(patterns, ({ flags, source }) => `${flags} ${/^(\(\?:|\()?[\w "]{4}/.test(source)}`);
  const unions = [...groups.values()].map(
    (alike) => new RegExp([...new Set(alike.map(({ source }) => source))].join('|'), alike[0].flags),
  );
  return (text) => {
    for (const union of unions) if (union.test(text)) return true;
    return false;
  };
}

export class Rulebook<Owner extends { rules: readonly LineRule[] }> {
  private readonly matchesAny: (text: string) => boolean;
  private readonly tests: ((text: string) => boolean)[];

  constructor(private readonly owners: readonly Owner[]) {
    this.matchesAny = testForAny(owners.flatMap(({ rules }) => rules));
    this.tests = owners.map(({ rules }) => testForAny(rules));
  }

  /** The first rule that fits takes the line. `last` is the owner that took the one before. */
  claim(text: string, last?: Owner): Claim<Owner> | undefined {
    if (!this.matchesAny(text)) return last && this.claimBy(last, text, (rule) => rule.follows === true);
    for (const [index, owner] of this.owners.entries()) {
      if (owner !== last && !this.tests[index]?.(text)) continue;
      const claim = this.claimBy(owner, text, (rule) => owner === last || !rule.follows);
      if (claim) return claim;
    }
    return undefined;
  }

  claimOf(owner: Owner, text: string): Claim<Owner> | undefined {
    return this.claimBy(owner, text, () => true);
  }

  private claimBy(owner: Owner, text: string, applies: (rule: LineRule) => boolean): Claim<Owner> | undefined {
    for (const rule of owner.rules) {
      const match = applies(rule) ? rule.pattern.exec(text) : null;
      if (match && rule.accepts?.(match) !== false) return { owner, rule, match };
    }
    return undefined;
  }
}
