import { fold } from '../domain/arithmetic';
import { looksLike } from '../platform/guesses';
import { libraryBases } from '../platform/libraries/classes';
import { isEndedByDestructor } from '../platform/known-types';
import { STANDARD_OWNERS } from '../platform/standard-api';
import {
  ownerOf,
  spellingOf,
  type ClassModel,
  type Enumeration,
  type Expression,
  type Field,
  type FunctionModel,
  type Name,
  type Signature,
  type Type,
} from '../syntax/model';
import { callNamed, keyOfCall, resolveCall, signaturesIn } from './callees';
import type { Definition } from './definition';
import { catches, identityOf, typeOfIdentity } from './exception-types';
import { NameLookup } from './name-lookup';
import type { Callee, CallQuery, MemberCare, Names, PromiseBehaviour } from './names';
import { promisesNoThrow } from './noexcept-operator';
import { promiseBehaviourOf } from './promises';
import { SpecialMembers } from './special-members';
import { methodsKey, type Entry } from './symbols';
import { spell } from './type-spelling';

/** Bounds the search for a destructor through a class's members, and through theirs. */
const MAX_MEMBER_TYPES = 200;

/** The project as one function sees it. */
export class View extends NameLookup implements Names {
  readonly specialMembers: SpecialMembers = new SpecialMembers(this);

  get ownClass(): Type {
    return this.classes.own;
  }

  get isNoexcept(): boolean {
    const { role, isNoexcept, noexceptIf } = this.caller;
    if (noexceptIf) return Boolean(this.fold(noexceptIf));
    return isNoexcept ?? (role === 'destructor' && !this.specialMembers.mayThrowWhenDestroyed(this.ownClass));
  }

  get countsBadAlloc(): boolean {
    return this.declarations.settings.exceptions.outOfMemory;
  }

  resolveCall(query: CallQuery): Callee {
    return this.scope.answer('call', keyOfCall(query, this.caller), () => resolveCall(this, query));
  }

  isStandard(name: Name): boolean {
    if (name.qualifier !== undefined) return name.qualifier === 'std';
    if (!this.usingsAt(this.origin).includes('std') || this.isClass(name.name)) return false;
    const { definitions, parameters, returns } = this.resolveCall(callNamed(name));
    return definitions.length === 0 && !parameters && !returns;
  }

  isMacro(name: string): boolean {
    return this.included(this.all('macro', name)).length > 0;
  }

  isDefined(name: string): boolean | undefined {
    return this.declarations.includes.isGiven(name, this.file);
  }

  isEnumerator({ name, qualifier }: Name): boolean {
    return qualifier
      ? this.enumerations(qualifier).some(({ enumerators }) => enumerators.some((each) => each.name === name))
      : false;
  }

  numberOf(name: Name): number | undefined {
    return this.constants.numberOf(name, this.origin);
  }

  fold(expression: Expression, local?: (name: Name) => number | undefined | null): number | undefined {
    return fold(expression, (part) => {
      const isSafe = part.kind === 'literal' && part.unevaluated ? promisesNoThrow(this, part.unevaluated) : undefined;
      if (isSafe !== undefined) return Number(isSafe);
      if (part.kind !== 'name') return undefined;
      const own = local ? local(part) : null;
      return own === null ? this.numberOf(part) : own;
    });
  }

  typeOfName(name: Name): Type | undefined {
    return this.scope.answer('type of name', spellingOf(name), () => this.constants.typeOf(name));
  }

  isLibraryClass(type: Type): boolean {
    return libraryBases(this.classes.find(type).identity) !== undefined;
  }

  identityOf(type: Type): string {
    return identityOf(this, type);
  }

  typeOfIdentity(identity: string): Type {
    return this.scope.answer('identity', identity, () => typeOfIdentity(this, identity));
  }

  catches(caught: Type, thrown: string): boolean | undefined {
    return this.scope.answer('catches', `${spell(caught)} ${thrown}`, () => catches(this, caught, thrown));
  }

  displayName(identity: string): string {
    return spell(this.typeOfIdentity(identity), (type) => {
      const found = this.classes.find(type);
      const namesakes = this.all('class', type.name).filter(({ value }) => value.owner !== found.entry?.value.owner);
      return found.entry && namesakes.length === 0 ? type.name : found.identity;
    });
  }

  promiseBehaviourOf(returns: Type): PromiseBehaviour {
    return this.scope.answer('promise', spell(returns), () => promiseBehaviourOf(this, returns));
  }

  enumeratorsOf(written: Type): readonly number[] | undefined {
    const type = this.expandAlias(written);
    if (type.pointers > 0 || type.isArray) return undefined;
    return this.scope.answer('enumerators', `${type.qualifier ?? '?'} ${type.name}`, () =>
      this.constants.enumeratorsOf(type),
    );
  }

