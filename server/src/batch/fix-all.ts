import { describeError } from '../../../common/errors';
import { groupBy, groupsOf } from '../../../common/groups';
import { remember } from '../../../common/remember';
import type { Finding } from '../check/finding';
import type { Fix } from '../diagnostics/diagnostic';
import { Revision, type Content, type Rewrite } from '../disk/rewrite';
import type { Edit } from '../syntax/edits';
import type { SourceText } from '../syntax/source-text';
import type { Workspace } from '../workspace/workspace';
import { FixRound } from './fix-round';

/** A finding that comes back after this many fixes is left unfixed, so that fixing always ends. */
const MAX_FIXES_AT_ONE_PLACE = 4;

export function editsByFile(fixes: readonly Pick<Fix, 'edits'>[]): Map<string, Edit[]> {
  const byFile = groupBy(
    fixes.flatMap(({ edits }) => edits),
    ({ file }) => file,
  );
  return new Map([...byFile].map(([file, own]) => [file, own.map(({ start, end, text }) => ({ start, end, text }))]));
}

/** Where the project's texts come from. */
export interface Store {
  /** Throws, with the reason, if the file is not to be changed. */
  contentOf(file: SourceText): Content;
  /** Every path by which the project knows this file, since links can give it several. */
  namesOf(path: string): readonly string[];
}

export interface AppliedFix extends Pick<Fix, 'title' | 'doubt' | 'leftAlone'> {
  /** The file that holds the finding. The fix may edit others too. */
  readonly file: string;
  /** How many findings it mended. */
  readonly count: number;
}

interface Choice {
  /** Identifies the finding by its rule and its position in the original text, which no fix changes. */
  readonly key: string;
  readonly fix: AppliedFix;
  readonly edits: Fix['edits'];
  readonly rewrites: ReadonlyMap<string, Rewrite>;
}

/** Applies fixes to the project in memory, and keeps the bytes that each changed file should now have. */
export class Fixer {
  readonly applied: AppliedFix[] = [];
  /** The reason for each file that did not get all its fixes. */
  readonly declined = new Map<string, string>();
  private readonly revisions = new Map<string, Revision>();
  /** The files that are not to be changed any further. */
  private readonly frozen = new Set<string>();
  private readonly attempts = new Map<string, number>();

  constructor(
    private readonly workspace: Workspace,
    private readonly store: Store,
  ) {}

  get changes(): Map<string, Revision> {
    return new Map([...this.revisions].filter(([, { before, after }]) => after.binary !== before.binary));
  }

  /** Returns whether it applied any fix. If it did, another call may find more. */
  fixFile(path: string, takesUnsafe: boolean): boolean {
    const countBefore = this.applied.length;
    // Findings with no fix are remembered, since trying them in every round would cost more than all the rest.
    const unfixable = new Set<string>();
    for (;;) {
      const choices = this.chooseRound(path, takesUnsafe, unfixable);
      if (choices.length === 0) return this.applied.length > countBefore;
      this.apply(choices);
    }
  }

  private chooseRound(path: string, takesUnsafe: boolean, unfixable: Set<string>): Choice[] {
    const { project } = this.workspace;
    const file = project.files.get(path);
    const round = new FixRound(project);
    return (file ? this.workspace.check(file).findings : []).flatMap((finding) => {
      const origin = this.revisions.get(path)?.originOf(finding.span.start) ?? finding.span.start;
      const key = [path, origin, finding.rule].join('\n');
      if (unfixable.has(key) || !round.hasRoomFor(finding)) return [];
      const choice = this.choiceFor(finding, key, takesUnsafe);
      if (!choice) unfixable.add(key);
      return choice && round.claim(finding, choice.edits) ? choice : [];
    });
  }

  /** Chooses the first safe fix, or else the first for review. If that one cannot be written, no other is tried. */
  private choiceFor(finding: Finding, key: string, takesUnsafe: boolean): Choice | undefined {
    const { path: file } = finding.file;
    const fixes = finding.fixes();
    const fix = fixes.find(({ doubt }) => doubt === undefined) ?? (takesUnsafe ? fixes[0] : undefined);
    if (!fix) return undefined;
    if (this.attempts.get(key) === MAX_FIXES_AT_ONE_PLACE) {
      this.declined.set(file, `${finding.rule} in ${finding.function} comes back after each fix`);
      return undefined;
    }
    const planned = ({ edits: own, count }: Pick<Fix, 'edits'> & { count: number }): Choice | undefined => {
      const edits = this.underAllNames(own);
      const rewrites = this.plan(edits);
      const { title, doubt, leftAlone } = fix;
      return rewrites && { key, edits, rewrites, fix: { title, doubt, leftAlone, file, count } };
    };
    return (fix.together && planned(fix.together)) ?? planned({ edits: fix.edits, count: 1 });
  }

  private underAllNames(edits: Fix['edits']): Fix['edits'] {
    return groupsOf(
      edits.flatMap((edit) => this.store.namesOf(edit.file).map((file) => ({ ...edit, file }))),
      ({ file, start, end, text }) => [file, start, end, text].join('\n'),
    ).map(([edit]) => edit);
  }

  /**
   * Returns undefined unless every file can take its edits.
   * It tries them all, so that each one that cannot is reported.
   */
  private plan(edits: Fix['edits']): Map<string, Rewrite> | undefined {
    const files = editsByFile([{ edits }]);
    const rewrites = new Map<string, Rewrite>();
    for (const [path, own] of files) {
      const rewrite = this.declining(path, () => this.revisionOf(path)?.after.plan(own));
      if (rewrite) rewrites.set(path, rewrite);
    }
    return rewrites.size > 0 && rewrites.size === files.size ? rewrites : undefined;
  }

  private revisionOf(path: string): Revision | undefined {
    const file = this.workspace.project.files.get(path);
    if (!file || this.frozen.has(path)) return undefined;
    try {
      return remember(this.revisions, path, () => new Revision(this.store.contentOf(file)));
    } catch (error) {
      this.frozen.add(path);
      throw error;
    }
  }

  /** Applies all the fixes or, if some file cannot take its edits, none. */
  private apply(choices: readonly Choice[]): void {
    const edited = new Map<string, Revision>();
    const rewrites = choices.flatMap((choice) => [...choice.rewrites]);
    for (const [path, own] of groupBy(rewrites, ([path]) => path)) {
      const revision = this.declining(path, () => this.revisionOf(path)?.followedBy(own.map(([, rewrite]) => rewrite)));
      if (!revision) {
        this.frozen.add(path);
        return;
      }
      edited.set(path, revision);
    }
    for (const [path, revision] of edited) {
      this.revisions.set(path, revision);
      this.workspace.project.setText(path, revision.after.text);
    }
    for (const { key, fix } of choices) {
      this.attempts.set(key, (this.attempts.get(key) ?? 0) + 1);
      this.applied.push(fix);
    }
  }

  private declining<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.declined.set(path, describeError(error));
      return undefined;
    }
  }
}
