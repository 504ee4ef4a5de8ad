// What files held before a transaction, kept on disk while it lasts, so that one that is killed can be undone.
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { decode, encode } from '@msgpack/msgpack';
import * as z from 'zod';
import { UserError } from '../../../common/errors';

export const JOURNAL_FILE = '.landingpad-journal';

/**
 * Process ids are reused, so a journal that is older than this counts as abandoned even if its writer's id is alive.
 */
const MAX_WRITING_MS = 60_000;

export interface Replacement {
  readonly file: string;
  /** What the file must still hold. Undefined if it must not exist yet. */
  readonly before: Buffer | undefined;
  readonly after: Buffer;
}

const bytes = z.instanceof(Uint8Array).transform((array) => Buffer.from(array));
const journalSchema = z.object({
  inode: z.string(),
  writer: z.int(),
  replacements: z.array(z.object({ file: z.string(), before: bytes.nullable(), after: bytes })),
});

/** A project has only one journal, so it also serves as the lock that keeps two writers apart. */
export class Journal {
  readonly file: string;

  constructor(private readonly root: string) {
    this.file = path.join(root, JOURNAL_FILE);
  }

  begin(replacements: readonly Replacement[]): void {
    if (existsSync(this.file)) throw new UserError('another run is writing, or was killed; run `landingpad check`');
    const descriptor = openSync(this.file, 'wx', 0o600);
    try {
      const journal = {
        inode: String(fstatSync(descriptor, { bigint: true }).ino),
        writer: process.pid,
        replacements: replacements.map((each) => ({ ...each, file: path.relative(this.root, each.file) })),
      };
      writeFileSync(descriptor, gzipSync(encode(journal), { level: constants.Z_BEST_SPEED }));
      fsyncSync(descriptor);
    } catch (error) {
      this.end();
      throw error;
    } finally {
      closeSync(descriptor);
    }
  }

  end(): void {
    rmSync(this.file, { force: true });
  }

  /**
   * The replacements that a killed writer was making.
   * Undefined if there is no journal, or if its writer is still running.
   */
  abandoned(): Replacement[] | undefined {
    const status = statSync(this.file, { bigint: true, throwIfNoEntry: false });
    if (!status) return undefined;
    const journal = parse(readFileSync(this.file));
    // A journal that is incomplete needs no undoing, since no file is touched until it is whole.
    if (!journal) return [];
    // A journal that came with a download could name any file and any text to put there,
    // so only the original is trusted.
    if (journal.inode !== String(status.ino)) throw new UserError('it was copied from elsewhere; delete it');
    if (Date.now() - Number(status.mtimeMs) < MAX_WRITING_MS && isAnotherProcess(journal.writer)) return undefined;
    return journal.replacements.map(({ file, before, after }) => ({
      file: path.resolve(this.root, file),
      before: before ?? undefined,
      after,
    }));
  }
}

function parse(stored: Buffer): z.infer<typeof journalSchema> | undefined {
  try {
    return journalSchema.parse(decode(gunzipSync(stored)));
  } catch {
    return undefined;
  }
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
