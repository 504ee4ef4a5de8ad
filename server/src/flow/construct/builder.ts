import { NON_ZERO, ZERO } from '../../domain/scalars';
import { looksLike } from '../../platform/guesses';
import type { Names } from '../../semantics/names';
import { macroBehind, nameSpanOf } from '../../syntax/macro-expansion';
import type { BuildCondition, Expression, Handler, Lambda, Span, Statement, Type } from '../../syntax/model';
import type { Barrier, CallOperation, Formula, LoopInfo, Node, Operand, Operation, Place, Site } from '../graph/graph';
import { Places } from './places';
import { ShapeQuestions } from './shapes';

export const MAX_NODES = 50_000;
/** Arguments and constants that repeat each other can make an expression of any size, with no operation in it. */
export const MAX_TERMS = 250_000;

const PASS: Operation = { kind: 'pass' };
const NOWHERE: readonly Node[] = [];
const MANY = 2;

export class GraphTooLarge extends Error {}

/** A place to jump to, and how many scopes are open there. */
export interface Target {
  readonly label: Node;
  readonly depth: number;
}

/** What encloses the code that is being built. */
export interface Context {
  readonly builds: readonly BuildCondition[];
  readonly barrier?: Barrier;
  readonly loop?: LoopInfo;
  readonly guards: readonly Span[];
  readonly breakTo?: Target;
  readonly continueTo?: Target;
  /** Where a `return` leads, inside a lambda. */
  readonly returnTo?: Target & { readonly result?: Place };
  readonly handler?: Handler;
  /** Adds the edge from the enclosing `switch` to a `case`. */
  readonly addCase?: (statement: Statement & { kind: 'case' }) => void;
  readonly ignoresThrows: boolean;
  /** The lambdas whose calls are being built. */
  readonly inlining: readonly Lambda[];
}

const TOP_LEVEL: Context = {
  builds: [],
  barrier: undefined,
  loop: undefined,
  guards: [],
  breakTo: undefined,
  continueTo: undefined,
  returnTo: undefined,
  handler: undefined,
  addCase: undefined,
  ignoresThrows: false,
  inlining: [],
};

/** What the surrounding code does with the result of a call or a macro. */
export interface Demand {
  readonly isUsed: boolean;
  readonly wanted?: Type;
}

/**
 * Strings nodes together as statements and expressions are visited. C++ nests each of those in the other, so the code
 * for one construct builds its parts through the three abstract methods, which `build-graph.ts` supplies.
 */
export abstract class Builder {
  readonly nodes: Node[] = [];
  readonly places: Places;
  readonly barriers: Barrier[] = [];
  readonly lambdasMet = new Set<Lambda>();
  /** What each lambda's init-captures were given. */
  readonly captured = new Map<Lambda, readonly Operand[]>();
  /** The field that each name of a structured binding stands for, until that name is assigned. */
  readonly parts = new Map<Place, Formula>();
  /** The sizes that have been set for stacks, by the variable that describes each. */
  readonly stackSizes = new Map<string, number | undefined>();
  readonly gotoLabels = new Map<string, Node>();
  /** For each variable whose destructor may throw, the calls that end it, and what stops an unwind where it is declared. */
  readonly destructors = new Map<Place, { readonly calls: readonly CallOperation[]; readonly barrier?: Barrier }>();
  /** The names that may be given another value, once that has been asked. */
  redirected?: ReadonlySet<string>;
  /** The expression that a variable or a result is being built from in place, so that it makes no temporary. */
  elided?: Expression;
  context = TOP_LEVEL;
  /** The innermost statement that is being built and that does not come from a macro's text. */
  statement?: Statement;
  hasOpaqueCalls = false;
  readonly shapeQuestions = new ShapeQuestions();
  /** For each stream whose `exceptions` it has set, whether that now throws when it fails. */
  readonly throwingStreams = new Map<Place, boolean>();
  /** The node that the next one will follow. There is none after a jump. */
  current?: Node;
  private terms = 0;

  constructor(readonly names: Names) {
    this.places = new Places(names);
  }

  /** Emits what an expression does. `wanted` is the type of what it is assigned to, for when its own is unknown. */
  abstract evaluate(expression: Expression, wanted?: Type): Operand;

  /** Emits what an expression does, where its value is not used. */
  abstract evaluateForEffect(expression: Expression): void;

  abstract buildStatement(statement: Statement): void;

