// A function as a control-flow graph of simple operations.
//
// Ordinary edges are in `next`. A leave takes no edge unless it is trapped in the same function:
//
//   enter-trap ──> call ──> exit-trap ──> error = 0 ──┐
//                   ┆ landing                         ├──>
//                   └┄┄┄┄┄> trapped ────> error < 0 ──┘
import type { BorderKind } from '../../domain/outcomes';
import type { Scalar } from '../../domain/scalars';
import { input, type Term } from '../../domain/terms';
import type { Callee } from '../../semantics/names';
import type { BuildCondition, Call, Handler, Lambda, Name, New, Span, Statement, Type } from '../../syntax/model';

/** Somewhere that holds a value. Equal expressions share one place. */
export interface Place {
  readonly id: number;
  readonly name: string;
  readonly kind:
    | 'local'
    | 'parameter'
    | 'temporary'
    | 'member'
    | 'global'
    /** Reached through another place: `a->b`, `a[i]`. */
    | 'derived'
    /** The outcome of a test or a call, or a build setting, so that two tests of it agree. */
    | 'condition';
  /** An `auto` that a condition declares is settled only by its first value. */
  type?: Type;
  readonly declaredAt?: Span;
  /** How many scopes enclose its declaration. */
  readonly depth: number;
  /** The places whose meaning changes when this one is assigned. */
  readonly dependents: Place[];
  /** The index of the last node that can use its value. */
  lastUse: number;
  /** The index of the first node that tests it. */
  firstTest: number;
  /** The index of the first node that assigns it something other than a constant. */
  firstAssignment: number;
  tests: number;
  reads: number;
  /** Says how many items to pop, so its arithmetic is followed. */
  isPopCount: boolean;
  /** It is an array in which room has been reserved. */
  hasRoom: boolean;
  /** It is a constant that was made from a literal. */
  holdsLiteral: boolean;
  /** Its destructor pops an item that its constructor did not push. */
  isScopeGuard: boolean;
  /** GNU's attribute `cleanup` frees what it holds. */
  hasCleanup: boolean;
  /** The function whose result it was last given. */
  source?: Callee;
  /** The lambda or the function that it holds, which a call through it runs. */
  callable?: Callable;
  /** The very class of the object that it leads to for all of its life, if that is known. */
  dynamicType?: Type;
  /** The value of a constant, or the size of an array in bytes. */
  sizeOrValue?: number;
  /** For a derived place, the object that it is a field or an element of. */
  whole?: Whole;
}

export interface Whole {
  readonly object: Operand;
  /** Absent for an element. */
  readonly field?: string;
}

/** A lambda, or the name of a function. */
export type Callable = Lambda | Name;

/** The variables that are in scope, innermost first. */
export interface ScopeChain {
  readonly place: Place;
  readonly outer?: ScopeChain;
}

export interface Operand {
  readonly span: Span;
  readonly type?: Type;
  readonly place?: Place;
  /** `x`, `&x` or `*x`. */
  readonly form: 'value' | 'address' | 'pointee';
  readonly constant?: Scalar;
  readonly callable?: Callable;
  readonly formula?: Formula;
  /** It is the result of `std::move`. */
  readonly isMoved?: boolean;
}

/** How a value is worked out. An `unknown` one depends on its operands in a way that is not followed. */
export type Formula =
  | { readonly kind: 'term'; readonly term: Term }
  /** The exception that is being handled. */
  | { readonly kind: 'caught' }
  | { readonly kind: 'same'; readonly operand: Operand }
  | { readonly kind: 'field'; readonly object: Operand; readonly name: string }
  | { readonly kind: 'operation'; readonly operator: string; readonly operands: readonly Operand[] }
  | { readonly kind: 'unknown'; readonly operands: readonly Operand[] };

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

/** Control passes only if the comparison holds against each of the operands. */
export interface Test {
  readonly kind: 'test';
  readonly subject: Operand;
  readonly comparison: Comparison;
  readonly against: readonly Operand[];
  /** It is the branch of a `switch` that no valid value of its enumeration takes. */
  readonly isInvalid?: boolean;
  /** It is the branch on which a `dynamic_cast` gives null. */
  readonly isFailedCast?: boolean;
}

/** A call of a value, such as a `std::function`. */
export interface Invoke {
  readonly kind: 'invoke';
  readonly target: Operand;
  readonly args: readonly Operand[];
  readonly result?: Place;
  /** It is not called here. The result is something that calls it, as those of `std::bind` and `std::async` are. */
  readonly isDeferred?: boolean;
}

export interface LoopInfo {
  readonly outer?: LoopInfo;
  /** The loop's test compares with a constant, so it runs a fixed number of times. */
  readonly isCounted: boolean;
}

