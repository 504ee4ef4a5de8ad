import { createTwoFilesPatch } from 'diff';
import writeFileAtomic from 'write-file-atomic';
import { counted } from '../../../../common/counted';
import { describeError } from '../../../../common/errors';
import { printable } from '../../../../common/terminal';
import { Fixer } from '../../../../server/src/project/fix-all';
import { ExitCode } from '../exit-codes';
import { relative } from '../reports/findings';
import { note, tell } from '../tell';
import type { Opened } from './open';
import { withProgress } from './progress';

export interface FixOptions {
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
}

/** The sources have been read. `reportRest` prints the findings that remain, and gives the exit code for them. */
export async function runFixes(
  opened: Opened,
  options: FixOptions,
  reportRest: () => Promise<number>,
): Promise<number> {
  const fixer = await fixEverything(opened, options.unsafeFixes === true);
  if (options.diff) return printDiff(fixer);
  const isSaved = await save(fixer);
  const status = await reportRest();
  return isSaved ? status : ExitCode.couldNotRun;
}

/** A fix in one file can make one possible in another, so it goes on until a whole pass changes nothing. */
async function fixEverything({ workspace, files }: Opened, takesUnsafe: boolean): Promise<Fixer> {
  const fixer = new Fixer(workspace, takesUnsafe);
  while ((await withProgress('Fixing', files, (file) => fixer.fixFile(file))).includes(true));
  for (const [file, reason] of fixer.declined) tell(`did not fix ${relative(file)}: ${reason}`);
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
      tell(`cannot write ${relative(file)}: ${describeError(error)}`);
    }
  }
  if (saved === changes.size) note(`Applied ${counted(fixes, 'fix', 'fixes')} in ${counted(saved, 'file')}.`);
  return saved === changes.size;
}
