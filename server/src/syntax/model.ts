// What a source file says, as plain data. Of other files, only their macros bear on it.

/** UTF-16 offsets into the source text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One side of an `#if`. `#ifdef A` and `#if defined(A)` both have the test `A`. */
export interface BuildCondition {
  readonly test: string;
  readonly holds: boolean;
}

export interface Type {
  /** The name without its qualifiers and template arguments: `RArray` for `::RArray<TInt>`. */
  readonly name: string;
  /** The class or namespace just before the name. */
  readonly qualifier?: string;
  /**
   * All that stands before the name, as in `boost::filesystem`. It is empty, or starts with `::`, if it begins in the
   * global namespace.
   */
  readonly path?: string;
  /** An argument that is a value has its spelling for a name. */
  readonly templateArguments: readonly Type[];
  readonly pointers: number;
  readonly isReference: boolean;
  readonly isConst: boolean;
  readonly isArray: boolean;
}

export interface Name extends Span {
  readonly kind: 'name';
  readonly name: string;
  /** The class or namespace just before the name; empty for a leading `::`. */
  readonly qualifier?: string;
  /** All that stands before the name, as in a `Type`. */
  readonly path?: string;
  readonly templateArguments?: readonly Type[];
  /** The template arguments of its qualifier. */
  readonly qualifierArguments?: readonly Type[];
}

