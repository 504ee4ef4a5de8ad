// Which parts of a project are copies of other people's code.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { pathFrom } from '../../../common/folders';
import { remember } from '../../../common/remember';
import { textIfAny } from '../disk/sources';
import { repositoryOf } from '../disk/walk';
import { looksLike } from '../platform/guesses';
import { isOfTestFramework } from '../platform/macros';
import { isSource } from '../syntax/source-names';
import { namesIn } from '../../../common/loose-paths';
import { holdersIn, lettersOf } from './holders';

const LICENCE = /^(licen[cs]e|copying|copyright)([._-]|$)|\.licen[cs]e(\.|$)/i;
/** The files that tools leave in a folder which they have copied from another repository. */
const IMPORT_MARKS = ['.gitrepo', 'README.chromium'];
/** A library that comes as one file is at least this large, and names its authors within so many characters. */
const LIBRARY_BYTES = 100_000;
const HEAD_CHARACTERS = 3000;
/** This many of the project's smaller sources are asked who its own authors are. */
const SAMPLED_SOURCES = 64;

/** Tells why a file or a folder is itself taken for vendored code. The folders above it are not looked at. */
export class Vendored {
  private readonly submodules: ReadonlySet<string>;
  /** The lines of the root's `.gitattributes` that say what is vendored, the last first. */
  private readonly attributes: readonly { matches: (name: string) => boolean; isVendored: boolean }[];
  private readonly licences = new Map<string, string[]>();
  private ownNotices?: readonly string[];

  /** `listed` are the project's files, of every kind. */
  constructor(
    private readonly root: string,
    private readonly listed: readonly string[],
  ) {
    const top = repositoryOf(root) ?? root;
    const modules = textIfAny(path.join(top, '.gitmodules'), 'utf-8')?.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
    this.submodules = new Set(Array.from(modules ?? [], ([, name = '']) => path.resolve(top, name)));
    const lines = textIfAny(path.join(root, '.gitattributes'), 'utf-8')?.matchAll(
      /^[ \t]*([^#\s]\S*)[ \t](?:.*[ \t])?([-!]?)linguist-vendored(=false)?\b/gm,
    );
    this.attributes = Array.from(lines ?? [], ([, pattern = '', negation, isFalse]) => ({
      matches: picomatch(pattern.includes('/') ? pattern.replace(/^\/(?=.)/, '') : `**/${pattern}`, { dot: true }),
      isVendored: !negation && !isFalse,
    })).reverse();
  }

  /** What `.gitattributes` says of a file, if anything. */
  isMarked(file: string): boolean | undefined {
    return this.attributes.find(({ matches }) => matches(pathFrom(this.root, file)))?.isVendored;
  }

  reasonForFile(file: string): string | undefined {
    if (this.isTestFramework(pathFrom(this.root, file))) return 'it is a test framework';
    return isSource(file) && this.isLibraryInOneFile(file)
      ? 'it is a library in one file, by other authors'
      : undefined;
  }

  reasonForFolder(folder: string): string | undefined {
    const [name, parent] = [path.basename(folder), path.dirname(folder)];
    if (this.submodules.has(folder)) return 'it is a git submodule';
    if (looksLike.vendorFolder(name) || (parent === this.root && looksLike.dependencyFolder(name)))
      return 'its name says that it holds vendored code';
    const mark = IMPORT_MARKS.find((each) => existsSync(path.join(folder, each)));
    if (mark) return `it has a ${mark}`;
    const isWhereCopiesGo = [name, path.basename(parent)].some(
      (each) => looksLike.dependencyFolder(each) || looksLike.libraryFolder(each),
    );
    // A folder such as `src` may keep the licence of the code that the project began with.
    const isForeign =
      looksLike.releaseFolder(name) || isWhereCopiesGo
        ? this.hasOwnLicence(folder)
        : parent !== this.root && this.hasOtherAuthor(folder);
    if (isForeign) return 'it has a licence of its own';
    return this.reasonForFile(folder);
  }

  /** A framework's own repository has its folder outside the test folders. A copy in one file may lie anywhere. */
  private isTestFramework(name: string): boolean {
    const isFramework = (each: string): boolean => isOfTestFramework(each) || isOfTestFramework(`${each}/`);
    const folder = path.posix.dirname(name);
    if (isSource(name)) return isOfTestFramework(path.posix.basename(name));
    return isFramework(name) && !isFramework(folder) && folder.split('/').some(looksLike.testFolder);
  }

  private isLibraryInOneFile(file: string): boolean {
    const holders = sizeOf(file) < LIBRARY_BYTES ? [] : holdersIn(headOf(file));
    if (holders.length === 0) return false;
    this.ownNotices ??= this.readOwnNotices();
    return !holders.some((holder) => this.ownNotices?.some((text) => text.includes(holder)));
  }

  private readOwnNotices(): string[] {
    const sources = this.listed.filter((file) => isSource(file) && sizeOf(file) < LIBRARY_BYTES).sort();
    const sample = sources.filter((_, index) => index % Math.ceil(sources.length / SAMPLED_SOURCES) === 0);
    return [...this.licencesIn(this.root), ...sample.map(headOf)].map(lettersOf);
  }

  /** A project's own parts may each have a copy of its licence. */
  private hasOwnLicence(folder: string): boolean {
    const ofProject = this.licencesIn(this.root).map(lettersOf);
    const own = this.licencesIn(folder).map(lettersOf);
    return own.length > 0 && !own.some((text) => ofProject.includes(text));
  }

  /** A part of the project may be under other terms than the rest, so only another holder of the copyright tells. */
  private hasOtherAuthor(folder: string): boolean {
    const ofProject = this.licencesIn(this.root).map(lettersOf);
    const holders = this.licencesIn(folder).flatMap((text) => holdersIn(text).slice(0, 1));
    const isOurs = (holder: string): boolean => ofProject.some((text) => text.includes(holder));
    return ofProject.length > 0 && holders.length > 0 && !holders.some(isOurs);
  }

  private licencesIn(folder: string): string[] {
    return remember(this.licences, folder, () =>
      namesIn(folder)
        .filter((name) => LICENCE.test(name) && !isSource(name))
        .flatMap((name) => textIfAny(path.join(folder, name), 'utf-8') ?? []),
    );
  }
}

function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    // Reading the file says what is wrong with it.
    return 0;
  }
}

function headOf(file: string): string {
  return textIfAny(file, 'utf-8')?.slice(0, HEAD_CHARACTERS) ?? '';
}
