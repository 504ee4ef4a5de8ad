// What a check found, as plain data that can pass between threads and be kept in a file.
import type { Finding, Location } from '../check/finding';
import { Footprint } from '../semantics/look-ups';
import type { SourceText } from '../syntax/source-text';
import type { Workspace } from '../workspace/workspace';
import { spanOf, type Span } from '../syntax/model';
import type { Reported, Results, Unreadable } from '../../../client/src/cli/reports/findings';

type ByPath<T> = Omit<T, 'file'> & { readonly file: string };

export interface FileVerdict {
  readonly path: string;
  readonly footprint: Footprint;
  readonly findings: readonly (ByPath<Omit<Reported, 'related'>> & {
    readonly related: readonly ByPath<Reported['related'][number]>[];
  })[];
  readonly skipped: readonly ByPath<Results['skipped'][number]>[];
  readonly functions: number;
}

export interface Verdict {
  readonly files: readonly FileVerdict[];
  readonly unreadable: readonly Unreadable[];
  readonly isSymbian: boolean;
}

export function judge(workspace: Workspace, path: string): FileVerdict {
  const file = workspace.project.files.get(path);
  if (!file) throw new Error(`${path} has not been read.`);
  const footprint = new Footprint();
  return workspace.project.lookUps.notingIn(footprint, () => {
    const { findings, skipped, functions } = workspace.check(file);
    return { path, footprint, findings: findings.map(withFixes), skipped: skipped.map(byPath), functions };
  });
}

/** Trying the fixes now, while the function's analysis is at hand, lets that be freed. */
function withFixes(finding: Finding): FileVerdict['findings'][number] {
  return {
    ...byPath(finding),
    related: finding.related.map(byPath),
    fixes: finding
      .fixes()
      .map(({ title, doubt, leftAlone }) => ({ title, safe: doubt === undefined, reason: doubt, leftAlone })),
  };
}

function byPath<T extends Location>(location: T): ByPath<T> & { readonly span: Span } {
  return { ...location, file: location.file.path, span: spanOf(location.span) };
}

export type Checked = Results & Omit<Verdict, 'files'>;

/** `texts` are those that were judged. */
export function withTexts({ files, unreadable, isSymbian }: Verdict, texts: ReadonlyMap<string, SourceText>): Checked {
  const withText = <T extends { readonly file: string }>(location: T): Omit<T, 'file'> & { file: SourceText } => {
    const file = texts.get(location.file);
    if (!file) throw new Error(`${location.file} has not been read.`);
    return { ...location, file };
  };
  return {
    findings: files.flatMap(({ findings }) =>
      findings.map((finding) => ({ ...withText(finding), related: finding.related.map(withText) })),
    ),
    skipped: files.flatMap(({ skipped }) => skipped.map(withText)),
    files: files.length,
    functions: files.reduce((sum, { functions }) => sum + functions, 0),
    unreadable,
    isSymbian,
  };
}
