// What the flow analysis asks of the project.
import type { Summary } from '../domain/summary';
import type { ClassModel, Expression, Field, FunctionModel, Name, Parameter, Type } from '../syntax/model';
import type { Class } from './classes';
import type { SpecialMembers } from './special-members';

/** Names a definition, and stays the same while its body is edited. An instance of a template has its own. */
export type FunctionId = string;

export interface CallQuery {
  readonly name: string;
  /**
   * The class or namespace in which to look, if the call names one or has a receiver.
   * An empty name is the global namespace.
   */
  readonly owner?: string;
  /** The namespace that the owner is written with. */
  readonly ownerQualifier?: string;
  /** All the qualifiers of the owner, as in a `Type`. */
  readonly ownerPath?: string;
  readonly ownerArguments?: readonly Type[];
  /** The template arguments that are written after the name. */
  readonly templateArguments?: readonly Type[];
  /** The very class of the receiver's object, if that is known, so that a virtual call has one target. */
  readonly dynamicType?: Type;
  /** The call has a receiver. If there is no `owner`, the receiver's type is unknown. */
  readonly hasReceiver: boolean;
  readonly isQualified: boolean;
  /** Absent where the function is only named, as in `&Run`, or is given a parameter pack. */
  readonly argumentTypes?: readonly (Type | undefined)[];
}

export interface Callee {
  readonly name: string;
  /** The class that it is called on, then its bases, as far as they are known. */
  readonly lineage: readonly string[];
  /** It is called on the caller's own object. */
  readonly isOwnMethod: boolean;
  /** The overloads that fit equally well. */
  readonly definitions: readonly FunctionId[];
  /** Where a virtual call may go instead. */
  readonly overrides: readonly FunctionId[];
  readonly parameters?: readonly Parameter[];
  /** If several overloads fit, the default value that they all give each parameter. */
  readonly agreedDefaults?: readonly (number | undefined)[];
  readonly returns?: Type;
  /** It is declared `noexcept`. Undefined if it is not declared, or that has a condition. */
  readonly isNoexcept?: boolean;
  /** It is declared never to return. */
  readonly isNoReturn?: boolean;
  /** It is a method that is declared not to change its object. */
  readonly isConst?: boolean;
  /** It is a static method, so a pointer that it is called through is not read. */
  readonly isStaticMethod?: boolean;
  /** The types in `parameters` may name template parameters. */
  readonly isTemplate?: boolean;
  /** It throws only if its first argument is a malformed text. */
  readonly parses?: boolean;
  /** It tells whether its first argument is a well-formed text. */
  readonly validates?: boolean;
  /** It throws only if it may not ask about its first argument. */
  readonly asks?: boolean;
  /** It asks about the shape of a document, or throws if that is not as its caller assumes. */
  readonly shape?: 'tested' | 'assumed';
  /** What the table of platform and project APIs says about it. That outranks its body. */
  readonly stated?: Partial<Summary>;
  /** What functions of its name do by convention, or in the standard library. Its body outranks that. */
  readonly conventional?: Partial<Summary>;
}

export interface Lineage {
  /** The class itself, then its bases. */
  readonly names: readonly string[];
  readonly classes: readonly Class[];
  /** Every one of them is defined in the project. */
  readonly isComplete: boolean;
}

/** What a coroutine's promise does with an exception that escapes from its body. */
export type PromiseBehaviour =
  | 'keeps'
  | 'terminates'
  | 'rethrows'
  /** The coroutine starts suspended, so the exception goes to whoever resumes it. */
  | 'rethrows-when-resumed';

/** What a class does with one of its members in the end. */
export type MemberCare =
  /** Deletes or closes it, or destroys what it collects. */
  | 'destroys'
  /** Deletes or closes it, but not what it collects. */
  | 'closes'
  /** Hands out its address, so that others can clear it. */
  | 'shares'
  /** Has no destructor, or one that leaves it alone. */
  | 'ignores'
  | 'unknown';

/** The project's declarations as one function sees them. */
export interface Names {
  readonly caller: FunctionModel;
  /** Whether the caller promises to throw nothing, as a destructor does unless it says otherwise. */
  readonly isNoexcept: boolean;
  /** Whether the `std::bad_alloc` that `new` can throw counts, which is a setting. */
  readonly countsBadAlloc: boolean;
  resolveCall(query: CallQuery): Callee;
  isMacro(name: string): boolean;
  isDefined(name: string): boolean | undefined;
  isClass(type: string | Type): boolean;
  isEnumerator(name: Name): boolean;
  /** The value of an enumerator or an integer constant that is declared outside the caller. */
  numberOf(name: Name): number | undefined;
  /** The value of a constant expression. `local` gives that of a local variable, and null if the name is none's. */
  fold(expression: Expression, local?: (name: Name) => number | undefined | null): number | undefined;
  /** The type of an enumerator, or of a variable that is named through its class or namespace. */
  typeOfName(name: Name): Type | undefined;
  /** Whether it is a class of a library that the analysis knows. */
  isLibraryClass(type: Type): boolean;
  /** A type as one string that means the same in every function. It is how thrown types are known. */
  identityOf(type: Type): string;
  typeOfIdentity(identity: string): Type;
  /** Whether a handler takes an exception whose type has this identity. Undefined if that cannot be told. */
  catches(caught: Type, thrown: string): boolean | undefined;
  /** Whether some handler in the project names the class. */
  isNamedByHandler(className: string): boolean;
  /** An identity as the user would write it, with only the qualifiers that it needs. */
  displayName(identity: string): string;
  /** The caller's own class. */
  readonly ownClass: Type;
  readonly specialMembers: SpecialMembers;
  promiseBehaviourOf(returns: Type): PromiseBehaviour;
  /** The values of an enumeration, in the order of their declaration, if all are known. */
  enumeratorsOf(type: Type): readonly number[] | undefined;
  /** Whether these are all the values of some enumeration, its sentinels aside. */
  coversEnumeration(values: ReadonlySet<string>): boolean;
  lineage(type: string | Type): Lineage;
  expandAlias(type: Type): Type;
  /** What a named constant stands for. */
  constantValue(name: string): Expression | undefined;
  fieldType(owner: string | Type, field: string): Type | undefined;
  globalType(name: string): Type | undefined;
  /** A member of the caller's class, or else a global. */
  variableNamed(name: string): Field | undefined;
  memberCare(className: string, field: string): MemberCare;
  /** Whether a member of the caller's class is an eventfd, a timer or a pipe that the class has made itself. */
  isWakeUpDescriptor(member: string): boolean;
  /** Whether a name is written with `std::`, or the file has opened that namespace and the project has no such name. */
  isStandard(name: Name): boolean;
  /** Whether a constructor asks the member, which is a stream, to throw when it fails. */
  isThrowingStream(member: string): boolean;
  hasDestructor(className: string): boolean;
  hasVirtualDestructor(className: string): boolean;
  /** Whether a variable of this type has a destructor that does something, so that skipping it loses something. */
  needsDestroying(type: Type): boolean;
  /** Its destructor pops an item from the cleanup stack that its constructor did not push. */
  isScopeGuard(className: string): boolean;
  popsInDestructor(className: string): boolean;
  /** Its objects end their own lives, as modeless dialogs and counted objects do. */
  ownsItself(className: string): boolean;
  /** Its objects count their references, and end with the last. */
  isCounted(className: string): boolean;
  classModel(className: string): ClassModel | undefined;
}
