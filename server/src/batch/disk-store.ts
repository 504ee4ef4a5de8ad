import { statSync } from 'node:fs';
import { groupBy } from '../../../common/groups';
import { Content } from '../disk/rewrite';
import { requireWritable } from '../disk/transaction';
import type { Project } from '../program/project';
import type { SourceText } from '../syntax/source-text';
import type { Store } from './fix-all';

/** The sources as they are on disk. */
export class DiskStore implements Store {
  private names?: Map<string, readonly string[]>;

  constructor(
    private readonly project: Project,
    private readonly willWrite: boolean,
  ) {}

  contentOf(file: SourceText): Content {
    if (this.willWrite) requireWritable(file.path);
    return Content.of(file, this.project.settings.encoding);
  }

  namesOf(path: string): readonly string[] {
    this.names ??= new Map(
      [...groupBy(this.project.files.keys(), identityOf).values()].flatMap((names) =>
        names.map((name) => [name, names] as const),
      ),
    );
    return this.names.get(path) ?? [path];
  }
}

/**
 * Links to one file share its inode. Some network file systems give every file the inode 0, so there the path is used.
 */
function identityOf(file: string): string {
  const status = statSync(file, { bigint: true, throwIfNoEntry: false });
  return status?.ino ? `${status.dev}:${status.ino}` : file;
}
