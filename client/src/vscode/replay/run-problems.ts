/** Shows what a run proved, such as a leak, on its source line. The language server offers that line's fixes. */
import path from 'node:path';
import {
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  languages,
  Range,
  RelativePattern,
  Uri,
  workspace,
  type DiagnosticCollection,
} from 'vscode';

export interface RunProblem {
  file: string;
  /** From 1. */
  line: number;
  message: string;
}

/** The text of an exhibit's line, unless the file is not here, or is not the one that ran. */
async function locate({ file, line }: RunProblem): Promise<{ uri: Uri; range: Range } | undefined> {
  const document = await workspace.openTextDocument(Uri.file(file)).then(undefined, () => undefined);
  if (!document || document.isDirty || line < 1 || line > document.lineCount) return undefined;
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(line - 1);
  return { uri: document.uri, range: new Range(range.start.translate(0, firstNonWhitespaceCharacterIndex), range.end) };
}

/** Evidence is about the code that ran. So a file loses it at its first change, in the editor or on the disk. */
export class RunProblems<T extends RunProblem = RunProblem> implements Disposable {
  private readonly diagnostics: DiagnosticCollection;
  private watchers: Disposable[] = [];
  private latest: readonly T[] = [];
  private readonly problems = new WeakMap<Diagnostic, T>();

  constructor(private readonly source: string) {
    this.diagnostics = languages.createDiagnosticCollection(source);
  }

  /** Replaces what was shown. */
  async show(problems: readonly T[]): Promise<void> {
    this.latest = problems;
    const places = await Promise.all(problems.map(locate));
    if (this.latest !== problems) return;

    this.clear();
    for (const [index, problem] of problems.entries()) {
      const place = places[index];
      if (!place) continue;
      // An error would make VS Code ask before each launch that has a build task.
      const diagnostic = new Diagnostic(place.range, problem.message, DiagnosticSeverity.Warning);
      diagnostic.source = this.source;
      this.problems.set(diagnostic, problem);
      if (!this.diagnostics.has(place.uri)) this.forgetOnChange(place.uri);
      this.diagnostics.set(place.uri, [...(this.diagnostics.get(place.uri) ?? []), diagnostic]);
    }
  }

  problemOf(diagnostic: Diagnostic): T | undefined {
    return this.problems.get(diagnostic);
  }

  dispose(): void {
    this.clear();
    this.diagnostics.dispose();
  }

  private clear(): void {
    this.diagnostics.clear();
    Disposable.from(...this.watchers).dispose();
    this.watchers = [];
  }

  private forgetOnChange(uri: Uri): void {
    const forget = (changed: Uri): void => {
      if (changed.fsPath === uri.fsPath) this.diagnostics.delete(uri);
    };
    // The whole folder, since a file's name may hold the characters of a pattern.
    const disk = workspace.createFileSystemWatcher(new RelativePattern(path.dirname(uri.fsPath), '*'));
    this.watchers.push(
      disk,
      disk.onDidCreate(forget),
      disk.onDidChange(forget),
      disk.onDidDelete(forget),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) forget(document.uri);
      }),
    );
  }
}