  site(at: Span, label = '', operation?: Operation): Site {
    const { builds, loop, guards, handler, ignoresThrows } = this.context;
    const macro = macroBehind(at);
    return {
      span: macro ? nameSpanOf(macro) : { start: at.start, end: at.end },
      label: macro?.name ?? label,
      operation,
      statement: this.statement,
      builds,
      loop,
      guards,
      handler,
      isInMacro: macro !== undefined,
      ignoresThrows: ignoresThrows || macro?.macros.some(looksLike.assertion) === true,
    };
  }

  countTerm(): void {
    if (++this.terms > MAX_TERMS) throw new GraphTooLarge();
  }

  emit(operation: Operation, at: Span, label?: string): void {
    this.append(this.createNode(operation, at, label));
  }

  /** A node to jump to, which is placed later. */
  label(at: Span): Node {
    return this.createNode(PASS, at);
  }

  /** A label that an unwind can land on. No edge leads to it, so it is marked as a junction from the start. */
  landing(at: Span, operation = PASS): Node {
    const node = this.createNode(operation, at);
    node.arrivals = MANY;
    return node;
  }

  append(node: Node): void {
    if (this.nodes.length >= MAX_NODES) throw new GraphTooLarge();
    node.index = this.nodes.push(node) - 1;
    this.jump(node);
    this.current = node;
  }

  jump(label: Node): void {
    const { current } = this;
    if (!current) return;
    // `Array.push` would reserve room for sixteen more successors, and most nodes have one.
    current.next = current.next.length === 0 ? [label] : [...current.next, label];
    label.arrivals++;
    this.current = undefined;
  }

  /** Builds each alternative from here, and goes on where they meet. */
  fork(at: Span, alternatives: readonly (() => void)[]): void {
    const origin = this.current;
    const end = this.label(at);
    for (const alternative of alternatives) {
      this.current = origin;
      alternative();
      this.jump(end);
    }
    this.append(end);
  }

  within<T>(changes: Partial<Context>, build: () => T): T {
    const outer = this.context;
    this.context = Object.assign({}, outer, changes);
    const result = build();
    this.context = outer;
    return result;
  }

  /** The fields that all kinds of barrier share, for one that begins here. */
  barrierAt(at: Span, label: string): Pick<Barrier, 'outer' | 'site' | 'depth'> {
    return { outer: this.context.barrier, site: this.site(at, label), depth: this.places.depth };
  }

  inside(barrier: Barrier, build: () => void): void {
    this.barriers.push(barrier);
    this.within({ barrier }, build);
  }

  guardedBy(test: Span, build: () => void): void {
    this.within({ guards: [...this.context.guards, test] }, build);
  }

  /** Builds code in a scope of its own. */
  scoped(at: Span, build: () => void, isTrap = false): void {
    this.places.openScope(isTrap);
    build();
    this.leaveScopes(this.places.depth - 1, { start: Math.max(at.start, at.end - 1), end: at.end });
    this.places.closeScope();
  }

  /** Emits what happens when control leaves the scopes above `depth`. */
  leaveScopes(depth: number, at: Span): void {
    for (const { places, isTrap } of this.places.scopesAbove(depth)) {
      this.destroy(places, at);
      if (places.length > 0) this.emit({ kind: 'end-scope', places: [...places] }, at);
      if (isTrap) this.emit({ kind: 'exit-trap' }, at);
    }
  }

  /** Calls the destructors that may throw, in the reverse order of declaration. */
  destroy(places: readonly Place[], at: Span): void {
    for (const place of this.destructors.size > 0 ? places.toReversed() : []) {
      const { calls = [], barrier } = this.destructors.get(place) ?? {};
      for (const call of calls) this.within({ barrier }, () => this.emit(call, at, call.callee.name));
    }
  }

  assumeBuilds(conditions: readonly BuildCondition[], at: Span): void {
    for (const condition of conditions) {
      const place = this.places.condition(`#if ${condition.test}`, []);
      const value = { signs: condition.holds ? NON_ZERO : ZERO };
      place.tests += 2;
      this.emit({ kind: 'assume', place, value, decision: { kind: 'build', condition } }, at);
    }
  }

  /** Builds code that only some builds have. */
  onlyIn<T>(conditions: readonly BuildCondition[], build: () => T): T {
    return this.within({ builds: [...this.context.builds, ...conditions] }, build);
  }

  private createNode(operation: Operation, at: Span, label?: string): Node {
    return {
      index: -1,
      operation,
      site: this.site(at, label, operation),
      barrier: this.context.barrier,
      alive: this.places.alive,
      next: NOWHERE,
      arrivals: 0,
    };
  }
}
