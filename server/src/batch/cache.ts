// Keeps what a long check saw and worked out, so that the next has to do only what has changed.
import { isDeepStrictEqual } from 'node:util';
import { OtherFiles } from '../disk/other-files';
import { snapshotOf } from '../incremental/snapshot';
import { FOUND_ELSEWHERE } from '../program/project';
import type { Found } from '../program/search';
import { SourceText } from '../syntax/source-text';
import type { Baseline } from '../workspace/baseline';
import { CacheFile, digestOf, MIN_CHARACTERS } from './cache-file';
import type { Opened } from './open';
import { packed, unpacked, type PackedSnapshot } from './packing';
import { SHOWN, withTexts, type PlainResults, type Results } from './results';
import { resume } from './resume';

/** To analyse up to this many functions again at each check is quicker than to write a new snapshot. */
const MAX_REPEATED_ANALYSES = 100;

/** What decides which findings a check shows. */
interface Shown {
  readonly listing: Omit<Opened, 'workspace'>;
  readonly accepted: Baseline['entries'];
  readonly triedFixes: boolean;
}

/** The results of the latest check, and all that they depend on. */
interface Answer extends Shown {
  readonly digests: ReadonlyMap<string, string>;
  /** The reason for each file that could not be read. */
  readonly unreadable: ReadonlyMap<string, string>;
  /** What was found in the files that are not sources. Whether a rename is safe depends on them. */
  readonly searches: ReadonlyMap<string, Found>;
  readonly results: PlainResults;
}

/** The database of some earlier check. It is large, and needed only if something has changed. */
interface Work extends Shown {
  readonly texts: ReadonlyMap<string, string>;
  readonly snapshot: PackedSnapshot;
}

export class CheckCache {
  private readonly answerFile: CacheFile<Answer>;
  private readonly workFile: CacheFile<Work>;
  private isResumed = false;

  constructor(private readonly opened: Opened) {
    const { project, onlyRules } = opened.workspace;
    const subject = [project.root, opened.targets];
    const premises = [project.settings, project.includes.targets.all, project.installsLibrary, onlyRules];
    this.answerFile = new CacheFile('answers', subject, premises);
    this.workFile = new CacheFile('checks', subject, premises);
  }

  /** Returns the earlier results if nothing at all has changed. It finds that out without parsing any source. */
  async standingResults(): Promise<Results | undefined> {
    const earlier = await this.answerFile.read();
    if (!earlier) return undefined;
    const { workspace } = this.opened;
    const { digests, unreadable, searches, results } = earlier;
    const { listing, accepted, triedFixes } = this.shown;
    const texts = new Map<string, SourceText>();
    const isSameSource = ([file, digest]: [string, string]): boolean => {
      const { text } = workspace.peek(file);
      if (text !== undefined) texts.set(file, new SourceText(file, text));
      return text !== undefined && digestOf(text) === digest;
    };
    const otherFiles = new OtherFiles(workspace.project.root, (file) => digests.has(file));
    const isUnchanged =
      (earlier.triedFixes || !triedFixes) &&
      isDeepStrictEqual([listing, accepted], [earlier.listing, earlier.accepted]) &&
      [...digests].every(isSameSource) &&
      [...unreadable].every(([file, reason]) => workspace.peek(file).reason === reason) &&
      [...searches].every(([query, found]) => isDeepStrictEqual(otherFiles.find(query), found));
    return isUnchanged ? withTexts(results, texts) : undefined;
  }

  /** Loads an earlier check's work into the project, which must have been read. Returns false if there is none. */
  async resume(): Promise<boolean> {
    const earlier = await this.workFile.read();
    if (!earlier) return false;
    const { project } = this.opened.workspace;
    const { listing, accepted, triedFixes } = this.shown;
    resume(project, earlier.texts, unpacked(earlier.snapshot));
    const [before, now] = [new Set(earlier.listing.files), new Set(listing.files)];
    const showsOtherFiles = [...earlier.texts.keys()].some(
      (file) => before.has(file) !== now.has(file) && project.files.has(file),
    );
    const lacksFixes = triedFixes && !earlier.triedFixes;
    if (showsOtherFiles || lacksFixes || !isDeepStrictEqual(accepted, earlier.accepted)) project.database.change(SHOWN);
    return (this.isResumed = true);
  }

  async keep(results: PlainResults): Promise<void> {
    const { project, unreadable } = this.opened.workspace;
    const { files, database, program } = project;
    const sources = [...files.values()];
    if (sources.reduce((sum, { text }) => sum + text.length, 0) < MIN_CHARACTERS) return;
    const searched = [...database.verifiedResults()].filter(({ kind }) => kind === FOUND_ELSEWHERE);
    await this.answerFile.write({
      ...this.shown,
      digests: new Map(sources.map(({ path, text }) => [path, digestOf(text)])),
      unreadable,
      searches: new Map(searched.map(({ key }) => [key, project.findElsewhere(key)])),
      results,
    });
    if (this.isResumed && program.analysisCount <= MAX_REPEATED_ANALYSES) return;
    await this.workFile.write({
      ...this.shown,
      texts: new Map(sources.map(({ path, text }) => [path, text])),
      snapshot: packed(snapshotOf(database)),
    });
  }

  private get shown(): Shown {
    const { workspace, ...listing } = this.opened;
    return { listing, accepted: workspace.baseline.entries, triedFixes: workspace.triesFixes };
  }
}
