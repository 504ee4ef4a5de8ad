// Whether macros may put a name together with `##`, so that no search would find its use.
import { isMacroName } from '../platform/naming';
import { pasteableWords } from '../syntax/spellings';
import { asPiece } from '../disk/other-files';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';

/** The words that the macros of a project's sources are given, or paste. */
export class Pasting {
  private byFile = new WeakMap<SourceFile, readonly string[]>();
  private known = { revision: -1, macros: '', words: new Set<string>() };

  constructor(private readonly project: Project) {}

  /** Such words that make the name when they are joined. */
  piecesOf(name: string): string[] | undefined {
    // Two pieces may meet anywhere. More are tried only where words meet, since any name can be spelt from letters.
    const joints = new Set(Array.from(name.matchAll(/(?=[A-Z_])|(?<=_)|(?<=\D)(?=\d)/g), ({ index }) => index));
    const failed = new Set<number>();
    const piecesFrom = (start: number): string[] | undefined => {
      if (failed.has(start)) return undefined;
      if (start > 0 && this.isPiece(name.slice(start))) return [name.slice(start)];
      for (let end = start + 1; end < name.length; end++) {
        const piece = name.slice(start, end);
        const mayPart = start === 0 || (joints.has(start) && joints.has(end));
        const rest = mayPart && this.isPiece(piece) ? piecesFrom(end) : undefined;
        if (rest) return [piece, ...rest];
      }
      failed.add(start);
      return undefined;
    };
    return piecesFrom(0);
  }

  isPiece(word: string): boolean {
    const { project } = this;
    project.lookUps.footprint?.words.add(word);
    // Asking for the files leaves out what only comments hold, and notes what the answer rests on.
    if (this.words.has(word) && project.filesMentioning(word).some((file) => this.byFile.get(file)?.includes(word)))
      return true;
    return project.findElsewhere(asPiece(word)).occurrences.length > 0;
  }

  private get words(): ReadonlySet<string> {
    const { revision } = this.project.symbols;
    if (this.known.revision === revision) return this.known.words;
    const files = [...this.project.files.values()];
    const unusual = new Set(
      files.flatMap(({ model }) =>
        model.macros.filter(({ name, parameters }) => parameters && !isMacroName(name)).map(({ name }) => name),
      ),
    );
    const macros = [...unusual].join();
    if (macros !== this.known.macros) this.byFile = new WeakMap();
    const words = new Set<string>();
    for (const file of files) {
      const own = this.byFile.get(file) ?? [...pasteableWords(file.text, unusual).keys()];
      this.byFile.set(file, own);
      for (const word of own) words.add(word);
    }
    this.known = { revision, macros, words };
    return words;
  }
}
