import path from 'node:path';
import { describeError, UserError } from '../../../common/errors';
import { remember } from '../../../common/remember';
import { readBuildFiles } from '../builds/build-files';
import { checkFile, checkNamesakes } from '../check/check';
import type { FileReport, Finding } from '../check/finding';
import { tieRepeats, type FindingsNamed } from '../check/repeats';
import { tieSharedOrigins } from '../check/shared-origins';
import { listFiles, sourcesAmong, type Listing } from '../disk/listing';
import { OtherFiles } from '../disk/other-files';
import { excluder, readSource } from '../disk/sources';
import { Project } from '../program/project';
import { Headers } from '../semantics/headers';
import type { Reading, SourceFile } from '../semantics/source-file';
import type { CompileOptions } from '../semantics/targets';
import { SETTINGS_FILE } from '../settings/schema';
import { findAmbiguousBackslash } from '../syntax/ambiguous-backslash';
import { headerAt } from '../syntax/preprocess/directives';
import { loadSourceReader } from '../syntax/read/read-source';
import { SourceText } from '../syntax/source-text';
import { Baseline } from './baseline';
import { Omissions } from './left-out';
import { loadSettings } from './settings';

export interface Survey extends Listing {
  /** The files of every kind, of which `files` are the sources. */
  readonly listed: readonly string[];
}

/** A project on disk: its settings, its baseline, and the reading of its files. */
export class Workspace {
  /** The reason for each file that could not be read. */
  readonly unreadable = new Map<string, string>();
  /** Texts that stand in for files, such as an editor's buffers. */
  readonly overlays = new Map<string, string>();
  readonly isExcluded: (file: string) => boolean;
  /** The rules whose findings are wanted. Absent for all. */
  onlyRules?: readonly string[];
  /** Whether a report of the command says which fixes a finding has. Trying them is a third of a check's work. */
  triesFixes = true;
  /** The files whose findings the user gets to see. Absent for all. */
  shownFiles?: Pick<ReadonlySet<string>, 'has'>;
  private readonly otherFiles: OtherFiles;

  constructor(
    readonly project: Project,
    public baseline: Baseline,
  ) {
    this.isExcluded = excluder(project.root, project.settings.exclude);
    // A search need not depend on each source,
    // since the set of sources is looked at again only when the other files are.
    this.otherFiles = new OtherFiles(project.root, (file) => project.database.untracked(() => project.files.has(file)));
    project.changeSurroundings({ search: this.otherFiles });
  }

  static async open(root: string, fallbackSettings?: Record<string, unknown>): Promise<Workspace> {
    const settings = await loadSettings(root, fallbackSettings);
    const baseline = await Baseline.read(path.resolve(root, settings.baseline));
    return new Workspace(new Project(root, settings, await loadSourceReader()), baseline);
  }

  /** The next search of the files that are not sources looks at the disk again. */
  refreshOtherFiles(): void {
    this.otherFiles.refresh();
    this.project.changeSurroundings({});
  }

  /** The sources in a folder. */
  async list(folder: string): Promise<readonly string[]> {
    return (await this.survey(folder)).files;
  }

  /** Like `list`, but also says what could not be listed. */
  async survey(folder: string): Promise<Survey> {
    const listing = await listFiles(folder, this.isExcluded);
    const files = sourcesAmong(listing.files, folder, this.isExcluded, this.project.settings.encoding);
    return { ...listing, files, listed: listing.files };
  }

  /** Takes in the build files among the project's files, before any source is read. */
  readBuildFiles(listed: readonly string[]): { omissions: Omissions; warnings: readonly string[] } {
    const { root, settings, includes } = this.project;
    const { targets, unbuilt, installsLibrary, warnings } = readBuildFiles(root, listed, settings);
    includes.setTargets(targets);
    this.project.changeSurroundings({ installsLibrary });
    return { omissions: new Omissions(root, settings, listed, unbuilt), warnings };
  }

  /** Returns a file's text, or why it cannot be checked, without changing the project. */
  peek(file: string): { text?: string; reason?: string } {
    try {
      return { text: this.textOf(file) };
    } catch (error) {
      return { reason: describeError(error) };
    }
  }

  /** Reads a file, or reads it again. One that cannot be read is left out. */
  load(file: string, earlier?: (file: string, text: string) => Reading | undefined): SourceFile | undefined {
    try {
      const text = this.textOf(file);
      this.unreadable.delete(file);
      return this.project.setText(file, text, earlier?.(file, text));
    } catch (error) {
      this.unreadable.set(file, describeError(error));
      this.project.remove(file);
      return undefined;
    }
  }

  /** Makes a file's macros known to the files that are loaded before it. `load` must follow. */
  announce(file: string): void {
    if (this.project.includes.textOf(file) !== undefined) return;
    try {
      this.project.announce(file, this.textOf(file));
    } catch {
      // Loading it says why it cannot be read.
    }
  }

  /**
   * The files, the headers out of `available` that they include, and the sources that go with those headers. All of them
   * are announced.
   */
  withSurroundings(files: readonly string[], available: readonly string[]): string[] {
    const { includes, neighbours } = this.project;
    const finder = new Headers(neighbours);
    for (const file of available) finder.add(file);
    const wanted = new Set<string>();
    const headersOf = (file: string, { includePaths }: CompileOptions): string[] => {
      wanted.add(file);
      this.announce(file);
      return (
        includes.directivesOf(file)?.includes.flatMap((each) => finder.resolve(each, file, includePaths) ?? []) ?? []
      );
    };
    // Which header a name means depends on the include paths of the file at which the compiler starts.
    const seenByOptions = new Map<CompileOptions, Set<string>>();
    const follow = (source: string): string[] => {
      const options = includes.targets.optionsOf(source);
      const seen = remember(seenByOptions, options, () => new Set());
      const direct = headersOf(source, options);
      const reached = [...options.forcedIncludes.filter((file) => available.includes(file)), ...direct];
      for (const header of reached) {
        if (!seen.has(header)) reached.push(...headersOf(header, options));
        seen.add(header);
      }
      return direct;
    };
    for (const header of new Set(files.flatMap(follow))) {
      const source = finder.resolve(headerAt(`${path.parse(header).name}.cpp`, false), header);
      if (source !== undefined) follow(source);
    }
    return [...wanted];
  }

  /** What is wrong in a file, apart from what the baseline accepts. */
  check(file: SourceFile): FileReport {
    const report = checkFile(this.project, file);
    const named: FindingsNamed = (other, name) =>
      other === file || (this.shownFiles?.has(other.path) ?? true)
        ? this.wanted(checkNamesakes(this.project, other, name))
        : [];
    const findings = tieRepeats(this.project, this.wanted(report.findings), named);
    return { ...report, findings: tieSharedOrigins(this.project, findings, named) };
  }

  private wanted(findings: readonly Finding[]): Finding[] {
    return this.baseline.filter(findings.filter(({ rule }) => this.onlyRules?.includes(rule) ?? true));
  }

  private textOf(file: string): string {
    const text = this.overlays.get(file) ?? readSource(file, this.project.settings.encoding);
    const known = this.project.includes.textOf(file);
    // The copy that the project has is given, so that it does not come to keep two.
    if (text === known) return known;
    const backslash = findAmbiguousBackslash(text);
    if (backslash === undefined) return text;
    const line = new SourceText(file, text).positionAt(backslash).line + 1;
    throw new UserError(
      `line ${line} has a backslash after bytes that did not decode, which may be half of a character; set "encoding" in ${SETTINGS_FILE} to the one that the file was saved in`,
    );
  }
}