/** Where an operation stands in the source. */
export interface Site {
  readonly span: Span;
  /** For messages only: the name of a callee, of a variable, or of the macro that hides it. */
  readonly label: string;
  /** What happens there. Absent if the site is not that of a node. */
  readonly operation?: Operation;
  /** The innermost statement around it that is not the text of a macro. */
  readonly statement?: Statement;
  readonly builds: readonly BuildCondition[];
  readonly loop?: LoopInfo;
  /** The `if` and `switch` statements around it, by their tests, outermost first. */
  readonly guards: readonly Span[];
  /** The innermost `catch` around it. */
  readonly handler?: Handler;
  readonly isInMacro: boolean;
  /**
   * What it throws is never worth a warning. It lies in an assertion macro, in the operand of another `throw`, in the
   * stand-in for a feature that is not built, or in the initializer of a static variable, which runs only once and
   * mostly as the program starts.
   */
  readonly ignoresThrows: boolean;
}

/** What a cleanup item does to its object. */
export type Cleanup = 'by-overload' | 'delete' | 'array-delete' | 'close' | 'destroy-elements' | 'custom';

export interface CallOperation {
  readonly kind: 'call';
  readonly callee: Callee;
  readonly receiver?: Operand;
  readonly args: readonly Operand[];
  /** Absent if the result is not used. */
  readonly result?: Place;
  readonly isConstructor: boolean;
}

export interface PushOperation {
  readonly kind: 'push';
  readonly operand: Operand;
  readonly cleanup: Cleanup;
  /** What a `TCleanupItem` would call, if it names a function. */
  readonly itemCall?: CallOperation;
  readonly call: Call;
}

export interface PopOperation {
  readonly kind: 'pop';
  readonly destroys: boolean;
  readonly count?: Operand;
  /** The last item to be popped. */
  readonly expected?: Operand;
  readonly call: Call;
}

/** The start of a thread or a coroutine. */
export interface Start {
  readonly kind: 'start';
  readonly what: 'thread' | 'coroutine';
  /** The function or the class that starts it. */
  readonly starter: string;
  /** The function that it runs, unless that is a lambda, whose code follows inside a border. */
  readonly entry?: Callee;
  readonly target: Operand;
  readonly args: readonly Operand[];
  readonly stackBytes?: number;
}

export type Operation =
  | CallOperation
  | PushOperation
  | PopOperation
  | { readonly kind: 'pass' | 'exit-trap' | 'trapped' }
  /** The half of `new (ELeave)` that can leave. If an argument or the constructor does, the memory is freed. */
  | { readonly kind: 'reserve' }
  | { readonly kind: 'enter-trap'; readonly error?: Place }
  | { readonly kind: 'declare'; readonly place: Place }
  | { readonly kind: 'assign'; readonly target: Place; readonly value: Operand }
  /** `++`, `+=` and their kin. `by` is the constant that is added, if that is all. */
  | {
      readonly kind: 'adjust';
      readonly target: Place;
      readonly by?: number;
      readonly operator?: string;
      readonly amount?: Operand;
      /** The variable of a loop over a range moves on. */
      readonly isNextElement?: boolean;
    }
  /** An operator of a class that is not in the project changes its operand, or gives a map a key. */
  | { readonly kind: 'change'; readonly operand: Operand; readonly key?: Operand; readonly isExtracted?: boolean }
  /** A function is named as a value, which `place` then holds. `call` is what calling that would do. */
  | { readonly kind: 'refer'; readonly place: Place; readonly call: CallOperation }
  | Test
  | Invoke
  | { readonly kind: 'assume'; readonly place: Place; readonly value: Scalar; readonly decision?: Decision }
  | { readonly kind: 'allocate'; readonly result: Place; readonly leaves: boolean; readonly expression: New }
  | { readonly kind: 'delete'; readonly operand: Operand; readonly isArray: boolean }
  /** `dereference` reads through a pointer; after `escape`, anything may hold it. */
  | { readonly kind: 'dereference' | 'escape'; readonly operand: Operand }
  | { readonly kind: 'check'; readonly expected: Operand }
  | { readonly kind: 'end-scope'; readonly places: readonly Place[] }
  | { readonly kind: 'return'; readonly value?: Operand }
  /** With no type, it throws again what its handler has caught. */
  | { readonly kind: 'throw'; readonly type?: string }
  | Start
  /** Stands for code that cannot be followed. All that was known before it is forgotten. */
  | { readonly kind: 'forget'; readonly before?: 'handler' | 'lambda' };

/**
 * What a branch depends on. We know all about a `parameter` or a `local` that is tested for truth or for null. Anything
 * may have set a `field`, and we know nothing of how one `computation` relates to another.
 */
export type Tested = 'parameter' | 'local' | 'field' | 'computation';

