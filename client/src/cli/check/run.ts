import { createTwoFilesPatch } from 'diff';
import writeFileAtomic from 'write-file-atomic';
import { describeError, UserError } from '../../../../common/errors';
import { printable } from '../../../../common/terminal';
import { Baseline } from '../../../../server/src/project/baseline';
import { Fixer } from '../../../../server/src/project/fix-all';
import { ExitCode } from '../exit-codes';
import { count, relative, where, type Results } from '../reports/findings';
import { carbideReport } from '../reports/findings-carbide';
import { jsonReport } from '../reports/findings-json';
import { sarifReport } from '../reports/findings-sarif';
import { textReport, textSummary } from '../reports/findings-text';
import type { PathMap } from '../reports/path-map';
import { openPaths, type Opened } from './open';
import { withProgress } from './progress';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport, carbide: carbideReport };

export interface CheckOptions {
  readonly format: keyof typeof REPORTS;
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly updateBaseline?: boolean;
  readonly baseline: boolean;
  readonly listSkipped?: boolean;
  readonly mapPath?: PathMap;
}

function tell(message: string): void {
  console.error(printable(message));
}

export async function runCheck(paths: readonly string[], options: CheckOptions): Promise<number> {
  const opened = await openPaths(paths);
  const { workspace, files } = opened;
  const { baseline } = workspace;
  const problems = files.flatMap((file) =>
    workspace.unreadable.has(file) ? `cannot read ${relative(file)}: ${workspace.unreadable.get(file) ?? ''}` : [],
  );
  if (problems[0] !== undefined && problems.length === files.length) throw new UserError(problems[0]);
  for (const problem of problems) tell(`landingpad: ${problem}`);
  if (!options.baseline || options.updateBaseline) workspace.baseline = Baseline.empty(baseline.file);

  const fixer = options.fix || options.diff ? await fixEverything(opened) : undefined;
  if (fixer && options.diff) return printDiff(fixer);
  const isSaved = fixer ? await save(fixer) : true;

  const results = await checkEverything(opened);
  if (options.updateBaseline) {
    const checked = new Set(files.filter((file) => !workspace.unreadable.has(file)));
    await baseline.update((file) => checked.has(file), results.findings);
    tell(`Accepted ${count(results.findings.length, 'finding')} in ${relative(baseline.file)}.`);
    return ExitCode.clean;
  }

  const { mapPath = [] } = options;
  process.stdout.write(REPORTS[options.format](results, mapPath));
  if (options.listSkipped)
    for (const skipped of results.skipped)
      tell(`${where(skipped, mapPath)}: skipped ${skipped.function || 'a function'}: ${skipped.reason}`);
  if (options.format === 'text') process.stdout.write(textSummary(results, workspace.project.isSymbian));
  return !isSaved ? ExitCode.couldNotRun : results.findings.length > 0 ? ExitCode.findings : ExitCode.clean;
}

async function checkEverything({ workspace, files }: Opened): Promise<Results> {
  const sources = files.flatMap((file) => workspace.project.files.get(file) ?? []);
  const reports = await withProgress('Checking', sources, (file) => {
    const report = workspace.check(file);
    // Trying the fixes now, while the function's analysis is at hand, lets that be freed.
    return {
      ...report,
      findings: report.findings.map((finding) => ({
        ...finding,
        fixes: finding.fixes().map(({ title, safe }) => ({ title, safe })),
      })),
    };
  });
  return {
    findings: reports.flatMap(({ findings }) => findings),
    skipped: reports.flatMap(({ skipped }) => skipped),
    files: sources.length,
    functions: reports.reduce((sum, { functions }) => sum + functions, 0),
  };
}

/** A fix in one file can make one possible in another, so it goes on until a whole pass changes nothing. */
async function fixEverything({ workspace, files }: Opened): Promise<Fixer> {
  const fixer = new Fixer(workspace);
  while ((await withProgress('Fixing', files, (file) => fixer.fixFile(file))).includes(true));
  for (const [file, reason] of fixer.declined) tell(`landingpad: did not fix ${relative(file)}: ${reason}`);
  return fixer;
}

function printDiff({ changes }: Fixer): number {
  for (const [file, { before, after }] of changes) {
    const patch = createTwoFilesPatch(`a/${relative(file)}`, `b/${relative(file)}`, before.text, after.text);
    process.stdout.write(process.stdout.isTTY ? patch.split(/\r?\n/).map(printable).join('\n') : patch);
  }
  return changes.size > 0 ? ExitCode.findings : ExitCode.clean;
}

/** False if some file could not be written. */
async function save({ changes, count: fixes }: Fixer): Promise<boolean> {
  let saved = 0;
  for (const [file, { after }] of changes) {
    try {
      await writeFileAtomic(file, after.bytes);
      saved++;
    } catch (error) {
      tell(`landingpad: cannot write ${relative(file)}: ${describeError(error)}`);
    }
  }
  if (saved === changes.size) tell(`Applied ${count(fixes, 'fix', 'fixes')} in ${count(saved, 'file')}.`);
  return saved === changes.size;
}
