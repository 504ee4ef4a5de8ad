// Keeps the verdict of a long check, for as long as nothing that it was drawn from changes.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';
import { SourceText } from '../../../../server/src/project/source-text';
import type { Opened } from './open';
import type { Verdict } from './verdicts';

/** Less source than this is checked in about the time that starting takes. */
const MIN_CHARACTERS = 100_000;
const MAX_ENTRIES = 32;

interface Entry {
  /** A digest of all that the verdict depends on, apart from the texts. */
  readonly setting: string;
  /** Of each file's text, or of why it has none. */
  readonly digests: readonly (readonly [file: string, digest: string])[];
  readonly verdict: Verdict;
}

export class VerdictCache {
  private readonly folder = path.resolve(envPaths('landingpad', { suffix: '' }).cache, 'checks');
  private readonly file: string;
  private readonly setting: string;

  constructor(private readonly opened: Opened) {
    const { workspace, ...listing } = opened;
    const { root, settings } = workspace.project;
    this.file = path.join(this.folder, digestOf(JSON.stringify([root, listing.files])));
    const program = digestOf(readFileSync(__filename));
    this.setting = digestOf(
      JSON.stringify([program, root, settings, workspace.baseline.file, workspace.baseline.entries, listing]),
    );
  }

  /** Undefined if there is no entry, or it is stale or damaged. */
  async recall(): Promise<{ verdict: Verdict; texts: Map<string, SourceText> } | undefined> {
    const [checksum, json = ''] = (await readFile(this.file, 'utf8').catch(() => '')).split('\n');
    const entry = checksum === digestOf(json) ? (JSON.parse(json) as Entry) : undefined;
    if (entry?.setting !== this.setting) return undefined;

    const texts = new Map<string, SourceText>();
    for (const [file, digest] of entry.digests) {
      const { text, reason } = this.opened.workspace.peek(file);
      if (digestOfFile(text, reason) !== digest) return undefined;
      if (text !== undefined) texts.set(file, new SourceText(file, text));
    }
    return { verdict: entry.verdict, texts };
  }

  /** A cache that cannot be written costs only time, so that is no error. */
  async keep(verdict: Verdict): Promise<void> {
    const { project, unreadable } = this.opened.workspace;
    const sources = [...project.files.values()];
    if (sources.reduce((sum, { text }) => sum + text.length, 0) < MIN_CHARACTERS) return;
    const digests = [
      ...sources.map(({ path: file, text }) => [file, digestOfFile(text)] as const),
      ...[...unreadable].map(([file, reason]) => [file, digestOfFile(undefined, reason)] as const),
    ];
    const entry: Entry = { setting: this.setting, digests, verdict };
    await this.write(JSON.stringify(entry)).catch(() => undefined);
  }

  private async write(json: string): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.file, `${digestOf(json)}\n${json}`, { fsync: false });
    const entries = await Promise.all(
      (await readdir(this.folder)).map(async (name) => {
        const file = path.join(this.folder, name);
        return { file, time: (await stat(file)).mtimeMs };
      }),
    );
    for (const { file } of entries.sort((a, b) => b.time - a.time).slice(MAX_ENTRIES)) await rm(file);
  }
}

function digestOfFile(text: string | undefined, reason = ''): string {
  return text === undefined ? reason : digestOf(text);
}

function digestOf(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}