  coversEnumeration(named: ReadonlySet<string>): boolean {
    return [...named].some((key) =>
      this.enumerations(key).some(({ enumerators }) => {
        const ordinary = enumerators.map(({ name }) => name).filter((value) => !looksLike.sentinel(value));
        return ordinary.length > 1 && ordinary.every((value) => named.has(value));
      }),
    );
  }

  fieldType(type: string | Type, field: string): Type | undefined {
    for (const owner of this.lineage(type).classes) {
      const found = owner.entry?.value.fields.find(({ name }) => name.name === field);
      if (found) return this.expandAlias(found.type, this.classes.originInside(owner));
    }
    return undefined;
  }

  globalType(name: string): Type | undefined {
    const [global] = this.included(this.all('global', name));
    return global && this.expandAlias(global.value.type, this.originOf(global));
  }

  variableNamed(name: string): Field | undefined {
    const member = this.ownerOfField(ownerOf(this.caller), name)?.fields.find((field) => field.name.name === name);
    return member ?? this.included(this.all('global', name))[0]?.value;
  }

  constantValue(name: string): Expression | undefined {
    return this.variableNamed(name)?.value;
  }

  memberCare(className: string, field: string): MemberCare {
    return this.scope.answer('member care', `${className}::${field}`, () => this.findCare(className, field));
  }

  isNamedByHandler(className: string): boolean {
    const handler = new RegExp(String.raw`\bcatch\s*\([^)]*\b${className}\b`);
    return this.declarations.files.mentioning(className).some(({ text }) => handler.test(text));
  }

  isWakeUpDescriptor(member: string): boolean {
    return this.lineage(ownerOf(this.caller)).names.some((name) =>
      this.methodsOf(name).some((method) => method.mentions(member) && method.facts.wakeUps.includes(member)),
    );
  }

  isThrowingStream(member: string): boolean {
    return this.methodsOf(ownerOf(this.caller)).some(
      (method) =>
        method.value.role === 'constructor' &&
        method.mentions('exceptions') &&
        method.facts.throwingStreams.includes(member),
    );
  }

  hasDestructor(className: string): boolean {
    return this.lineage(className).names.some(
      (name) =>
        isEndedByDestructor(name) ||
        (['prototype', 'definition'] as const).some(
          (table) => this.ofClass<Entry<Signature>>(name, this.all(table, `~${name}`, name)).length > 0,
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
      method.value.role === 'destructor' && method.facts.isDestructorWithWork;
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
      () => this.popsInDestructor(className) && !this.hasFunctionThat(className, 'constructor', 'pushes'),
    );
  }

  popsInDestructor(className: string): boolean {
    return (
      this.hasFunctionThat(className, 'destructor', 'pops') && !this.hasFunctionThat(className, 'destructor', 'pushes')
    );
  }

  ownsItself(className: string): boolean {
    return this.scope.answer('owns itself', className, () =>
      this.lineage(className).names.some(
        (name) =>
          looksLike.selfOwningClass(name) ||
          this.methodsOf(name).some((method) => method.mentions('this') && method.facts.destroyed.includes('this')),
      ),
    );
  }

  isCounted(className: string): boolean {
    const releases = (method: Definition): boolean =>
      method.mentions('this') && method.facts.destroyed.includes('this') && method.facts.countsDown;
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

  private hasFunctionThat(className: string, role: FunctionModel['role'], fact: 'pushes' | 'pops'): boolean {
    return this.lineage(className).names.some((name) =>
      this.methodsOf(name).some(
        (method) => method.value.role === role && method.mentions('Cleanup') && method.facts[fact],
      ),
    );
  }

  private findCare(className: string, field: string): MemberCare {
    const owner = this.ownerOfField(className, field)?.name ?? className;
    const methods = [...new Set([className, owner])].flatMap((name) => this.methodsOf(name));
    // Only a body that names the member needs reading.
    const users = methods.filter((method) => method.mentions(field));
    const some = (fact: 'destroyed' | 'closed' | 'shared' | 'passedOn'): boolean =>
      users.some(({ facts }) => facts[fact].includes(field));
    const isPointer = (this.fieldType(className, field)?.pointers ?? 1) > 0;
    if (isPointer && some('shared')) return 'shares';
    if (some('destroyed')) return 'destroys';
    const type = this.fieldType(className, field);
    const endings = users.flatMap(({ facts }) => facts.lastCalls).filter((call) => call.startsWith(`${field} `));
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
      this.declarations.symbols.definition(id)?.facts.destroyed.includes('this'),
    );
  }

  private methodsOf(className: string): Definition[] {
    return className === '' ? [] : this.ofClass(className, this.all('method', methodsKey(className)));
  }

  private ownerOfField(className: string, field: string): ClassModel | undefined {
    return this.lineage(className)
      .classes.map(({ entry }) => entry?.value)
      .find((type) => type?.fields.some(({ name }) => name.name === field));
  }
}
