import type { Api } from '../domain/api-summaries';
import type { Callee, CallQuery, Lineage, MemberCare, Names } from './names';
import { isSentinel } from '../platform/naming';
import {
  ownerOf,
  typeWith,
  type ClassModel,
  type Enumeration,
  type Expression,
  type Field,
  type FunctionModel,
  type Macro,
  type Name,
  type Type,
} from '../syntax/model';
import { keyOfCall, resolveCall, signaturesIn } from './callees';
import type { Definition } from './definition';
import type { Includes } from './includes';
import type { Scope, Scopes } from './scopes';
import type { Sources } from './sources';
import type { Neighbours } from './neighbours';
import type { Settings } from '../settings/schema';
import { STANDARD_BASES, STANDARD_OWNERS } from '../platform/standard-api';
import { SELF_OWNING_CLASSES } from '../platform/symbian-api';
import { methodsKey, type Entry, type Symbols, type Table } from './symbols';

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

/** Of aliases of aliases. */
const MAX_DEPTH = 8;
/** Of a class's members, and of theirs. */
const MAX_MEMBER_TYPES = 200;

/** The project as one function sees it. */
export class View implements Names {
  private readonly scope: Scope;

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

  /** One that the file includes, or else the nearest: the include that leads to it may not resolve. */
  classNamed(name: string, from = this.file): Entry<ClassModel> | undefined {
    const key = from === this.file ? name : `${name}\n${from}`;
    return this.scope.answer('class', key, () => this.best(this.all('class', name), from));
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
    return this.scope.answer('call', keyOfCall(query, this.caller), () => resolveCall(this, query));
  }

  macros(name: string): readonly Macro[] {
    return this.scope.answer('macros', name, () =>
      this.nearest(this.included(this.all('macro', name))).map(({ value }) => value),
    );
  }

  isDefined(name: string): boolean | undefined {
    return this.declarations.settings.defines[name];
  }

  isClass(name: string): boolean {
    return this.included(this.all('class', name)).length > 0;
  }

  isEnumerator({ name, qualifier }: Name): boolean {
    return qualifier ? this.enumerations(qualifier).some(({ values }) => values.includes(name)) : false;
  }

  coversEnumeration(named: ReadonlySet<string>): boolean {
    return [...named].some((key) =>
      this.enumerations(key).some(({ values }) => {
        const ordinary = values.filter((value) => !isSentinel(value));
        return ordinary.length > 1 && ordinary.every((value) => named.has(value));
      }),
    );
  }

  lineage(className: string): Lineage {
    return this.scope.answer('lineage', className, () => this.findLineage(className));
  }

  expandAlias(type: Type, depth = 0): Type {
    const alias = this.aliasFor(type);
    // The platform's own typedefs, such as `TInt` and `HBufC`, say more than what they stand for.
    if (!alias || depth > MAX_DEPTH || /(^|[\\/])e32\w+\.h$/i.test(alias.file) || alias.value.type.name === type.name)
      return type;
    const meant = this.expandAlias(alias.value.type, depth + 1);
    return typeWith(meant, {
      pointers: meant.pointers + type.pointers,
      isReference: meant.isReference || type.isReference,
      isConst: meant.isConst || type.isConst,
      isArray: meant.isArray || type.isArray,
    });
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
    return this.scope.answer('member care', `${className}::${field}`, () => this.findCare(className, field));
  }

  hasDestructor(className: string): boolean {
    return this.lineage(className).names.some((name) =>
      (['prototype', 'definition'] as const).some(
        (table) => this.ofClass<Entry<unknown>>(name, this.all(table, `~${name}`, name)).length > 0,
      ),
    );
  }

  hasVirtualDestructor(className: string): boolean {
    return this.lineage(className).names.some((name) =>
      signaturesIn(this, name, `~${name}`).some(({ isVirtual }) => isVirtual),
    );
  }

  needsDestroying({ name, pointers, isReference }: Type, seen = new Set<string>()): boolean {
    if (pointers > 0 || isReference || seen.has(name) || seen.size >= MAX_MEMBER_TYPES) return false;
    seen.add(name);
    const definitions = this.lineage(name).names.flatMap((className) => this.classNamed(className)?.value ?? []);
    if (definitions.length === 0) return STANDARD_OWNERS.test(name);
    const hasWork = (method: Definition): boolean =>
      method.value.role === 'destructor' && method.habits.isDestructorWithWork;
    return definitions.some(
      (type) =>
        this.methodsOf(type.name).some(hasWork) ||
        type.fields.some((field) => this.needsDestroying(this.expandAlias(field.type), seen)),
    );
  }

