import type { Api } from '../domain/api-summaries';
import { looksLike } from '../platform/guesses';
import type { Settings } from '../settings/schema';
import {
  plainType,
  qualifiedType,
  spellingOf,
  typeWith,
  type ClassModel,
  type Enumeration,
  type Field,
  type FunctionModel,
  type Signature,
  type Type,
} from '../syntax/model';
import { Classes } from './classes';
import { Constants } from './constants';
import type { Includes } from './includes';
import type { Lineage } from './names';
import type { Neighbours } from './neighbours';
import { encloses, isSameScope, type Origin } from './qualifiers';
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
  readonly isSymbian: boolean;
}

const MAX_ALIAS_DEPTH = 8;
/** A template argument counts as this many aliases, since each type can have many. */
const DEPTH_OF_ARGUMENT = 3;

/** Finds the declarations that a name means inside one function. */
export class NameLookup {
  readonly scope: Scope;
  readonly origin: Origin;
  readonly classes: Classes = new Classes(this);
  readonly constants: Constants = new Constants(this);
  /** An instance of a template also sees what the files of its arguments see. */
  private readonly viewpoints: readonly string[];

  constructor(
    readonly declarations: Declarations,
    readonly file: string,
    readonly caller: FunctionModel,
  ) {
    const { scope, templateParameters, instance } = caller;
    this.scope = declarations.scopes.of(file, caller);
    this.origin = { file, scope, templateParameters, bindings: instance?.bindings, aliases: caller.body.aliases };
    this.viewpoints = [file, ...(instance?.homes ?? [])];
  }

  all<T extends Table>(table: T, name: string, owner = ''): ReturnType<typeof this.declarations.symbols.get<T>> {
    return this.declarations.symbols.get(table, name, owner);
  }

  included<T extends Entry<unknown>>(entries: readonly T[], from = this.file): readonly T[] {
    if (entries.length === 0) return entries;
    const sets = (from === this.file ? this.viewpoints : [from]).map((file) =>
      this.declarations.includes.visibleFrom(file),
    );
    return entries.filter(({ file }) => sets.some((visible) => visible.has(file)));
  }

  canUse({ file }: Entry<unknown>): boolean {
    return this.viewpoints.some((from) => this.declarations.neighbours.canUse(file, from));
  }

  nearest<T extends Entry<unknown>>(entries: readonly T[], from = this.file): T[] {
    const viewpoint = from === this.file ? (this.viewpoints.at(-1) ?? from) : from;
    return this.declarations.neighbours.nearest(entries, viewpoint, ({ file }) => file);
  }

  usingsAt({ file }: Origin): readonly string[] {
    return this.declarations.includes.usingsOf(file);
  }

  /** The origin of a declaration. One in the caller's own class template shares its arguments. */
  originOf({ file, value: { scope } }: Entry<{ readonly scope: readonly string[] }>): Origin {
    const isOwn = this.caller.classHead !== undefined && scope.length > 0 && encloses(scope, this.caller.scope);
    return isOwn ? { ...this.origin, file, scope, aliases: undefined } : { file, scope };
  }

  enumerationsNamed(name: string): Entry<Enumeration>[] {
    return this.included(this.all('enumeration', name)).filter(({ value }) => value.name === name);
  }

  classNamed(name: string, from = this.file): Entry<ClassModel> | undefined {
    return this.classes.find(
      plainType(name),
      from === this.file ? this.origin : { file: from, scope: this.origin.scope },
    ).entry;
  }

  /** Whether it is a class that the file includes. */
  isClass(type: string | Type): boolean {
    if (typeof type === 'string') return this.included(this.all('class', type)).length > 0;
    return this.isClass(type.name) && this.classes.find(type).entry !== undefined;
  }

  /** Several classes may share a name. This keeps only the functions of the one that this function sees. */
  ofClass<T extends Entry<Signature>>(className: string, entries: readonly T[]): T[] {
    return entries.length === 0 ? [] : this.classes.members(this.classes.find(plainType(className)), entries);
  }

  lineage(type: string | Type): Lineage {
    return this.classes.lineage(typeof type === 'string' ? plainType(type) : type);
  }

  /**
   * The type that is meant where `type` is written, with aliases and template parameters replaced. If its class has a
   * namesake, the result is qualified in full, so that it means the same everywhere.
   */
  expandAlias(type: Type, origin = this.origin, depth = 0): Type {
    if (depth > MAX_ALIAS_DEPTH) return type;
    if (type.path === undefined && origin.templateParameters?.includes(type.name)) {
      const bound = meaningIn(origin.bindings, type);
      return bound ? decorated(bound, type) : type;
    }
    const local = type.path === undefined ? meaningIn(origin.aliases, type) : undefined;
    if (local) return decorated(this.expandAlias(local, origin, depth + 1), type);
    const written = this.withPartsExpanded(type, origin, depth);
    const alias = this.aliasFor(written, origin);
    if (!alias || looksLike.userLibraryHeader(alias.file)) return this.classes.disambiguated(written, origin);
    const { type: target } = alias.value;
    if (target.name !== type.name)
      return decorated(this.expandAlias(target, this.originOfAlias(alias, written), depth + 1), type);
    // An alias such as `using Error = db::Error` would otherwise be taken for its own target.
    return this.classes.disambiguated(typeWith(written, { qualifier: target.qualifier, path: target.path }), origin);
  }

