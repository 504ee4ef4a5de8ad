// The findings that a project has accepted for now. They are known by name, not by line, so code can move.
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../../common/errors';
import { pathFrom } from '../../../common/folders';
import { groupsOf } from '../../../common/groups';
import type { Finding } from '../check/finding';
import { replaceFiles } from '../disk/transaction';
import { readJsonFile, validate } from './settings';

const VERSION = 1;

const entrySchema = z.object({
  file: z.string(),
  function: z.string(),
  rule: z.string(),
  subject: z.string(),
  count: z.int().min(1),
});
const baselineSchema = z.object({ version: z.literal(VERSION), findings: z.array(entrySchema) });

type Entry = z.infer<typeof entrySchema>;

type Identity = Pick<Finding, 'file' | 'function' | 'rule' | 'subject'>;
type Accepted = Identity & Pick<Finding, 'related'>;

export class Baseline {
  private readonly counts = new Map<string, number>();

  constructor(
    readonly file: string,
    readonly entries: readonly Entry[],
    /** What its file held, if there was one. */
    private readonly stored?: Buffer,
  ) {
    for (const entry of entries) this.counts.set(keyOf(entry), (this.counts.get(keyOf(entry)) ?? 0) + entry.count);
  }

  static empty(file: string): Baseline {
    return new Baseline(file, []);
  }

  static async read(file: string): Promise<Baseline> {
    // The bytes are read before the JSON, so that a change between the two reads stops an update. The second read
    // reports any error.
    const stored = await readFile(file).catch(() => undefined);
    const json = await readJsonFile(file, z.looseObject({ version: z.number() }));
    if (json && json.version > VERSION) throw new UserError(`${file} was written by a newer version of Landingpad`);
    return new Baseline(file, json ? validate(json, baselineSchema, file).findings : [], stored);
  }

  /** Those of one file's findings that are not accepted. */
  filter(findings: readonly Finding[]): Finding[] {
    const seen = new Map<string, number>();
    return findings.filter((finding) => {
      const key = keyOf(this.entryFor(finding));
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return (seen.get(key) ?? 0) > (this.counts.get(key) ?? 0);
    });
  }

  /** Accepts exactly these findings in the files that were checked, and keeps the entries of all other files. */
  async update(
    isChecked: (file: string, rule: string) => boolean,
    findings: readonly Accepted[],
    root: string,
  ): Promise<void> {
    const kept = this.entries.filter(({ file, rule }) => !isChecked(path.resolve(path.dirname(this.file), file), rule));
    const merged = new Map<string, Entry>();
    for (const entry of [...kept, ...withTiedCallers(findings).map((finding) => this.entryFor(finding))]) {
      merged.set(keyOf(entry), { ...entry, count: entry.count + (merged.get(keyOf(entry))?.count ?? 0) });
    }
    // One entry a line, in a fixed order, so that changes to it are easy to review and to merge.
    const lines = [...merged.keys()].sort().map((key) => `    ${JSON.stringify(merged.get(key))}`);
    const text = `{\n  "version": ${VERSION},\n  "findings": [\n${lines.join(',\n')}\n  ]\n}\n`;
    await mkdir(path.dirname(this.file), { recursive: true });
    await replaceFiles(root, [{ file: this.file, before: this.stored, after: Buffer.from(text) }]);
  }

  private entryFor({ file, function: name, rule, subject }: Identity): Entry {
    const relative = pathFrom(path.dirname(this.file), file.path);
    return { file: relative, function: name, rule, subject, count: 1 };
  }
}

/** Each caller that a finding names gets an entry of its own, so that a new caller is still reported. */
function withTiedCallers(findings: readonly Accepted[]): Identity[] {
  const callers = findings.flatMap(({ rule, subject, related }) =>
    related.flatMap(({ file, span, caller }) => (caller ? { file, span, function: caller, rule, subject } : [])),
  );
  const distinct = groupsOf(callers, ({ file, span, rule }) => `${rule} ${span.start} ${file.path}`);
  return [...findings, ...distinct.map(([caller]) => caller)];
}

function keyOf(entry: Entry): string {
  return [entry.file.toLowerCase(), entry.function, entry.rule, entry.subject].join('\n');
}
