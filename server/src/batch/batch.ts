import { relative } from '../../../common/folders';
import { replaceFiles } from '../disk/transaction';
import { Baseline } from '../workspace/baseline';
import { CheckCache } from './cache';
import { diffOf, type Diff } from './diff';
import { DiskStore } from './disk-store';
import { Fixer, type AppliedFix } from './fix-all';
import { openPaths, readSources, type Opened } from './open';
import { Outlines } from './outlines';
import { withTexts, type PlainResults, type Results, type Unreadable } from './results';
import type { Terminal } from './terminal';
import { reportOnAll, usualThreads } from './threads';

export interface BatchOptions {
  /** The rules whose findings are wanted. Absent for all. */
  readonly rules?: readonly string[];
  /** Whether the findings that the baseline accepts are left out. */
  readonly usesBaseline: boolean;
  /** Whether the results say which fixes each finding has. */
  readonly showsFixes: boolean;
}

/** Fixes that have been made in memory only. */
export interface PendingFixes {
  readonly applied: readonly AppliedFix[];
  readonly changedFiles: number;
  diff(): Diff;
  /** Writes every file or none. Either way, the next check is of what is on disk. */
  save(): Promise<void>;
}

/** One run of checking or fixing some files and folders, with no editor. */
export class Batch {
  private isRead = false;

  private constructor(
    private readonly opened: Opened,
    private readonly storedBaseline: Baseline,
    private readonly terminal: Terminal,
  ) {}

  static async open(paths: readonly string[], options: BatchOptions, terminal: Terminal): Promise<Batch> {
    const opened = await openPaths(paths, options.rules, terminal);
    opened.workspace.triesFixes = options.showsFixes;
    const { baseline } = opened.workspace;
    if (!options.usesBaseline) opened.workspace.baseline = Baseline.empty(baseline.file);
    return new Batch(opened, baseline, terminal);
  }

  /**
   * The files and folders that were asked for but could not be read. It is complete once the sources have been read.
   */
  get unreadable(): Unreadable[] {
    const { workspace, files, unlisted } = this.opened;
    const asked = new Set(files);
    return [
      ...unlisted,
      ...[...workspace.unreadable].flatMap(([file, reason]) => (asked.has(file) ? { file, reason } : [])),
    ];
  }

  async check({ usesCache, threads }: { usesCache: boolean; threads?: number }): Promise<Results> {
    const { workspace } = this.opened;
    const cache = usesCache ? new CheckCache(this.opened) : undefined;
    const standing = await cache?.standingResults();
    if (standing) {
      this.warnOf(standing.unreadable);
      return standing;
    }

    const outlines = usesCache ? await Outlines.open(workspace.project.root) : undefined;
    this.read(outlines);
    await outlines?.keep([...workspace.project.files.values()]);
    const files = this.opened.files.filter((file) => !workspace.unreadable.has(file));
    // Another thread would have to work out again what this one has from the cache.
    const usual = (await cache?.resume()) ? 1 : usualThreads(workspace, files);
    const results: PlainResults = {
      reports: await reportOnAll(workspace, files, threads ?? usual, this.terminal),
      unreadable: this.unreadable,
      leftOut: this.opened.leftOut,
      isSymbian: workspace.project.isSymbian,
    };
    await cache?.keep(results);
    return withTexts(results, workspace.project.files);
  }

  /** Writes these findings to the baseline, for the files and rules that were checked, and returns its path. */
  async accept({ findings, unreadable }: Results): Promise<string> {
    const { onlyRules, project } = this.opened.workspace;
    const checked = new Set(this.opened.files);
    for (const { file } of unreadable) checked.delete(file);
    const isChecked = (file: string, rule: string): boolean => checked.has(file) && (onlyRules?.includes(rule) ?? true);
    await this.storedBaseline.update(isChecked, findings, project.root);
    return this.storedBaseline.file;
  }

  /**
   * Makes the fixes in memory. With `willSave`, it skips every fix that would change a file which cannot be written.
   */
  fix({ takesUnsafe, willSave }: { takesUnsafe: boolean; willSave: boolean }): PendingFixes {
    this.read();
    const { workspace, files } = this.opened;
    const { root } = workspace.project;
    const fixer = new Fixer(workspace, new DiskStore(workspace.project, willSave));
    // A fix can make another one possible, or safe, in any file.
    // So passes go on until one changes nothing. Safe fixes come first.
    for (const isUnsafe of takesUnsafe ? [false, true] : [false])
      while (this.terminal.withProgress('Fixing', files, (file) => fixer.fixFile(file, isUnsafe)).includes(true));
    const { applied, changes, declined } = fixer;
    for (const [file, reason] of declined) this.terminal.warn(`did not fix ${relative(file)}: ${reason}`);

    const save = async (): Promise<void> => {
      try {
        await replaceFiles(
          root,
          [...changes].map(([file, { before, after }]) => ({ file, before: before.bytes, after: after.bytes })),
        );
      } finally {
        for (const file of [...changes.keys(), ...declined.keys()]) workspace.load(file);
      }
    };
    return { applied, changedFiles: changes.size, diff: () => diffOf(changes, root), save };
  }

  private read(outlines?: Outlines): void {
    if (this.isRead) return;
    this.isRead = true;
    readSources(this.opened, this.terminal, outlines);
    this.warnOf(this.unreadable);
  }

  private warnOf(unreadable: readonly Unreadable[]): void {
    for (const { file, reason } of unreadable) this.terminal.warn(`cannot read ${relative(file)}: ${reason}`);
  }
}
