// What renames need from a file's tokens.
// The latest files' scans are kept, so that many renames in one file scan it once.
import { LRUCache } from 'lru-cache';
import { remember } from '../../../common/remember';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import { marksAt, type Mark } from '../syntax/declaration-marks';
import { NameIndex } from '../syntax/spellings';

/** The size is in characters, and has room for the largest file that can be read. */
const KEPT = { maxSize: 9 << 20, max: 16, sizeCalculation: (_: unknown, { text }: SourceFile) => text.length + 1 };

class Scans {
  private readonly names = new LRUCache<SourceFile, NameIndex>({
    ...KEPT,
    memoMethod: ({ text }) => new NameIndex(text),
  });
  private readonly marks = new LRUCache<SourceFile, Map<number, Mark[]>>({
    ...KEPT,
    memoMethod: ({ text, model }) =>
      marksAt(text, new Set([...model.prototypes, ...model.functions].map(({ nameSpan }) => nameSpan.start))),
  });

  occurrencesOf(name: string, file: SourceFile): ReturnType<NameIndex['occurrencesOf']> {
    return this.names.memo(file).occurrencesOf(name);
  }

  marksAt(nameStart: number, file: SourceFile): readonly Mark[] {
    return this.marks.memo(file).get(nameStart) ?? [];
  }
}

const scans = new WeakMap<Project, Scans>();

export function scansOf(project: Project): Scans {
  return remember(scans, project, () => new Scans());
}