  /** What a template argument stands for: a type, or a number for a value that is known. */
  argument(written: Type, origin = this.origin): Type {
    const type = this.expandAlias(written, origin);
    const [only] = type.templateArguments;
    if (only && /^(decay|remove_(const|cv|cvref|reference))_t$/.test(type.name))
      return typeWith(only, { isReference: false });
    const number = this.constants.numberSpelled(type, origin);
    return number === undefined ? type : plainType(String(number));
  }

  /** The names in full that a name which the project does not declare may stand for, the likeliest first. */
  spellingsOf(name: string, origin = this.origin): string[] {
    return this.fullNamesOf(this.expandAlias(qualifiedType(name), origin), origin);
  }

  /** Like `spellingsOf`, for a type whose aliases have been expanded. */
  fullNamesOf(type: Type, origin: Origin): string[] {
    const spelling = spellingOf(type);
    if (spelling.startsWith('::')) return [spelling.slice(2)];
    const enclosing = origin.scope.map((_, index) => origin.scope.slice(0, index + 1).join('::')).reverse();
    return [spelling, ...[...enclosing, ...this.usingsAt(origin)].map((prefix) => `${prefix}::${spelling}`)];
  }

  /** An alias template's parameters are bound to the arguments that it is written with. */
  private originOfAlias(alias: Entry<Field>, { templateArguments }: Type): Origin {
    const origin = this.originOf(alias);
    const own = alias.value.templateParameters;
    if (!own) return origin;
    return {
      ...origin,
      templateParameters: [...(origin.templateParameters ?? []), ...own],
      bindings: {
        ...origin.bindings,
        ...Object.fromEntries(own.map((name, index) => [name, templateArguments[index]])),
      },
    };
  }

  private withPartsExpanded(type: Type, origin: Origin, depth: number): Type {
    const { path, templateArguments } = type;
    const outer = path && path !== 'std' ? this.expandAlias(qualifiedType(path), origin, depth + 1) : undefined;
    if (!outer && templateArguments.length === 0) return type;
    return typeWith(type, {
      qualifier: outer?.name,
      path: outer && spellingOf(outer),
      templateArguments: templateArguments.map((each) => this.expandAlias(each, origin, depth + DEPTH_OF_ARGUMENT)),
    });
  }

  /** Many classes have a `Ptr` or an `iterator`, so an alias counts only where its own scope is meant. */
  private aliasFor({ name, qualifier, path }: Type, origin: Origin): Entry<Field> | undefined {
    if (this.all('alias', name).length === 0 || (qualifier && origin.templateParameters?.includes(qualifier)))
      return undefined;
    const owner =
      qualifier && path && this.all('class', qualifier).length > 1
        ? this.classes.find(qualifiedType(path), origin).entry?.value
        : undefined;
    const isOfNamesake = ({ value }: Entry<Field>): boolean =>
      value.owner === owner?.name && !isSameScope(value.scope, [...owner.scope, owner.name]);
    const visible = this.aliasesSeenFrom(origin.file, name);
    const aliases = owner ? visible.filter((alias) => !isOfNamesake(alias)) : visible;
    const classes = this.included(this.all('class', name));
    for (const scope of qualifier ? [qualifier] : [...origin.scope.toReversed(), '']) {
      const alias = aliases.find(({ value }) => value.owner === scope);
      if (alias || classes.some(({ value }) => value.owner === scope)) return alias;
    }
    const [only] = aliases.length === 1 && qualifier !== 'std' && classes.length === 0 ? aliases : [];
    return only && (!qualifier || this.mayReach(qualifier, only.value.owner)) ? only : undefined;
  }

  /** A library of templates has hundreds of aliases with a name such as `type`, so the answer is kept. */
  private aliasesSeenFrom(file: string, name: string): readonly Entry<Field>[] {
    return this.scope.answer('aliases', `${name} ${file}`, () => {
      const all = this.all('alias', name);
      return [...new Set([...this.included(all), ...this.included(all, file)])];
    });
  }

  /**
   * Whether `qualifier::` can lead to an alias in `owner`. A namespace may go by any name, but a class's aliases are
   * reached only through it or a class derived from it.
   */
  private mayReach(qualifier: string, owner: string): boolean {
    return owner !== '' && (!this.isClass(owner) || this.classes.mayDerive(qualifier, owner));
  }
}

function meaningIn(table: Origin['bindings'], { name }: Type): Type | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

/** `meant`, with the `*`, `&`, `[]` and `const` that were written around its alias. */
function decorated(meant: Type, written: Type): Type {
  return typeWith(meant, {
    pointers: meant.pointers + written.pointers,
    isReference: meant.isReference || written.isReference,
    isConst: meant.isConst || (written.isConst && meant.pointers === 0),
    isArray: meant.isArray || written.isArray,
  });
}
