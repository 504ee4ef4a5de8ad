import type { Callee, CallQuery, Lineage, MemberCare, Names } from '../flow/names';
import {
  ownerOf,
  type ClassModel,
  type Expression,
  type Field,
  type FunctionModel,
  type Macro,
  type Type,
} from '../syntax/model';
import type { Api } from './api';
import { resolveCall, signaturesIn } from './callees';
import { habitsOf } from './habits';
import type { Includes } from './includes';
import type { Neighbours } from './neighbours';
import type { Settings } from './settings';
import { STANDARD_BASES, STANDARD_OWNERS } from './standard-api';
import { SELF_OWNING_CLASSES } from './symbian-api';
import { functionKey, type Definition, type Entry, type Symbols, type Table } from './symbols';

/** All that the project declares. */
export interface Declarations {
  readonly symbols: Symbols;
  readonly includes: Includes;
  readonly neighbours: Neighbours;
  readonly api: Api;
  readonly customs: Api;
  readonly settings: Settings;
  usingsOf(file: string): readonly string[];
}

/** Of aliases of aliases, and of members of members. */
const MAX_DEPTH = 8;

/** The project as one function sees it. It notes each name that is looked up, found or not. */
export class View implements Names {
  readonly lookUps = new Set<string>();
  /** Something was asked whose answer can change although none of those names does. */
  isVolatile = false;
  private readonly lineages = new Map<string, Lineage>();
  private readonly classes = new Map<string, Entry<ClassModel> | undefined>();
  private readonly cares = new Map<string, MemberCare>();

  constructor(
    readonly declarations: Declarations,
    readonly file: string,
    readonly caller: FunctionModel,
  ) {}

  all<T extends Table>(table: T, name: string): ReturnType<typeof this.declarations.symbols.get<T>> {
    this.lookUps.add(name);
    return this.declarations.symbols.get(table, name);
  }

  included<T extends Entry<unknown>>(entries: readonly T[], from = this.file): T[] {
    return entries.length === 0
      ? []
      : entries.filter(({ file }) => this.declarations.includes.visibleFrom(from).has(file));
  }

  nearest<T extends Entry<unknown>>(entries: readonly T[], from = this.file): T[] {
    return this.declarations.neighbours.nearest(entries, from, ({ file }) => file);
  }

  /** One that the file includes, or else the nearest: the include that leads to it may not resolve. */
  classNamed(name: string, from = this.file): Entry<ClassModel> | undefined {
    if (from !== this.file) return this.best(this.all('class', name), from);
    if (!this.classes.has(name)) this.classes.set(name, this.best(this.all('class', name), from));
    return this.classes.get(name);
  }

  /** Those of a class's functions that belong to the class of that name which this file sees. */
  ofClass<T extends Entry<unknown>>(className: string, entries: readonly T[]): T[] {
    if (entries.length === 0) return [];
    const home = this.classNamed(className)?.file;
    const usable = entries.filter(({ file }) => this.declarations.neighbours.canUse(file, this.file));
    return this.all('class', className).length < 2
      ? usable
      : usable.filter(({ file }) => this.classNamed(className, file)?.file === home);
  }

  get isNoexcept(): boolean {
    const { role, isNoexcept } = this.caller;
    if (role !== 'destructor' || isNoexcept !== undefined) return isNoexcept === true;
    // One that may throw passes that on to the classes that derive from it.
    return this.lineage(ownerOf(this.caller)).names.every((name) =>
      signaturesIn(this, name, `~${name}`).every((signature) => signature.isNoexcept !== false),
    );
  }

  get countsBadAlloc(): boolean {
    return this.declarations.settings.exceptions.outOfMemory;
  }

  resolveCall(query: CallQuery): Callee {
    return resolveCall(this, query);
  }

  macros(name: string): readonly Macro[] {
    return this.nearest(this.included(this.all('macro', name))).map(({ value }) => value);
  }

  isDefined(name: string): boolean | undefined {
    return this.declarations.settings.defines[name];
  }

  isClass(name: string): boolean {
    return this.included(this.all('class', name)).length > 0;
  }

  lineage(className: string): Lineage {
    const known = this.lineages.get(className);
    if (known) return known;
    const names = new Set([className]);
    let isComplete = true;
    for (const name of names) {
      const definition = this.classNamed(name);
      const standardBases = STANDARD_BASES.get(name);
      isComplete &&= (definition ?? standardBases) !== undefined && !this.hasNamesake(name);
      for (const base of standardBases ?? []) names.add(base);
      for (const base of definition?.value.bases ?? []) names.add(this.expandAlias(base).name);
    }
    const lineage = { names: [...names], isComplete };
    this.lineages.set(className, lineage);
    return lineage;
  }