  isScopeGuard(className: string): boolean {
    return this.scope.answer(
      'scope guard',
      className,
      () => this.popsInDestructor(className) && !this.hasHabit(className, 'constructor', 'pushes'),
    );
  }

  popsInDestructor(className: string): boolean {
    return this.hasHabit(className, 'destructor', 'pops') && !this.hasHabit(className, 'destructor', 'pushes');
  }

  ownsItself(className: string): boolean {
    return this.scope.answer('owns itself', className, () =>
      this.lineage(className).names.some(
        (name) =>
          SELF_OWNING_CLASSES.test(name) ||
          this.methodsOf(name).some((method) => method.mentions('this') && method.habits.destroyed.includes('this')),
      ),
    );
  }

  isCounted(className: string): boolean {
    const releases = (method: Definition): boolean =>
      method.mentions('this') && method.habits.destroyed.includes('this') && method.habits.countsDown;
    return (
      this.ownsItself(className) &&
      this.lineage(className).names.some((name) => name === 'CObject' || this.methodsOf(name).some(releases))
    );
  }

  classModel(className: string): ClassModel | undefined {
    return this.classNamed(className)?.value;
  }

  private enumerations(key: string): Enumeration[] {
    return this.included(this.all('enumeration', key)).map(({ value }) => value);
  }

  private hasHabit(className: string, role: FunctionModel['role'], habit: 'pushes' | 'pops'): boolean {
    return this.lineage(className).names.some((name) =>
      this.methodsOf(name).some(
        (method) => method.value.role === role && method.mentions('Cleanup') && method.habits[habit],
      ),
    );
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

  /** A namespace may be opened under any name, but a class's names are only its own and its heirs'. */
  private mayReach(qualifier: string | undefined, owner: string): boolean {
    if (!qualifier || !this.isClass(owner)) return true;
    const [alias] = this.included(this.all('alias', qualifier));
    return [qualifier, alias?.value.type.name].some(
      (name) => name === owner || this.classNamed(name ?? '')?.value.bases.some((base) => base.name === owner),
    );
  }

  private findCare(className: string, field: string): MemberCare {
    const owner = this.ownerOfField(className, field)?.name ?? className;
    const methods = [...new Set([className, owner])].flatMap((name) => this.methodsOf(name));
    // Only a body that names the member needs reading.
    const users = methods.filter((method) => method.mentions(field));
    const some = (habit: 'destroyed' | 'closed' | 'shared' | 'passedOn'): boolean =>
      users.some(({ habits }) => habits[habit].includes(field));
    const isPointer = (this.fieldType(className, field)?.pointers ?? 1) > 0;
    if (isPointer && some('shared')) return 'shares';
    if (some('destroyed')) return 'destroys';
    const type = this.fieldType(className, field);
    const endings = users.flatMap(({ habits }) => habits.lastCalls).filter((call) => call.startsWith(`${field} `));
    const [element] = type?.templateArguments ?? [];
    if (type && endings.some((call) => this.endsItsObject((element ?? type).name, call.slice(field.length + 1))))
      return element ? 'destroys' : 'closes';
    if (some('passedOn')) return 'unknown';
    if (some('closed')) return 'closes';
    const lacksDestructor = this.ownerOfField(className, field) !== undefined && !this.hasDestructor(owner);
    return lacksDestructor || this.methodsOf(owner).some(({ value }) => value.role === 'destructor')
      ? 'ignores'
      : 'unknown';
  }

  private endsItsObject(owner: string, name: string): boolean {
    const { definitions, overrides } = this.resolveCall({ name, owner, hasReceiver: true, isQualified: false });
    return [...definitions, ...overrides].some((id) =>
      this.declarations.symbols.definition(id)?.habits.destroyed.includes('this'),
    );
  }

  private methodsOf(className: string): Definition[] {
    return className === '' ? [] : this.ofClass(className, this.all('method', methodsKey(className)));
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