/** A branch that a path took. */
export type Decision =
  | { readonly kind: 'branch'; readonly span: Span; readonly holds: boolean; readonly tests: Tested }
  | { readonly kind: 'case' | 'no-case'; readonly span: Span }
  | { readonly kind: 'trapped' | 'caught'; readonly span: Span; readonly label: string }
  | { readonly kind: 'build'; readonly condition: BuildCondition };

/** Where a handler's code begins, for the exceptions that are known to reach it. */
export interface Catch {
  readonly handler: Handler;
  /** The type that it catches, with aliases expanded. Absent for `catch (...)`. */
  readonly type?: Type;
  readonly landing: Node;
}

/** What stops an unwind, around a node. `depth` counts the scopes outside it. */
export type Barrier = { readonly outer?: Barrier; readonly site: Site; readonly depth: number } & (
  | { readonly kind: 'trap'; readonly landing: Node }
  | { readonly kind: 'try'; readonly catches: readonly Catch[] }
  /** The boundary of a lambda. What escapes from a `callback` goes to a caller that we cannot see. */
  | {
      readonly kind: 'border';
      readonly border: BorderKind | 'callback';
      /** The call that runs it behind the border. */
      readonly start?: Site;
      readonly lambda?: Lambda;
      /** What lies behind a `noexcept` border, unless that is a lambda which says so itself. */
      readonly surrounds?: 'deleter' | 'parallel-algorithm' | 'openmp';
      /** The border is not here, but in the function that `site` calls, which runs what it is given behind it. */
      readonly isInCallee?: boolean;
    }
);

export type Border = Barrier & { kind: 'border' };

export interface Node {
  /** Nodes are numbered in source order, so only a loop leads back to a lower index. */
  index: number;
  readonly operation: Operation;
  readonly site: Site;
  readonly barrier?: Barrier;
  readonly alive?: ScopeChain;
  next: readonly Node[];
  /** How many edges lead here. */
  arrivals: number;
}

export interface Graph {
  readonly nodes: readonly Node[];
  readonly self: Place;
  readonly parameters: readonly (Place | undefined)[];
  readonly locals: readonly Place[];
  /** The members of its own object that the function names. */
  readonly members: readonly Place[];
  readonly barriers: readonly Barrier[];
  /** The function uses an unknown macro, or calls through a pointer. */
  readonly hasOpaqueCalls: boolean;
}

export type NodeOf<K extends Operation['kind']> = Node & { readonly operation: { readonly kind: K } };

export function nodesOfKind<K extends Operation['kind']>({ nodes }: Graph, kind: K): NodeOf<K>[] {
  return nodes.filter((node): node is NodeOf<K> => node.operation.kind === kind);
}

/** The barrier at which a leave from this node stops, if any does. */
export function catcherOfLeave({ barrier }: Pick<Node, 'barrier'>): Barrier | undefined {
  let catcher = barrier;
  while (catcher?.kind === 'try' && !catcher.catches.some(({ type }) => !type || type.name === 'XLeaveException')) {
    catcher = catcher.outer;
  }
  return catcher;
}

/** What a lambda is given, when it is not known what calls it. */
export function lambdaParameter({ captureSpan }: Lambda, index: number): Term {
  return input(`#${captureSpan.start}.${index}`);
}

export function isLocal({ kind, type }: Place): boolean {
  return kind === 'local' || kind === 'temporary' || (kind === 'parameter' && !type?.isReference);
}

/** Whether it runs only when a lambda is called from elsewhere. */
export function isDeferred({ barrier }: Pick<Node, 'barrier'>): boolean {
  for (let around = barrier; around; around = around.outer)
    if (around.kind === 'border' && around.border !== 'noexcept') return true;
  return false;
}

/** Whether it is in a lambda of which we do not know who calls it. */
export function isInCallback({ barrier }: Node): boolean {
  for (let around = barrier; around; around = around.outer)
    if (around.kind === 'border' && around.border === 'callback') return true;
  return false;
}

export function placesAlive({ alive }: Node): Place[] {
  const places = [];
  for (let link = alive; link; link = link.outer) places.push(link.place);
  return places;
}

/**
 * Whether a tracing macro pushes its scope guard here. Such a macro is used in every function, L or not, so its author
 * has accepted that the push can leave.
 */
export function isTracerPush({ operation, site }: Node): boolean {
  return operation.kind === 'push' && site.isInMacro && operation.operand.place?.isScopeGuard === true;
}

/** The member that a node counts up or down by one, as a reference count is. */
export function countedBy({ operation }: Node, step: 1 | -1): string | undefined {
  return operation.kind === 'adjust' && operation.by === step && operation.target.kind === 'member'
    ? operation.target.name
    : undefined;
}

export function isSetjmp({ operation }: Node): boolean {
  return operation.kind === 'call' && /^(_|sig)?setjmp$/.test(operation.callee.name);
}