export interface Call extends Span {
  readonly kind: 'call';
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

export interface New extends Span {
  readonly kind: 'new';
  readonly type: Type;
  readonly placement: readonly Expression[];
  readonly args: readonly Expression[];
  /** The offset just after the keyword `new`. */
  readonly keywordEnd: number;
}

export interface Lambda extends Span {
  readonly kind: 'lambda';
  /** The span of its capture list, `[…]`. */
  readonly captureSpan: Span;
  readonly capturesByReference: boolean;
  /** The captures that are written as `name = value`. */
  readonly initCaptures: readonly { readonly name: Name; readonly value: Expression }[];
  /** Every name in it, since it may capture any. */
  readonly mentions: readonly Name[];
  readonly parameters: readonly Parameter[];
  readonly returns?: Type;
  readonly isNoexcept?: boolean;
  readonly body: Block;
}

export type Expression =
  | Name
  | Call
  | New
  | Lambda
  | (Span &
      (
        | /** `type` is as C++ spells it, with a star for a string. */
          {
            readonly kind: 'literal';
            readonly value?: number;
            /** The value of a floating literal. */
            readonly real?: number;
            readonly text?: string;
            readonly type?: string;
            /** For `noexcept(…)`, the operand, which is not run. */
            readonly unevaluated?: Expression;
          }
        | { readonly kind: 'this' }
        | { readonly kind: 'member'; readonly object: Expression; readonly member: Name; readonly isArrow: boolean }
        | { readonly kind: 'index'; readonly object: Expression; readonly index: Expression }
        | { readonly kind: 'delete'; readonly operand: Expression; readonly isArray: boolean }
        /** `each` stands for an element of the range that a `for` goes through, and `...` expands a pack. */
        | {
            readonly kind: 'unary';
            readonly operator: string;
            readonly operand: Expression;
            readonly isPostfix?: boolean;
          }
        | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
        | {
            readonly kind: 'assign';
            readonly operator: string;
            readonly target: Expression;
            readonly value: Expression;
          }
        | { readonly kind: 'choice'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
        | { readonly kind: 'cast'; readonly type: Type; readonly operand: Expression; readonly mayFail?: boolean }
        | { readonly kind: 'sizeof'; readonly name: string }
        | { readonly kind: 'throw'; readonly operand?: Expression }
        /** The argument of a macro such as TRAP. */
        | { readonly kind: 'statements'; readonly body: Block }
        /** An expression that may keep the values of its parts, such as a braced list. */
        | { readonly kind: 'aggregate'; readonly parts: readonly Expression[] }
      ));

export interface Variable {
  readonly name: Name;
  readonly type: Type;
  /** The initializer's arguments: one for `= value`, and two for `(a, b)`. */
  readonly args: readonly Expression[];
  /** For a structured binding, the names of its parts. */
  readonly bindings?: readonly Name[];
  /** They stand in braces. */
  readonly isBraced: boolean;
  /** It is written as `= value`. */
  readonly isAssigned?: boolean;
  /** For an array, the length in each dimension. */
  readonly lengths: readonly Expression[];
  readonly isStatic: boolean;
  /** GNU's attribute `cleanup` frees what it holds, however its scope ends. */
  readonly hasCleanup?: boolean;
}

export interface Block extends Span {
  readonly kind: 'block';
  /** It is the whole body of a coroutine. */
  readonly isCoroutine?: boolean;
  /** It holds one statement, which OpenMP runs on other threads. */
  readonly isParallel?: boolean;
  /** For the body of a function, the aliases that are declared anywhere in it. */
  readonly aliases?: Readonly<Partial<Record<string, Type>>>;
  readonly body: readonly Statement[];
}

export interface Loop extends Span {
  readonly kind: 'loop';
  readonly setup?: Statement;
  readonly test?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
  readonly testsFirst: boolean;
  /** For a range `for`, the variable that takes each element. */
  readonly element?: Name;
}

export interface Handler extends Span {
  /** From `catch` to the closing parenthesis. */
  readonly head: Span;
  /** Absent for `catch (...)`. */
  readonly type?: Type;
  readonly name?: Name;
  readonly body: Block;
}

export type Statement =
  | Block
  | Loop
  | (Span &
      (
        | { readonly kind: 'expression'; readonly expression: Expression }
        | { readonly kind: 'declaration'; readonly variables: readonly Variable[] }
        | {
            readonly kind: 'if';
            readonly test: Expression;
            readonly yes: Statement;
            readonly no?: Statement;
            readonly isConstexpr?: boolean;
          }
        | { readonly kind: 'switch'; readonly value: Expression; readonly body: Statement }
        | { readonly kind: 'case'; readonly value?: Expression }
        | { readonly kind: 'label' | 'goto'; readonly label: string }
        | { readonly kind: 'break' | 'continue' }
        | { readonly kind: 'return'; readonly value?: Expression }
        | { readonly kind: 'try'; readonly body: Block; readonly handlers: readonly Handler[] }
        /** Statements under an `#if`. Unlike a block, they open no scope. */
        | { readonly kind: 'guarded'; readonly builds: readonly BuildCondition[]; readonly body: readonly Statement[] }
        | { readonly kind: 'unparsed' }
      ));

export interface Parameter {
  readonly name?: Name;
  readonly type: Type;
  readonly isOptional: boolean;
  /** Its default, if that is a plain number, a truth value or null. */
  readonly defaultValue?: number;
  /** Its default, if that is a name or a call. */
  readonly defaultArgument?: Expression;
}

export interface TemplateParameter {
  readonly name: string;
  readonly isPack: boolean;
  /** Its default argument. */
  readonly fallback?: Type;
}

export interface TemplateHead {
  readonly parameters: readonly TemplateParameter[];
  /** The arguments that follow the template's name, in a specialization or in the qualifier of a method. */
  readonly pattern?: readonly Type[];
}

export interface Signature {
  readonly name: string;
  readonly nameSpan: Span;
  /** The enclosing or qualifying namespaces and classes, outermost first. */
  readonly scope: readonly string[];
  readonly role: 'function' | 'constructor' | 'destructor' | 'operator' | 'macro';
  readonly returns?: Type;
  readonly parameters: readonly Parameter[];
  readonly isVariadic: boolean;
  readonly isVirtual: boolean;
  readonly isExplicit: boolean;
  readonly isExported: boolean;
  /** Absent if it has no exception specification. A condition that is not plainly true counts as false. */
  readonly isNoexcept?: boolean;
  /** The condition of its `noexcept`, unless that is plainly true or false. */
  readonly noexceptIf?: Expression;
  /** The types in its `throw(…)`. Empty for `noexcept(false)`, and absent unless it says that it may throw. */
  readonly declaredThrows?: readonly Type[];
  /** Absent unless it is itself a template. */
  readonly head?: TemplateHead;
  /** The head of the class template that it is a member of. */
  readonly classHead?: TemplateHead;
  /** It is declared with `= default`. */
  readonly isDefaulted: boolean;
  /** It is marked as one that never returns. */
  readonly isNoReturn: boolean;
  /** It is a method that does not change its object. */
  readonly isConst: boolean;
  /** It is declared in its class as a static method. A definition outside the class does not say. */
  readonly isStaticMethod: boolean;
  /** It has internal linkage, so only its own file can call it. */
  readonly isInternal: boolean;
}

/** Deeper trees than this would overflow the stack of whatever walks them. */
export const MAX_NESTING = 600;

/** A syntax error, or a place that lies past `MAX_NESTING`. */
export interface ParseError extends Span {
  readonly isTooDeep: boolean;
}

/** A function as its file is first read. Most bodies are read later, and only if something needs them. */
export interface FunctionOutline extends Signature, Span {
  readonly initializers: readonly Call[];
  readonly templateParameters: readonly string[];
  /** The conditions that were assumed where an `#if` cuts through a statement, so that only one side could be read. */
  readonly assumedBuilds: readonly BuildCondition[];
  /** The opening brace of its body, and of each handler of a function try block. */
  readonly bodyStarts: readonly number[];
  /** The macros that it uses or tests, so that its text can be read again without its headers. */
  readonly macros: readonly (readonly [name: string, meaning: Meaning])[];
  readonly macroUses: readonly MacroUse[];
  /** Some macro in it lies past the limits of expansion. */
  readonly hasUnexpandedMacro: boolean;
  readonly body?: Block;
  /** The first syntax error. One in a body that is parsed later is not known until then. */
  readonly parseError?: ParseError;
}

/** What sets one instance of a template apart from the others. */
export interface Instance {
  /** What each template parameter stands for, where that is known. A value has its number for a name. */
  readonly bindings: Readonly<Partial<Record<string, Type>>>;
  /** The files that define the classes among those, which the template's own file need not include. */
  readonly homes: readonly string[];
}

export interface FunctionModel extends FunctionOutline {
  readonly body: Block;
  readonly instance?: Instance;
}

export interface Field {
  readonly name: Name;
  readonly type: Type;
  /** The class or namespace that declares it; empty for none. */
  readonly owner: string;
  /** The namespaces and classes around it, outermost first. */
  readonly scope: readonly string[];
  /** For an array, the length in each dimension. */
  readonly lengths: readonly Expression[];
  /** For a constant, its initializer. */
  readonly value?: Expression;
  /** For a global, the names that its initializer holds as values, any of which may be a function's. */
  readonly mentions?: readonly string[];
  /** It has a value before any constructor's body runs, since it is static or has an initializer. */
  readonly isInitialized?: boolean;
  readonly isStatic?: boolean;
  /** For an alias template, its parameters. */
  readonly templateParameters?: readonly string[];
}

export interface Base extends Type {
  readonly isPublic: boolean;
  readonly isVirtual: boolean;
}

export interface ClassModel {
  readonly name: string;
  /** The class or namespace around it; empty for none. */
  readonly owner: string;
  readonly scope: readonly string[];
  readonly head?: TemplateHead;
  readonly isUnion: boolean;
  readonly inheritsConstructors: boolean;
  readonly bases: readonly Base[];
  readonly fields: readonly Field[];
  /** Its destructor is private or protected. */
  readonly hidesDestructor: boolean;
}

export interface Enumeration {
  /** Empty for an unnamed enumeration. */
  readonly name: string;
  readonly scope: readonly string[];
  readonly enumerators: readonly Enumerator[];
}

/** Its value is `base` plus `offset`. */
export interface Enumerator {
  readonly name: string;
  /** The namespaces and classes around it, and last its enumeration. */
  readonly scope: readonly string[];
  /** It can be named only through its enumeration. */
  readonly isScoped: boolean;
  /** The last value that is written at or before it. Absent if there is none, which counts as zero. */
  readonly base?: Expression;
  readonly offset: number;
}

export interface Macro {
  readonly name: string;
  /** Absent when the macro takes no parentheses. */
  readonly parameters?: readonly string[];
  /** Its last parameter takes any number of arguments. */
  readonly isVariadic: boolean;
  readonly text: string;
}

/** What a name means to the preprocessor at some place. */
export interface Meaning {
  /** The definitions that it may have there, and in which builds. That of the usual build is first. */
  readonly definitions: readonly { readonly macro: Macro; readonly builds: readonly BuildCondition[] }[];
  /** Undefined if that depends on the build. */
  readonly isDefined: boolean | undefined;
  readonly isUsuallyDefined: boolean;
}

/** A macro's name and its arguments, as they are written in the source. */
export interface MacroUse extends Span {
  readonly name: string;
  /** The macro and those that its text uses. */
  readonly macros: string[];
  /** Where it is read as a call of `EXPANSION`, the builds that have each of that call's arguments. */
  alternatives?: readonly (readonly BuildCondition[])[];
}

export interface Comment extends Span {
  readonly text: string;
}

export interface FileModel {
  /** The namespaces that it opens with `using`, as they are written. */
  readonly usings: readonly string[];
  /** The macros that it defines, in any build. */
  readonly macros: readonly Macro[];
  /** Each is given by its scope, which ends with its own name. */
  readonly inlineNamespaces: readonly (readonly string[])[];
  readonly classes: readonly ClassModel[];
  readonly enumerations: readonly Enumeration[];
  readonly aliases: readonly Field[];
  readonly globals: readonly Field[];
  /** Functions that are declared without a body. */
  readonly prototypes: readonly Signature[];
  readonly functions: readonly FunctionOutline[];
  /** For each default member initializer that can call anything, a function that is named after the member. */
  readonly memberInitializers: readonly FunctionOutline[];
  /** Where function bodies begin whose heads could not be read. */
  readonly lostFunctions: readonly number[];
  /** The comments that are meant for a checker, such as suppressions. */
  readonly pragmas: readonly Comment[];
  /** It has idioms that only Symbian code has. */
  readonly looksSymbian: boolean;
  /** Every identifier outside comments and strings, those in directives, dead branches and expansions included. */
  readonly words: ReadonlySet<string>;
}

const NO_TYPES: readonly Type[] = [];

export function plainType(name: string, pointers = 0): Type {
  return {
    name,
    qualifier: undefined,
    path: undefined,
    templateArguments: NO_TYPES,
    pointers,
    isReference: false,
    isConst: false,
    isArray: false,
  };
}

/** This does what a spread would, but gives every copy the same V8 shape, which is several times faster to read. */
export function typeWith(type: Type, changes: Partial<Type>): Type {
  return {
    name: changes.name ?? type.name,
    qualifier: changes.qualifier ?? type.qualifier,
    path: changes.path ?? type.path,
    templateArguments: changes.templateArguments ?? type.templateArguments,
    pointers: changes.pointers ?? type.pointers,
    isReference: changes.isReference ?? type.isReference,
    isConst: changes.isConst ?? type.isConst,
    isArray: changes.isArray ?? type.isArray,
  };
}

/** The type that a name would be, if it named one. */
export function typeNamed({ name, qualifier, path, templateArguments }: Name): Type {
  return typeWith(plainType(name), { qualifier, path, templateArguments });
}

/** The type for a name that is spelled with its qualifiers, such as `std::string`. */
export function qualifiedType(spelling: string): Type {
  const end = spelling.lastIndexOf('::');
  if (end < 0) return plainType(spelling);
  const path = spelling.slice(0, end);
  return typeWith(plainType(spelling.slice(end + 2)), { path, qualifier: path.split('::').at(-1) });
}

/** A type's name with its qualifiers. */
export function spellingOf({ name, path, qualifier }: Pick<Type, 'name' | 'path' | 'qualifier'>): string {
  const prefix = path ?? qualifier;
  return prefix === undefined ? name : `${prefix}::${name}`;
}

export function spanOf({ start, end }: Span): Span {
  return { start, end };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The class or namespace that a function belongs to; empty for a global one. */
export function ownerOf(signature: Signature): string {
  return signature.scope.at(-1) ?? '';
}

export function isMain({ name, scope }: Signature): boolean {
  return name === 'main' && scope.length === 0;
}

export function qualifiedName(signature: Signature): string {
  return [...signature.scope, signature.name].join('::');
}

/** Whether a constructor hands its work to another of its class. Once that has returned, a throw runs the destructor. */
export function delegates({ name, initializers }: FunctionOutline): boolean {
  return initializers.some(({ callee }) => callee.kind === 'name' && callee.name === name);
}

/** Stands between the brackets of `Name<>`, since with no template arguments at all a type's are unknown. */
export const DEFAULT_ARGUMENTS = plainType('');
