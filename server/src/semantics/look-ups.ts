// What the functions of each file have asked of the project, and what they were told.
import { LRUCache } from 'lru-cache';
import { remember } from '../../../common/remember';
import type { Callee, FunctionId, Lineage, MemberCare } from './names';
import type { ClassModel, Macro } from '../syntax/model';
import type { Found } from '../disk/other-files';
import type { Entry, Symbols } from './symbols';

/** Of scopes. The functions of one mostly come one after the other, between their callees. */
const KEPT_ANSWERS = 64;

/** The topics that a file's functions have looked up, found or not. It is replaced when any of them changes. */
export interface Dependencies {
  readonly topics: Set<string>;
  checkedAt: number;
}

/** What the report on a file drew on, besides its own text and the topics that it looked up. */
export class Footprint {
  /** Those whose functions were analysed or searched. */
  readonly files = new Set<string>();
  /** Those of which only the summary was used. */
  readonly functions = new Set<FunctionId>();
  /** Those that were sought in other files. */
  readonly words = new Set<string>();
  /** What was asked of the files that are not sources, and what was found. */
  readonly answers = new Map<string, Found>();
}

/** The same for every function of one scope in one file, until the next edit. */
export class Answers {
  readonly calls = new Map<string, Callee>();
  readonly cares = new Map<string, MemberCare>();
  readonly classes = new Map<string, Entry<ClassModel> | undefined>();
  readonly lineages = new Map<string, Lineage>();
  readonly macros = new Map<string, readonly Macro[]>();
  readonly scopeGuards = new Map<string, boolean>();
  readonly selfOwning = new Map<string, boolean>();

  constructor(readonly revision: number) {}
}

export class LookUps {
  /** Where what is drawn on is noted, while someone wants to know. */
  footprint?: Footprint;
  private readonly dependencies = new Map<string, Dependencies>();
  private readonly answers = new LRUCache<string, Answers>({ max: KEPT_ANSWERS });
  /** By the revision since which they have changed. */
  private changes = { at: 0, since: new Map<number, string[]>() };

  constructor(private readonly symbols: Symbols) {}

  dependenciesOf(file: string): Dependencies {
    const { revision } = this.symbols;
    const known = this.dependencies.get(file);
    if (known?.checkedAt === revision) return known;
    const isValid = known && !this.changedSince(known.checkedAt).some((topic) => known.topics.has(topic));
    const current = isValid ? known : { topics: new Set<string>(), checkedAt: revision };
    current.checkedAt = revision;
    this.dependencies.set(file, current);
    return current;
  }

  /** By file. */
  get topics(): Map<string, ReadonlySet<string>> {
    return new Map([...this.dependencies.keys()].map((file) => [file, this.dependenciesOf(file).topics]));
  }

  notingIn<T>(footprint: Footprint | undefined, work: () => T): T {
    const outer = this.footprint;
    this.footprint = footprint;
    try {
      return work();
    } finally {
      this.footprint = outer;
    }
  }

  answersFor(scope: string): Answers {
    const { revision } = this.symbols;
    const known = this.answers.get(scope);
    const answers = known?.revision === revision ? known : new Answers(revision);
    this.answers.set(scope, answers);
    return answers;
  }

  forget(file: string): void {
    this.dependencies.delete(file);
  }

  private changedSince(revision: number): string[] {
    if (this.changes.at !== this.symbols.revision) this.changes = { at: this.symbols.revision, since: new Map() };
    return remember(this.changes.since, revision, () => this.symbols.topicsChangedSince(revision));
  }
}