  expandAlias(type: Type, depth = 0): Type {
    const alias = this.aliasFor(type);
    // The platform's own typedefs, such as `TInt` and `HBufC`, say more than what they stand for.
    if (!alias || depth > MAX_DEPTH || /(^|[\\/])e32\w+\.h$/i.test(alias.file) || alias.value.type.name === type.name)
      return type;
    const meant = this.expandAlias(alias.value.type, depth + 1);
    return {
      ...meant,
      pointers: meant.pointers + type.pointers,
      isReference: meant.isReference || type.isReference,
      isConst: meant.isConst || type.isConst,
      isArray: meant.isArray || type.isArray,
    };
  }

  fieldType(className: string, field: string): Type | undefined {
    const owner = this.ownerOfField(className, field);
    const found = owner?.fields.find(({ name }) => name.name === field);
    return found && this.expandAlias(found.type);
  }

  globalType(name: string): Type | undefined {
    const [global] = this.included(this.all('global', name));
    return global && this.expandAlias(global.value.type);
  }

  variableNamed(name: string): Field | undefined {
    const member = this.ownerOfField(ownerOf(this.caller), name)?.fields.find((field) => field.name.name === name);
    return member ?? this.included(this.all('global', name))[0]?.value;
  }

  constantValue(name: string): Expression | undefined {
    const [macro, another] = this.macros(name);
    if (!macro) return this.variableNamed(name)?.value;
    const [statement] = macro.body ?? [];
    if (another || macro.parameters) return undefined;
    return statement?.kind === 'expression'
      ? statement.expression
      : { kind: 'literal', value: macro.value, start: 0, end: 0 };
  }

  memberCare(className: string, field: string): MemberCare {
    const key = `${className}::${field}`;
    const care = this.cares.get(key) ?? this.findCare(className, field);
    this.cares.set(key, care);
    return care;
  }

  hasDestructor(className: string): boolean {
    return this.lineage(className).names.some((name) =>
      (['prototype', 'definition'] as const).some(
        (table) => this.ofClass<Entry<unknown>>(name, this.all(table, `${name}::~${name}`)).length > 0,
      ),
    );
  }

  needsDestroying({ name, pointers, isReference }: Type, depth = 0): boolean {
    if (pointers > 0 || isReference || depth > MAX_DEPTH) return false;
    const definitions = this.lineage(name).names.flatMap((className) => this.classNamed(className)?.value ?? []);
    if (definitions.length === 0) return STANDARD_OWNERS.test(name);
    const hasWork = ({ value }: Definition): boolean => value.role === 'destructor' && value.body.body.length > 0;
    return definitions.some(
      (type) =>
        this.methodsOf(type.name).some(hasWork) ||
        type.fields.some((field) => this.needsDestroying(this.expandAlias(field.type), depth + 1)),
    );
  }

  ownsItself(className: string): boolean {
    return this.lineage(className).names.some(
      (name) =>
        SELF_OWNING_CLASSES.test(name) ||
        this.methodsOf(name).some(({ value }) => habitsOf(value).destroyed.includes('this')),
    );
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
    const inScope = scopes.flatMap((scope) => aliases.filter(({ value }) => value.owner === scope));
    return inScope[0] ?? (qualifier !== 'std' && aliases.length === 1 && !this.isClass(name) ? aliases[0] : undefined);
  }

  private findCare(className: string, field: string): MemberCare {
    const owner = this.ownerOfField(className, field)?.name ?? className;
    const methods = [...new Set([className, owner])].flatMap((name) => this.methodsOf(name));
    const some = (habit: 'destroyed' | 'closed' | 'shared' | 'passedOn'): boolean =>
      methods.some(({ value }) => habitsOf(value)[habit].includes(field));
    const isPointer = (this.fieldType(className, field)?.pointers ?? 1) > 0;
    if (isPointer && some('shared')) return 'shares';
    if (some('destroyed')) return 'destroys';
    if (some('passedOn')) return 'unknown';
    if (some('closed')) return 'closes';
    return this.methodsOf(owner).some(({ value }) => value.role === 'destructor') ? 'ignores' : 'unknown';
  }

  private methodsOf(className: string): Definition[] {
    return className === '' ? [] : this.ofClass(className, this.all('method', functionKey(className, '*')));
  }

  private ownerOfField(className: string, field: string): ClassModel | undefined {
    return this.lineage(className)
      .names.map((name) => this.classNamed(name)?.value)
      .find((type) => type?.fields.some(({ name }) => name.name === field));
  }

  private best<T extends Entry<unknown>>(entries: readonly T[], from: string): T | undefined {
    const included = entries.length > 1 ? this.included(entries, from) : [];
    return this.nearest(included.length > 0 ? included : entries, from)[0];
  }
}
