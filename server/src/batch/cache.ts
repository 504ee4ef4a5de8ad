// Keeps what a long check saw and worked out, so that the next has to do only what has changed.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';
import type { Baseline } from '../workspace/baseline';
import { OtherFiles, type Search } from '../disk/other-files';
import { resume, type EarlierRun } from '../program/resume';
import type { Opened } from './open';
import type { FileVerdict, Verdict } from './results';

/** Less source than this is checked in about the time that starting takes. */
const MIN_CHARACTERS = 100_000;
const MAX_ENTRIES = 32;

export interface EarlierCheck extends EarlierRun {
  /** A digest of the program, the settings and the list of files. */
  readonly setting: string;
  /** Why each of some files had no text. */
  readonly unreadable: ReadonlyMap<string, string>;
  readonly accepted: Baseline['entries'];
  readonly verdict: Verdict;
}

export class CheckCache {
  private readonly folder = path.resolve(envPaths('landingpad', { suffix: '' }).cache, 'checks');
  private readonly file: string;
  private readonly setting: string;

  constructor(private readonly opened: Opened) {
    const { workspace, ...listing } = opened;
    const { root, settings } = workspace.project;
    this.file = path.join(this.folder, digestOf(JSON.stringify([root, listing.files])));
    this.setting = digestOf(
      JSON.stringify([digestOf(readFileSync(__filename)), root, settings, workspace.onlyRules, listing]),
    );
  }

  /** Undefined if there was none in this setting, or its entry is damaged, which gzip's checksum shows. */
  async recall(): Promise<EarlierCheck | undefined> {
    const earlier = await readFile(this.file)
      .then((bytes) => deserialize(gunzipSync(bytes)) as EarlierCheck | undefined)
      .catch(() => undefined);
    return earlier?.setting === this.setting ? earlier : undefined;
  }

  /** Whether its verdict still holds. */
  isCurrent(earlier: EarlierCheck): boolean {
    const { workspace } = this.opened;
    const elsewhere = new OtherFiles(workspace.project.root, (file) => earlier.texts.has(file));
    return (
      this.acceptsTheSame(earlier) &&
      [...earlier.texts].every(([file, text]) => workspace.peek(file).text === text) &&
      [...earlier.unreadable].every(([file, reason]) => workspace.peek(file).reason === reason) &&
      earlier.verdict.files.every((verdict) => findsTheSame(elsewhere, verdict))
    );
  }

  /** Gives the project, which has been read, what was known. Returns the verdicts that no change has borne on. */
  resume(earlier: EarlierCheck): FileVerdict[] {
    const { project, otherFiles } = this.opened.workspace;
    const stillHolds = resume(project, earlier);
    return this.acceptsTheSame(earlier)
      ? earlier.verdict.files.filter(
          (verdict) => stillHolds(verdict.path, verdict.footprint) && findsTheSame(otherFiles, verdict),
        )
      : [];
  }

  /** A cache that cannot be written costs only time, so that is no error. */
  async keep(verdict: Verdict): Promise<void> {
    const { project, unreadable, baseline } = this.opened.workspace;
    const sources = [...project.files.values()];
    if (sources.reduce((sum, { text }) => sum + text.length, 0) < MIN_CHARACTERS) return;
    await this.write({
      setting: this.setting,
      texts: new Map(sources.map(({ path: file, text }) => [file, text])),
      unreadable,
      accepted: baseline.entries,
      knowledge: project.program.knowledge,
      verdict,
    }).catch(() => undefined);
  }

  private acceptsTheSame({ accepted }: EarlierCheck): boolean {
    return isDeepStrictEqual(accepted, this.opened.workspace.baseline.entries);
  }

  private async write(check: EarlierCheck): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const bytes = gzipSync(serialize(check), { level: constants.Z_BEST_SPEED });
    await writeFileAtomic(this.file, bytes, { fsync: false, mode: 0o600 });
    const entries = await Promise.all(
      (await readdir(this.folder)).map(async (name) => {
        const file = path.join(this.folder, name);
        return { file, time: (await stat(file)).mtimeMs };
      }),
    );
    for (const { file } of entries.sort((a, b) => b.time - a.time).slice(MAX_ENTRIES)) await rm(file);
  }
}

/** Whether a rename is safe depends on files that are not sources. */
function findsTheSame(elsewhere: Search, { footprint }: FileVerdict): boolean {
  return [...footprint.answers].every(([query, found]) => isDeepStrictEqual(elsewhere.find(query), found));
}

function digestOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}
