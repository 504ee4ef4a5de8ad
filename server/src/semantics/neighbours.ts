import path from 'node:path';
import { pathFrom } from '../../../common/folders';
import { looksLike } from '../platform/guesses';
import { isOfTestFramework } from '../platform/macros';

interface Location {
  readonly parts: readonly string[];
  readonly isTest: boolean;
  readonly isTrial: boolean;
  readonly isFramework: boolean;
}

/**
 * Chooses between declarations or files of the same name.
 * A workspace often holds several programs, and stubs of their libraries.
 */
export class Neighbours {
  private readonly folders = new Map<string, Location>();

  constructor(private readonly root: string) {}

  isTest(file: string): boolean {
    return this.folderOf(file).isTest;
  }

  /** Tests, examples and benchmarks try a library out. They handle few of its failures, and do not long outlive one. */
  isTrial(file: string): boolean {
    return this.folderOf(file).isTrial;
  }

  isOfTestFramework(file: string): boolean {
    return this.folderOf(file).isFramework;
  }

  /** Code outside the test folders is never built with what is inside them. */
  canUse(file: string, from: string): boolean {
    return !this.isTest(file) || this.isTest(from);
  }

  /** The candidates that share the most folders with `from`. Another test's stub is further away than the real thing. */
  nearest<T>(candidates: readonly T[], from: string, fileOf: (candidate: T) => string): T[] {
    const usable = candidates.filter((candidate) => this.canUse(fileOf(candidate), from));
    if (usable.length < 2) return usable;
    const { parts } = this.folderOf(from);
    const scores = usable.map((candidate) => {
      const file = fileOf(candidate);
      const other = this.folderOf(file);
      const shared = parts.findIndex((part, index) => part !== other.parts[index]);
      return file === from ? Infinity : (shared < 0 ? parts.length : shared) - (other.isTest ? 0.5 : 0);
    });
    const best = scores.reduce((a, b) => Math.max(a, b));
    return usable.filter((_, index) => scores[index] === best);
  }

  private folderOf(file: string): Location {
    const known = this.folders.get(file);
    if (known) return known;
    const parts = path.relative(this.root, path.dirname(file)).split(path.sep);
    const isTest = parts.some(looksLike.testFolder);
    const folder = {
      parts,
      isTest,
      isTrial: isTest || looksLike.testFile(file) || parts.some(looksLike.exampleFolder),
      isFramework: isOfTestFramework(pathFrom(this.root, file)),
    };
    this.folders.set(file, folder);
    return folder;
  }
}
