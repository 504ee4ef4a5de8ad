// What the command says of the fixes that it has made.
import { counted } from '../../../../common/counted';
import { relative } from '../../../../common/folders';
import { printable } from '../../../../common/terminal';
import { WriteError, type PendingFixes } from '../../../../server/src';
import { note, tell } from '../tell';

/** False if they could not be written. */
export async function saveFixes(fixes: PendingFixes): Promise<boolean> {
  try {
    await fixes.save();
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    tell(error.describe(relative));
    return false;
  }
  noteReviews(fixes);
  const total = fixes.applied.reduce((sum, { count }) => sum + count, 0);
  note(`Applied ${counted(total, 'fix', 'fixes')} in ${counted(fixes.changedFiles, 'file')}.`);
  return true;
}

export function printDiff(fixes: PendingFixes): void {
  const diff = fixes.diff();
  process.stdout.write(process.stdout.isTTY ? readable(diff.text()) : diff.bytes());
  noteReviews(fixes);
  if (diff.base !== undefined) note(`Apply this patch in ${diff.base}.`);
}

function noteReviews({ applied }: PendingFixes): void {
  for (const { file, title, doubt, leftAlone = [] } of applied) {
    if (doubt === undefined) continue;
    note(`${relative(file)}: to review: ${title} (${doubt})`);
    for (const left of leftAlone) note(`  not renamed: ${relative(left.file)}:${left.line + 1}`);
  }
}

function readable(patch: string): string {
  return patch
    .split(/\r\n?|\n/)
    .map(printable)
    .join('\n');
}
