import { UserError } from '../../../../common/errors';
import { Baseline } from '../../../../server/src/project/baseline';
import { ExitCode } from '../exit-codes';
import { count, relative, where, type Results } from '../reports/findings';
import { carbideReport } from '../reports/findings-carbide';
import { jsonReport } from '../reports/findings-json';
import { sarifReport } from '../reports/findings-sarif';
import { textReport, textSummary } from '../reports/findings-text';
import type { PathMap } from '../reports/path-map';
import { VerdictCache } from './cache';
import { fixEverything, printDiff, save } from './fix';
import { judgeAll, usualJobs } from './jobs';
import { openPaths, readSources } from './open';
import { tell } from './tell';
import { resultsOf, type Verdict } from './verdicts';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport, carbide: carbideReport };

export interface CheckOptions {
  readonly format: keyof typeof REPORTS;
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly updateBaseline?: boolean;
  readonly baseline: boolean;
  readonly cache: boolean;
  readonly jobs?: number;
  readonly listSkipped?: boolean;
  readonly mapPath?: PathMap;
}

export async function runCheck(paths: readonly string[], options: CheckOptions): Promise<number> {
  const opened = await openPaths(paths);
  const { workspace, files } = opened;
  const { baseline } = workspace;
  if (!options.baseline || options.updateBaseline) workspace.baseline = Baseline.empty(baseline.file);
  const fixes = options.fix === true || options.diff === true;
  const cache = options.cache && !fixes ? new VerdictCache(opened) : undefined;
  const recalled = await cache?.recall();
  if (!recalled) await readSources(opened);
  const unreadable = recalled?.verdict.unreadable ?? [...workspace.unreadable].filter(([file]) => files.includes(file));
  reportUnreadable(unreadable, files.length);

  const fixer = fixes ? await fixEverything(opened) : undefined;
  if (fixer && options.diff) return printDiff(fixer);
  const isSaved = fixer ? await save(fixer) : true;

  const checked = new Set(files);
  for (const [file] of unreadable) checked.delete(file);
  // The fixer has left this thread with every summary.
  const jobs = fixer ? 1 : (options.jobs ?? usualJobs(workspace, files));
  const verdict = recalled?.verdict ?? {
    files: await judgeAll(workspace, [...checked], jobs),
    unreadable,
    isSymbian: workspace.project.isSymbian,
  };
  if (!recalled) await cache?.keep(verdict);
  const results = resultsOf(verdict, recalled?.texts ?? workspace.project.files);

  if (options.updateBaseline) {
    await baseline.update((file) => checked.has(file), results.findings);
    tell(`Accepted ${count(results.findings.length, 'finding')} in ${relative(baseline.file)}.`);
    return ExitCode.clean;
  }
  print(results, verdict.isSymbian, options);
  return !isSaved ? ExitCode.couldNotRun : results.findings.length > 0 ? ExitCode.findings : ExitCode.clean;
}

/** One that cannot be read stops nothing, unless all are such. */
function reportUnreadable(unreadable: Verdict['unreadable'], total: number): void {
  const problems = unreadable.map(([file, reason]) => `cannot read ${relative(file)}: ${reason}`);
  if (problems[0] !== undefined && problems.length === total) throw new UserError(problems[0]);
  for (const problem of problems) tell(`landingpad: ${problem}`);
}

function print(results: Results, isSymbian: boolean, { format, listSkipped, mapPath = [] }: CheckOptions): void {
  process.stdout.write(REPORTS[format](results, mapPath));
  for (const skipped of listSkipped ? results.skipped : [])
    tell(`${where(skipped, mapPath)}: skipped ${skipped.function || 'a function'}: ${skipped.reason}`);
  if (format === 'text') process.stdout.write(textSummary(results, isSymbian));
}
