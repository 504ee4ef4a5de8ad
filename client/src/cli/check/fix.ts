import { realpathSync } from 'node:fs';
import path from 'node:path';
import { counted } from '../../../../common/counted';
import { groupsOf } from '../../../../common/groups';
import { printable } from '../../../../common/terminal';
import { DiskStore } from '../../../../server/src/batch/disk-store';
import { isInside } from '../../../../server/src/disk/sources';
import { Fixer, type AppliedFix } from '../../../../server/src/batch/fix-all';
import { replaceFiles, WriteError } from '../../../../server/src/disk/transaction';
import type { Workspace } from '../../../../server/src/workspace/workspace';
import { ExitCode } from '../exit-codes';
import { relative } from '../reports/findings';
import { note, tell } from '../tell';
import type { Opened } from '../../../../server/src/batch/open';
import { patchFor } from '../../../../server/src/batch/patch';
import { withProgress } from './progress';

export interface FixOptions {
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
}

/** The sources have been read. `reportRest` prints the findings that remain, and gives the exit code for them. */
export async function runFixes(
  { workspace, files }: Opened,
  { diff, unsafeFixes }: FixOptions,
  reportRest: () => Promise<number>,
): Promise<number> {
  const fixer = new Fixer(workspace, new DiskStore(workspace.project, !diff));
  // A fix can make another possible, or safe, in any file. So passes go on until one changes nothing, safe ones first.
  for (const takesUnsafe of unsafeFixes ? [false, true] : [false])
    while ((await withProgress('Fixing', files, (file) => fixer.fixFile(file, takesUnsafe))).includes(true));
  for (const [file, reason] of fixer.declined) tell(`did not fix ${relative(file)}: ${reason}`);
  if (diff) return printDiff(workspace, fixer);

  const isSaved = await save(workspace, fixer);
  // The report is of what is on disk.
  for (const file of [...fixer.changes.keys(), ...fixer.declined.keys()]) workspace.load(file);
  const status = await reportRest();
  return isSaved ? status : ExitCode.couldNotRun;
}

async function save({ project }: Workspace, { changes, applied }: Fixer): Promise<boolean> {
  try {
    await replaceFiles(
      project.root,
      [...changes].map(([file, { before, after }]) => ({ file, before: before.bytes, after: after.bytes })),
    );
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    tell(error.describe(relative));
    return false;
  }
  noteReviews(applied);
  const fixes = applied.reduce((sum, { count }) => sum + count, 0);
  note(`Applied ${counted(fixes, 'fix', 'fixes')} in ${counted(changes.size, 'file')}.`);
  return true;
}

function noteReviews(applied: readonly AppliedFix[]): void {
  for (const { file, title, doubt, leftAlone = [] } of applied) {
    if (doubt === undefined) continue;
    note(`${relative(file)}: to review: ${title} (${doubt})`);
    for (const left of leftAlone) note(`  not renamed: ${relative(left.file)}:${left.line + 1}`);
  }
}

function printDiff({ project }: Workspace, { changes, applied }: Fixer): number {
  // A patch cannot go through a symbolic link.
  const targets = groupsOf(
    [...changes].map(([file, revision]) => ({ file: realpathSync(file), revision })),
    ({ file }) => file,
  ).map(([target]) => target);
  const here = realpathSync('.');
  const base = baseFor(
    targets.map(({ file }) => file),
    here,
    realpathSync(project.root),
  );
  for (const { file, revision } of targets) {
    const name = path.relative(base, file).replaceAll(path.sep, '/');
    const { before, rewrite } = revision;
    if (process.stdout.isTTY) process.stdout.write(readable(patchFor(name, before.text, rewrite.ofText)));
    else process.stdout.write(Buffer.from(patchFor(name, before.binary, rewrite.ofBytes), 'latin1'));
  }
  noteReviews(applied);
  if (base !== here) note(`Apply this patch in ${base}.`);
  return changes.size > 0 ? ExitCode.findings : ExitCode.clean;
}

function readable(patch: string): string {
  return patch
    .split(/\r\n?|\n/)
    .map(printable)
    .join('\n');
}

/** The folder that a patch's names start from: the working folder if it can be, since a name may not hold `..`. */
function baseFor(files: readonly string[], here: string, root: string): string {
  const holdsAll = (folder: string): boolean => files.every((file) => isInside(folder, file));
  // In `src`, git takes the name `src/a.cpp` to start from the top of the repository.
  const echo = path.join(here, path.relative(root, here));
  const misleadsGit = here !== root && isInside(root, here) && files.some((file) => isInside(echo, file));
  if (holdsAll(here) && !misleadsGit) return here;
  let base = root;
  while (!holdsAll(base) && base !== path.dirname(base)) base = path.dirname(base);
  return base;
}
