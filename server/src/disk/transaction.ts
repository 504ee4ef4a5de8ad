// Writes several files, all or none. Each is written in place, since only that keeps its links, owner and attributes.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError, UserError } from '../../../common/errors';
import { Journal, JOURNAL_FILE, type Replacement } from './journal';

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const CHANGED_MEANWHILE = 'it has changed since it was read';

/** Why a transaction failed, and at which file. */
export class WriteError extends UserError {
  constructor(
    readonly file: string,
    readonly reason: string,
    /** False if some file could not be put back. The journal then stays, and the next run tries again. */
    readonly isUndone = true,
  ) {
    super(describeFailure(file, reason, isUndone));
  }

  /** The message, with the file under a shorter name. */
  describe(nameOf: (file: string) => string): string {
    return describeFailure(nameOf(this.file), this.reason, this.isUndone);
  }
}

function describeFailure(name: string, reason: string, isUndone: boolean): string {
  const outcome = isUndone
    ? 'No file was changed.'
    : `Some files are half written: keep ${JOURNAL_FILE}, from which the next check restores them.`;
  return `cannot write ${name}: ${reason}. ${outcome}`;
}

/** A read-only file is refused even to root, since version control marks it so to keep anyone from writing it. */
export function requireWritable(file: string): void {
  if ((statSync(file).mode & constants.S_IWUSR) === 0) throw new UserError('it is read-only');
  accessSync(file, constants.W_OK);
}

/** Throws a `WriteError` if the transaction is sure to fail. */
export function requireReplaceable(replacements: readonly Replacement[]): void {
  for (const replacement of replacements) at(replacement.file, () => requireUnchanged(replacement));
}

/**
 * Makes all the replacements, or throws a `WriteError`.
 * A file with several names may have the same replacement under each.
 */
export async function replaceFiles(root: string, replacements: readonly Replacement[]): Promise<void> {
  const needed = replacements.filter(({ before, after }) => !before?.equals(after));
  if (needed.length === 0) return;
  requireReplaceable(needed);
  // A file that shrinks goes last, since putting it back takes room that a full disk may no longer have.
  const ordered = needed.toSorted((a, b) => Number(shrinks(a)) - Number(shrinks(b)));
  await uninterrupted(() => commit(new Journal(root), ordered));
}

function commit(journal: Journal, replacements: readonly Replacement[]): void {
  at(journal.file, () => journal.begin(replacements));
  const begun: Replacement[] = [];
  try {
    for (const replacement of replacements) {
      const { file, after } = replacement;
      at(file, () => {
        if (contentOf(file)?.equals(after)) return;
        requireUnchanged(replacement);
        begun.push(replacement);
        overwrite(file, after);
      });
    }
    // Flushing is slow, so it waits until the files agree with each other again.
    for (const { file } of begun) at(file, () => flush(file));
  } catch (error) {
    const { file, reason } = error as WriteError;
    if (!restoreAll(begun.reverse())) throw new WriteError(file, reason, false);
    journal.end();
    throw error;
  }
  journal.end();
}

/** Undoes a transaction whose writer was killed. Returns what the user should be told, if anything. */
export function recover(root: string): string | undefined {
  const journal = new Journal(root);
  try {
    const replacements = journal.abandoned();
    if (!replacements) return undefined;
    const states = replacements.map(stateOf);
    const isHalfMade = states.includes('torn') || (states.includes('old') && states.includes('new'));
    const edited = replacements.find((_, index) => states[index] === 'edited');
    // Whoever has edited a file since may be building on the others as they are now.
    const undone = edited ? replacements.filter((_, index) => states[index] === 'torn') : replacements;
    if (isHalfMade && !restoreAll(undone)) throw new UserError('a file cannot be written');
    journal.end();
    if (edited) return `an earlier run was killed while it wrote, and is not undone: ${edited.file} has changed since`;
    return isHalfMade ? 'an earlier run was killed while it wrote; its files are as they were before it' : undefined;
  } catch (error) {
    return `cannot undo the unfinished writing in ${journal.file}: ${describeError(error)}`;
  }
}

/** A file is torn if each of its bytes is the old one or the new one, or a zero that a power cut left. */
function stateOf({ file, before, after }: Replacement): 'old' | 'new' | 'torn' | 'edited' {
  const content = contentOf(file);
  if (isSame(content, before)) return 'old';
  if (isSame(content, after)) return 'new';
  const isTorn =
    content !== undefined &&
    content.length >= Math.min(before?.length ?? 0, after.length) &&
    content.every((byte, index) => byte === after[index] || byte === (before?.[index] ?? 0));
  return isTorn ? 'torn' : 'edited';
}

/** Returns false if some file could not be put back. A file that somebody else has saved meanwhile is left as it is. */
function restoreAll(replacements: readonly Replacement[]): boolean {
  return replacements.map(restore).every(Boolean);
}

function restore(replacement: Replacement): boolean {
  const { file, before } = replacement;
  try {
    if (['old', 'edited'].includes(stateOf(replacement))) return true;
    if (before) {
      overwrite(file, before);
      flush(file);
    } else rmSync(realpathSync(file));
    return true;
  } catch {
    // Whatever stopped the writing may stop the restoring at the same byte. By then all that was overwritten is back.
    return holds(file, before);
  }
}

function holds(file: string, expected: Buffer | undefined): boolean {
  try {
    return isSame(contentOf(file), expected);
  } catch {
    return false;
  }
}

function requireUnchanged({ file, before }: Replacement): void {
  if (!isSame(contentOf(file), before)) throw new UserError(CHANGED_MEANWHILE);
  if (before) requireWritable(file);
}

/** The file is never emptied first, so the old bytes keep their room on the disk. */
function overwrite(file: string, bytes: Buffer): void {
  withOpen(file, (descriptor) => {
    writeFileSync(descriptor, bytes);
    ftruncateSync(descriptor, bytes.length);
  });
}

function flush(file: string): void {
  withOpen(file, fsyncSync);
}

function withOpen(file: string, use: (descriptor: number) => void): void {
  const descriptor = openSync(file, constants.O_WRONLY | constants.O_CREAT);
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function contentOf(file: string): Buffer | undefined {
  return existsSync(file) ? readFileSync(file) : undefined;
}

function isSame(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

function shrinks({ before, after }: Replacement): boolean {
  return after.length < (before?.length ?? 0);
}

function at(file: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    throw new WriteError(file, describeError(error));
  }
}

/** A signal that comes during the work ends the process after it. */
async function uninterrupted(work: () => void): Promise<void> {
  const held: NodeJS.Signals[] = [];
  const hold = (signal: NodeJS.Signals): void => void held.push(signal);
  for (const signal of INTERRUPTIONS) process.on(signal, hold);
  try {
    work();
  } finally {
    // Node delivers signals when it polls, which it is sure to do between two turns of its event loop.
    await nextTurn();
    await nextTurn();
    for (const signal of INTERRUPTIONS) process.off(signal, hold);
    if (held[0]) process.kill(process.pid, held[0]);
  }
}
