import type { SourceReader } from '../syntax/read-source';
import { Api } from './api';
import { Includes } from './includes';
import { Neighbours } from './neighbours';
import { Program } from './program';
import type { Settings } from './settings';
import { SourceFile } from './source-file';
import { ALLOCATING_API, STANDARD_API } from './standard-api';
import { SYMBIAN_API, SYMBIAN_CUSTOMS } from './symbian-api';
import { definitionsIn, Symbols } from './symbols';
import type { Declarations } from './view';

/** A set of sources and what is known of them. It does no I/O: texts are handed to it. */
export class Project implements Declarations {
  readonly symbols = new Symbols();
  readonly neighbours: Neighbours;
  readonly includes: Includes;
  readonly api: Api;
  readonly customs: Api;
  /** False while it lacks sources that may use the functions that it has. */
  isWhole = true;
  private readonly sources = new Map<string, SourceFile>();
  private readonly symbianFiles = new Set<string>();
  private currentProgram?: Program;
  private revision = 0;

  constructor(
    readonly root: string,
    readonly settings: Settings,
    readonly read: SourceReader,
  ) {
    this.neighbours = new Neighbours(root);
    this.includes = new Includes(this.neighbours, (file) => this.sources.get(file)?.model.includes ?? []);
    this.api = new Api([...Object.entries(settings.api), ...Object.entries(SYMBIAN_API)]);
    this.customs = new Api(
      Object.entries({ ...STANDARD_API, ...(settings.exceptions.outOfMemory && ALLOCATING_API), ...SYMBIAN_CUSTOMS }),
    );
  }

  usingsOf(file: string): readonly string[] {
    return this.sources.get(file)?.model.usings ?? [];
  }

  get program(): Program {
    return (this.currentProgram ??= new Program(this, () => this.revision));
  }

  get files(): ReadonlyMap<string, SourceFile> {
    return this.sources;
  }

  get isSymbian(): boolean {
    return this.settings.dialect === 'auto' ? this.symbianFiles.size > 0 : this.settings.dialect === 'symbian';
  }

  setText(path: string, text: string): SourceFile {
    const old = this.sources.get(path);
    if (old?.text === text) return old;
    const file = new SourceFile(path, text, this.read(text, this.settings.defines));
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
    this.reindex(path, old, undefined);
  }

  private reindex(path: string, old: SourceFile | undefined, file: SourceFile | undefined): void {
    this.symbols.update(old, file, ++this.revision);
    if (file?.model.looksSymbian) this.symbianFiles.add(path);
    else this.symbianFiles.delete(path);
    for (const { id } of old ? definitionsIn(old) : [])
      if (!this.symbols.definition(id)) this.currentProgram?.forget(id);
  }
}

/** What decides which declarations a file sees. */
function outlook({ model }: SourceFile): string {
  return JSON.stringify([model.includes, model.usings]);
}
