import { counted } from '../../../../common/counted';
import { UserError } from '../../../../common/errors';
import { Baseline } from '../../../../server/src/workspace/baseline';
import { SourceText } from '../../../../server/src/syntax/source-text';
import { ExitCode } from '../exit-codes';
import { relative, where, type Unreadable } from '../reports/findings';
import { carbideReport } from '../reports/findings-carbide';
import { jsonReport } from '../reports/findings-json';
import { sarifReport } from '../reports/findings-sarif';
import { textReport, textSummary } from '../reports/findings-text';
import type { PathMap } from '../reports/path-map';
import { note, tell } from '../tell';
import { CheckCache } from '../../../../server/src/batch/cache';
import { runFixes } from './fix';
import { judgeAll, usualJobs } from '../../../../server/src/batch/threads';
import { openPaths, readSources, type Opened } from '../../../../server/src/batch/open';
import { withTexts, type Checked, type FileVerdict, type Verdict } from '../../../../server/src/batch/results';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport, carbide: carbideReport };

export interface CheckOptions {
  readonly format: keyof typeof REPORTS;
  readonly rule?: readonly string[];
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
  readonly updateBaseline?: boolean;
  readonly baseline: boolean;
  readonly cache: boolean;
  readonly jobs?: number;
  readonly listSkipped?: boolean;
  readonly mapPath?: PathMap;
}

export async function runCheck(paths: readonly string[], options: CheckOptions): Promise<number> {
  if (options.unsafeFixes && !options.fix && !options.diff) throw new UserError('--unsafe-fixes needs --fix or --diff');
  const opened = await openPaths(paths, options.rule);
  const { workspace } = opened;
  const { baseline } = workspace;
  if (!options.baseline || options.updateBaseline) workspace.baseline = Baseline.empty(baseline.file);
  if (options.fix || options.diff) {
    await read(opened);
    const status = await runFixes(opened, options, async () =>
      report(withTexts(await judgeProject(opened, 1), workspace.project.files), options),
    );
    return allowingFor(unreadableIn(opened), status);
  }

  const checked = await checkWith(options.cache ? new CheckCache(opened) : undefined, opened, options.jobs);
  if (!options.updateBaseline) return allowingFor(checked.unreadable, report(checked, options));

  const unreadable = new Set(checked.unreadable.map(({ file }) => file));
  const files = new Set(opened.files);
  if (checked.files === 0) return allowingFor(checked.unreadable, ExitCode.clean);
  const isChecked = (file: string, rule: string): boolean =>
    files.has(file) && !unreadable.has(file) && (options.rule?.includes(rule) ?? true);
  await baseline.update(isChecked, checked.findings, workspace.project.root);
  note(`Accepted ${counted(checked.findings.length, 'finding')} in ${relative(baseline.file)}.`);
  return allowingFor(checked.unreadable, ExitCode.clean);
}

/** What has not been read is not known to be clean. */
function allowingFor(unreadable: readonly Unreadable[], status: number): number {
  return status === ExitCode.clean && unreadable.length > 0 ? ExitCode.couldNotRun : status;
}

async function checkWith(cache: CheckCache | undefined, opened: Opened, jobs?: number): Promise<Checked> {
  const { project } = opened.workspace;
  const earlier = await cache?.recall();
  if (earlier && cache?.isCurrent(earlier)) {
    reportUnreadable(earlier.verdict.unreadable);
    return withTexts(
      earlier.verdict,
      new Map([...earlier.texts].map(([file, text]) => [file, new SourceText(file, text)])),
    );
  }
  await read(opened);
  const verdict = await judgeProject(opened, jobs, earlier && cache?.resume(earlier));
  await cache?.keep(verdict);
  return withTexts(verdict, project.files);
}

async function read(opened: Opened): Promise<void> {
  await readSources(opened);
  reportUnreadable(unreadableIn(opened));
}

function unreadableIn({ workspace, files, unlisted }: Opened): Unreadable[] {
  const asked = new Set(files);
  return [
    ...unlisted,
    ...[...workspace.unreadable].flatMap(([file, reason]) => (asked.has(file) ? { file, reason } : [])),
  ];
}

async function judgeProject(opened: Opened, jobs?: number, standing: readonly FileVerdict[] = []): Promise<Verdict> {
  const { workspace } = opened;
  const judged = new Set(standing.map(({ path }) => path));
  const files = opened.files.filter((file) => !workspace.unreadable.has(file) && !judged.has(file));
  const fresh = await judgeAll(workspace, files, jobs ?? usualJobs(workspace, files));
  return {
    files: [...standing, ...fresh].sort((a, b) => (a.path < b.path ? -1 : 1)),
    unreadable: unreadableIn(opened),
    isSymbian: workspace.project.isSymbian,
  };
}

function reportUnreadable(unreadable: readonly Unreadable[]): void {
  for (const { file, reason } of unreadable) tell(`cannot read ${relative(file)}: ${reason}`);
}

function report(results: Checked, { format, listSkipped, mapPath = [] }: CheckOptions): number {
  process.stdout.write(REPORTS[format](results, mapPath));
  for (const skipped of listSkipped ? results.skipped : [])
    note(`${where(skipped, mapPath)}: skipped ${skipped.function || 'a function'}: ${skipped.reason}`);
  if (format === 'text') process.stdout.write(textSummary(results, results.isSymbian));
  return results.findings.length > 0 ? ExitCode.findings : ExitCode.clean;
}
