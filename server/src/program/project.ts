import { LRUCache } from 'lru-cache';
import { Api } from '../domain/api-summaries';
import type { FileModel, FunctionModel, FunctionOutline } from '../syntax/model';
import type { SourceReader } from '../syntax/read/read-source';
import { quoted } from '../syntax/spellings';
import { Includes } from '../semantics/includes';
import { LookUps } from '../semantics/look-ups';
import { Neighbours } from '../semantics/neighbours';
import type { Found, Search } from '../disk/other-files';
import { Pasting } from '../references/pasting';
import { Program } from './program';
import { Scans } from '../references/scans';
import type { Settings } from '../workspace/settings';
import { SourceFile } from '../semantics/source-file';
import { ALLOCATING_API, STANDARD_API } from '../platform/standard-api';
import { SYMBIAN_API, SYMBIAN_CONVENTIONS } from '../platform/symbian-api';
import { Symbols } from '../semantics/symbols';
import type { Declarations } from '../semantics/view';

/** Function bodies are many times larger than their text, so only this many characters' worth are kept. */
const KEPT_SOURCE = 400_000;

/** A set of sources and what is known of them. It does no I/O: texts are handed to it. */
export class Project implements Declarations {
  readonly symbols = new Symbols();
  readonly lookUps = new LookUps(this.symbols);
  readonly pasting: Pasting = new Pasting(this);
  readonly scans = new Scans();
  readonly neighbours: Neighbours;
  readonly includes: Includes;
  readonly api: Api;
  readonly conventions: Api;
  /** False while it lacks sources that may use the functions that it has. */
  isWhole = true;
  /** The text files beside the sources. */
  elsewhere: Search = { find: () => ({ occurrences: [] }) };
  private readonly sources = new Map<string, SourceFile>();
  private readonly symbianFiles = new Set<string>();
  private currentProgram?: Program;
  private readonly models = new LRUCache<FunctionOutline, FunctionModel>({
    maxSize: KEPT_SOURCE,
    sizeCalculation: ({ start, end }) => Math.max(end - start, 1),
  });

  constructor(
    readonly root: string,
    readonly settings: Settings,
    readonly reader: SourceReader,
  ) {
    this.neighbours = new Neighbours(root);
    this.includes = new Includes(this.neighbours, (file) => this.sources.get(file)?.model.includes ?? []);
    this.api = new Api([...Object.entries(settings.api), ...Object.entries(SYMBIAN_API)]);
    this.conventions = new Api(
      Object.entries({
        ...STANDARD_API,
        ...(settings.exceptions.outOfMemory && ALLOCATING_API),
        ...SYMBIAN_CONVENTIONS,
      }),
    );
  }

  usingsOf(file: string): readonly string[] {
    return this.sources.get(file)?.model.usings ?? [];
  }

  get program(): Program {
    return (this.currentProgram ??= new Program(this));
  }

  get files(): ReadonlyMap<string, SourceFile> {
    return this.sources;
  }

  get isSymbian(): boolean {
    return this.settings.dialect === 'auto' ? this.symbianFiles.size > 0 : this.settings.dialect === 'symbian';
  }

  /** The files that hold an identifier, of those that are given or else of all. */
  filesMentioning(word: string, among?: Iterable<string>): SourceFile[] {
    const files = among ? [...among].flatMap((path) => this.sources.get(path) ?? []) : this.sources.values();
    const found: SourceFile[] = [];
    for (const file of files) if (file.model.words.has(word)) found.push(file);
    this.lookUps.footprint?.words.add(word);
    for (const { path } of found) this.lookUps.footprint?.files.add(path);
    return found;
  }

  /** The same of all files, with those that have it in a string. */
  filesNaming(word: string): SourceFile[] {
    return [...new Set([...this.filesMentioning(word), ...this.filesMentioning(quoted(word))])];
  }

  findElsewhere(query: string): Found {
    const found = this.elsewhere.find(query);
    this.lookUps.footprint?.answers.set(query, found);
    return found;
  }

  /** `model` spares the reading, where that has been done elsewhere. */
  setText(path: string, text: string, model?: FileModel): SourceFile {
    const old = this.sources.get(path);
    if (old?.text === text) return old;
    const file = new SourceFile(
      path,
      text,
      model ?? this.reader.readFile(text, this.settings.defines),
      this.readFunction,
      old,
    );
    if (!old || outlook(old) !== outlook(file)) {
      this.includes.add(path);
      this.currentProgram = undefined;
    }
    this.sources.set(path, file);
    this.reindex(path, old, file);
    return file;
  }

  remove(path: string): void {
    const old = this.sources.get(path);
    if (!old) return;
    this.includes.remove(path);
    this.currentProgram = undefined;
    this.sources.delete(path);
    this.lookUps.forget(path);
    this.reindex(path, old, undefined);
  }

  private readonly readFunction = (outline: FunctionOutline, text: string): FunctionModel => {
    const model = this.models.get(outline) ?? this.reader.readFunction(outline, text, this.settings.defines);
    this.models.set(outline, model);
    return model;
  };

  private reindex(path: string, old: SourceFile | undefined, file: SourceFile | undefined): void {
    this.symbols.update(old, file);
    if (file?.model.looksSymbian) this.symbianFiles.add(path);
    else this.symbianFiles.delete(path);
    for (const { id } of old?.definitions ?? []) if (!this.symbols.definition(id)) this.currentProgram?.forget(id);
  }
}

/** What decides which declarations a file sees. */
function outlook({ model }: SourceFile): string {
  return JSON.stringify([model.includes, model.usings]);
}
