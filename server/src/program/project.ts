import { LRUCache } from 'lru-cache';
import { Api } from '../domain/api-summaries';
import { Database } from '../incremental/database';
import { Input, Query } from '../incremental/kinds';
import { ALLOCATING_API, STANDARD_API } from '../platform/standard-api';
import { SYMBIAN_API, SYMBIAN_CONVENTIONS } from '../platform/symbian-api';
import { Includes } from '../semantics/includes';
import type { Declarations } from '../semantics/name-lookup';
import { Neighbours } from '../semantics/neighbours';
import { Scopes } from '../semantics/scopes';
import { SourceFile, type Reading } from '../semantics/source-file';
import { Sources } from '../semantics/sources';
import { Symbols } from '../semantics/symbols';
import type { Settings } from '../settings/schema';
import type { FunctionModel, FunctionOutline } from '../syntax/model';
import type { SourceReader } from '../syntax/read/read-source';
import { quoted } from '../syntax/spellings';
import { Program } from './program';
import type { Found, Search } from './search';

/** A parsed body is many times larger than its text, so bodies are kept for only this many characters of source. */
const KEPT_SOURCE = 2_000_000;

/** What lies beyond the sources that have been read: the other files, and whether any of those is a source. */
const SURROUNDINGS = new Input('surroundings');

const IS_WHOLE = new Query('is whole', (project: Project) => project.readSurroundings().isWhole);
const INSTALLS_LIBRARY = new Query(
  'installs library',
  (project: Project) => project.readSurroundings().installsLibrary,
);
export const FOUND_ELSEWHERE = new Query('found elsewhere', (project: Project, query) =>
  project.readSurroundings().search.find(query),
);
const LOOKS_SYMBIAN = new Query('looks Symbian', ({ files }: Project) =>
  [...files.values()].some(({ model }) => model.looksSymbian),
);

interface Surroundings {
  /** False while the project lacks sources that may use the functions that it has. */
  readonly isWhole: boolean;
  /** Its build files describe a package for other projects to link with. */
  readonly installsLibrary: boolean;
  readonly search: Search;
}

/** A set of sources and what is known of them. It does no I/O: texts are handed to it. */
export class Project implements Declarations {
  readonly database: Database<Project> = new Database(this);
  readonly files = new Sources(this.database);
  readonly symbols = new Symbols(this.database);
  readonly scopes = new Scopes(this.database);
  readonly program: Program = new Program(this);
  readonly neighbours: Neighbours;
  readonly includes: Includes;
  readonly api: Api;
  readonly conventions: Api;
  /** The files that may see other headers or macros than when they were read. */
  readonly outdated = new Set<string>();
  /** An editor turns this off and calls `catchUp` between its messages, since one header may bear on every file. */
  catchesUpAtOnce = true;
  private surroundings: Surroundings = {
    isWhole: true,
    installsLibrary: false,
    search: { find: () => ({ occurrences: [] }) },
  };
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
    this.includes = new Includes(this.database, this.neighbours, settings.defines);
    this.api = new Api([...Object.entries(settings.api), ...Object.entries(SYMBIAN_API)]);
    this.conventions = new Api(
      Object.entries({
        ...STANDARD_API,
        ...(settings.exceptions.outOfMemory && ALLOCATING_API),
        ...SYMBIAN_CONVENTIONS,
      }),
    );
  }

  get isSymbian(): boolean {
    return this.settings.dialect === 'auto' ? this.database.get(LOOKS_SYMBIAN) : this.settings.dialect === 'symbian';
  }

  get isWhole(): boolean {
    return this.database.get(IS_WHOLE);
  }

  get installsLibrary(): boolean {
    return this.database.get(INSTALLS_LIBRARY);
  }

  /** The files that hold a word, as an identifier or in a string. */
  filesNaming(word: string): SourceFile[] {
    return [...new Set([...this.files.mentioning(word), ...this.files.mentioning(quoted(word))])];
  }

  /** Searches the text files that are not sources. */
  findElsewhere(query: string): Found {
    return this.database.get(FOUND_ELSEWHERE, query);
  }

  readSurroundings(): Surroundings {
    this.database.read(SURROUNDINGS);
    return this.surroundings;
  }

  /** Makes every query that read the surroundings stale, even if `changes` is empty. */
  changeSurroundings(changes: Partial<Surroundings>): void {
    this.surroundings = { ...this.surroundings, ...changes };
    this.database.change(SURROUNDINGS);
  }

  /**
   * Lets the files that are read from now on see this one's macros. Without it, they are read again when it is added.
   * `setText` or `remove` must follow.
   */
  announce(path: string, text: string): void {
    this.includes.setText(path, text);
  }

  /** Pass `reading` to avoid parsing a text that has already been parsed elsewhere. */
  setText(path: string, text: string, reading?: Reading): SourceFile {
    this.includes.setText(path, text);
    this.followDirectives();
    this.catchUp(path);
    const old = this.files.get(path);
    return old?.text === text ? old : this.read(path, text, reading);
  }

  remove(path: string): void {
    const old = this.files.get(path);
    this.includes.forget(path);
    if (old) {
      this.files.replace(path, undefined);
      this.symbols.replace(old, undefined);
    }
    this.followDirectives();
  }

  /** Reads a file again if its macros have changed. One whose own new text has been announced waits for that. */
  catchUp(path: string): void {
    const file = this.outdated.delete(path) ? this.files.get(path) : undefined;
    if (file && file.text === this.includes.textOf(path)) this.read(path, file.text, file);
  }

  private followDirectives(): void {
    for (const path of this.includes.takeAffected()) this.outdated.add(path);
    if (this.catchesUpAtOnce) for (const path of this.outdated) this.catchUp(path);
  }

  private read(path: string, text: string, earlier?: Reading): SourceFile {
    const old = this.files.get(path);
    const unit = this.includes.unitOf(path);
    const stillHolds = earlier && earlier.macroDigest === unit.digestOf(earlier.model.words);
    if (stillHolds && earlier === old) return old;
    const model = stillHolds ? earlier.model : this.reader.readFile(text, unit.macros, unit.directives);
    const macroDigest = stillHolds ? earlier.macroDigest : unit.digestOf(model.words);
    const file = new SourceFile(path, text, { model, macroDigest }, this.readFunction, old);
    this.files.replace(path, file);
    this.symbols.replace(old, file);
    return file;
  }

  private readonly readFunction = (outline: FunctionOutline, text: string): FunctionModel => {
    const model = this.models.get(outline) ?? this.reader.readFunction(outline, text);
    this.models.set(outline, model);
    return model;
  };
}
