import type { Api } from '../domain/api-summaries';
import { looksLike } from '../platform/guesses';
import { STANDARD_BASES } from '../platform/standard-api';
import type { Settings } from '../settings/schema';
import { typeWith, type ClassModel, type Field, type FunctionModel, type Type } from '../syntax/model';
import type { Includes } from './includes';
import type { Lineage } from './names';
import type { Neighbours } from './neighbours';
import type { Scope, Scopes } from './scopes';
import type { Sources } from './sources';
import { type Entry, type Symbols, type Table } from './symbols';

/** All that the project declares. */
export interface Declarations {
  readonly files: Sources;
  readonly symbols: Symbols;
  readonly scopes: Scopes;
  readonly includes: Includes;
  readonly neighbours: Neighbours;
  readonly api: Api;
  readonly conventions: Api;
  readonly settings: Settings;
}

const MAX_ALIAS_DEPTH = 8;

/** Finds the declarations that a name means inside one function. */
export class NameLookup {
  protected readonly scope: Scope;

  constructor(
    readonly declarations: Declarations,
    readonly file: string,
    readonly caller: FunctionModel,
  ) {
    this.scope = declarations.scopes.of(file, caller);
  }

  all<T extends Table>(table: T, name: string, owner = ''): ReturnType<typeof this.declarations.symbols.get<T>> {
    return this.declarations.symbols.get(table, name, owner);
  }

  included<T extends Entry<unknown>>(entries: readonly T[], from = this.file): readonly T[] {
    if (entries.length === 0) return entries;
    const visible = this.declarations.includes.visibleFrom(from);
    return entries.filter(({ file }) => visible.has(file));
  }

  nearest<T extends Entry<unknown>>(entries: readonly T[], from = this.file): T[] {
    return this.declarations.neighbours.nearest(entries, from, ({ file }) => file);
  }

  /**
   * Prefers a class that the file includes.
   * Otherwise it takes the nearest, since the include that leads to it may not resolve.
   */
  classNamed(name: string, from = this.file): Entry<ClassModel> | undefined {
    const key = from === this.file ? name : `${name}\n${from}`;
    return this.scope.answer('class', key, () => this.best(this.all('class', name), from));
  }

  isClass(name: string): boolean {
    return this.included(this.all('class', name)).length > 0;
  }

  /** Several classes may share a name. This keeps only the functions of the one that this file sees. */
  ofClass<T extends Entry<unknown>>(className: string, entries: readonly T[]): T[] {
    if (entries.length === 0) return [];
    const home = this.classNamed(className)?.file;
    const usable = entries.filter(({ file }) => this.declarations.neighbours.canUse(file, this.file));
    return this.all('class', className).length < 2
      ? usable
      : usable.filter(({ file }) => this.classNamed(className, file)?.file === home);
  }

  lineage(className: string): Lineage {
    return this.scope.answer('lineage', className, () => this.findLineage(className));
  }

  expandAlias(type: Type, depth = 0): Type {
    const alias = this.aliasFor(type);
    if (
      !alias ||
      depth > MAX_ALIAS_DEPTH ||
      looksLike.userLibraryHeader(alias.file) ||
      alias.value.type.name === type.name
    )
      return type;
    const meant = this.expandAlias(alias.value.type, depth + 1);
    return typeWith(meant, {
      pointers: meant.pointers + type.pointers,
      isReference: meant.isReference || type.isReference,
      isConst: meant.isConst || type.isConst,
      isArray: meant.isArray || type.isArray,
    });
  }

  private findLineage(className: string): Lineage {
    const names = new Set([className]);
    let isComplete = true;
    for (const name of names) {
      const definition = this.classNamed(name);
      const standardBases = STANDARD_BASES.get(name);
      isComplete &&= (definition ?? standardBases) !== undefined && !this.hasNamesake(name);
      for (const base of standardBases ?? []) names.add(base);
      for (const base of definition?.value.bases ?? []) names.add(this.expandAlias(base).name);
    }
    return { names: [...names], isComplete };
  }

  /** Whether the file sees classes of this name in different scopes, which are then hard to tell apart. */
  private hasNamesake(className: string): boolean {
    const all = this.all('class', className);
    return all.length > 1 && new Set(this.included(all).map(({ value }) => value.owner)).size > 1;
  }

  /** Many classes have a `Ptr` or an `iterator`, so an alias counts only where its own scope is meant. */
  private aliasFor({ name, qualifier }: Type): Entry<Field> | undefined {
    const aliases = this.included(this.all('alias', name));
    if (aliases.length === 0) return undefined;
    const scopes = qualifier ? [qualifier] : [...this.caller.scope.toReversed(), ''];
    const [inScope] = scopes.flatMap((scope) => aliases.filter(({ value }) => value.owner === scope));
    const [only] = aliases.length === 1 && qualifier !== 'std' && !this.isClass(name) ? aliases : [];
    return inScope ?? (only && this.mayReach(qualifier, only.value.owner) ? only : undefined);
  }

  /**
   * Whether `qualifier::` can lead to an alias in `owner`. A namespace may go by any name, but a class's aliases are
   * reached only through it or a class derived from it.
   */
  private mayReach(qualifier: string | undefined, owner: string): boolean {
    if (!qualifier || !this.isClass(owner)) return true;
    const [alias] = this.included(this.all('alias', qualifier));
    return [qualifier, alias?.value.type.name].some(
      (name) => name === owner || this.classNamed(name ?? '')?.value.bases.some((base) => base.name === owner),
    );
  }

  private best<T extends Entry<unknown>>(entries: readonly T[], from: string): T | undefined {
    const included = entries.length > 1 ? this.included(entries, from) : [];
    return this.nearest(included.length > 0 ? included : entries, from)[0];
  }
}
