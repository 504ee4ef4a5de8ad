// What the audit knows of one object that a fix puts on the cleanup stack.
import type { RuleContext } from '../../diagnostics/context';
import type { Use } from '../../domain/summary';
import type { CallOperation, Node, NodeOf, Operand } from '../../flow/graph/graph';
import { looksLike } from '../../platform/guesses';
import type { Names } from '../../semantics/names';
import type { ClassModel, Field } from '../../syntax/model';
import { effectsOf, type Effects } from './effects';
import { useOf } from './operands';
import { PointsTo, type TrackedItem, type TrackedObject } from './points-to';
import { nodesAfter } from './successors';
import type { Usage, Usages } from './usage';

/** What a cleanup item does: it calls these methods, and then perhaps deletes the object. */
export interface CleanupSteps {
  readonly methods: readonly string[];
  readonly deletes: boolean;
}

export const DELETES: CleanupSteps = { methods: [], deletes: true };
export const CLOSES: CleanupSteps = { methods: ['Close'], deletes: false };

export class AuditedObject {
  readonly names: Names;
  readonly pointsTo: PointsTo;
  readonly usage: Usage;
  /** The class that it is made as, where that can be seen, and then its bases. */
  readonly lineage: readonly string[];
  /** The methods and destructors that its cleanup calls directly. `cleanup` sums up what they and their callees do. */
  readonly cleanupBodies: readonly Usage[];
  readonly cleanup: Effects;
  /** The project holds all the code that the cleanup runs, apart from that of the platform's base classes. */
  readonly isCleanupKnown: boolean;
  private afterCovered?: ReadonlySet<Node>;

  constructor(
    { names }: RuleContext,
    readonly usages: Usages,
    analysis: Usage['analysis'],
    readonly item: TrackedItem,
    readonly object: TrackedObject,
    /** The variable's name in backticks, ready for a message. */
    readonly name: string,
    readonly steps: CleanupSteps,
  ) {
    this.names = names;
    this.pointsTo = PointsTo.of(analysis);
    this.usage = usages.ofObject(analysis, object);
    const className = classMade(usages, this.usage) ?? object.origin.type?.name ?? '';
    this.lineage = names.lineage(className).names;

    const methods = steps.methods.map((method) => usages.ofMethod(className, method));
    const destructors = this.classes.flatMap((type) => usages.ofMethod(type.name, `~${type.name}`));
    const mayDelete = steps.deletes || effectsOf(usages.closure(methods.flat())).mayEnd;
    this.cleanupBodies = [...methods.flat(), ...(mayDelete ? destructors : [])];
    this.cleanup = effectsOf(usages.closure(this.cleanupBodies));
    this.isCleanupKnown =
      names.classModel(className) !== undefined &&
      methods.every(({ length }) => length > 0) &&
      (!mayDelete || destructors.length > 0 || !names.hasDestructor(className));
  }

  get classes(): ClassModel[] {
    return this.lineage.flatMap((name) => this.names.classModel(name) ?? []);
  }

  get fields(): Field[] {
    return this.classes.flatMap(({ fields }) => fields);
  }

  get isZeroFilled(): boolean {
    return this.object.origin.kind === 'heap' && this.lineage.some((name) => isCBase(this.names, name));
  }

  /** Whether a node can run after a leave that the item covers. */
  followsCoveredLeave(node: Node): boolean {
    return (this.afterCovered ??= nodesAfter(this.item.covered, this.usage.start)).has(node);
  }

  nodesAfter(node: Node): Set<Node> {
    return nodesAfter([node], this.usage.start);
  }

  /** The first leave that the item covers, of those that can run after a node. */
  coveredAfter(node: Node): Node | undefined {
    return [...this.nodesAfter(node)].find((later) => this.item.covered.has(later));
  }

  /** Whether the function goes on to end the object itself, on some path. */
  isEndedAfter(node: Node): boolean {
    const after = this.nodesAfter(node);
    return this.endings(this.object).some((ending) => after.has(ending));
  }

  /** Where the function destroys or closes an object, by any means. */
  endings({ origin, items }: TrackedObject): Node[] {
    const handovers = this.usage.analysis.handovers.get(origin.site) ?? [];
    const isEnding = ({ operation }: Node): boolean =>
      operation.kind === 'call' && this.usage.analysis.summaryOf(operation).receiver?.onReturn === 'destroys';
    return [
      ...handovers
        .filter(({ how, node }) => ['deleted', 'destroyed', 'closed'].includes(how) || isEnding(node))
        .map(({ node }) => node),
      ...[...items].flatMap(({ pops }) =>
        [...pops].filter(({ operation }) => operation.kind === 'pop' && operation.destroys),
      ),
    ];
  }

  /** What a call is known to do with its receiver or an argument. */
  useOf(call: CallOperation, operand: Operand): Use | undefined {
    return useOf(this.usage.analysis, call, operand);
  }

  /** The calls of its methods, constructors aside. */
  get methodCalls(): NodeOf<'call'>[] {
    return this.usage.nodes.filter(
      (node): node is NodeOf<'call'> =>
        node.operation.kind === 'call' &&
        !node.operation.isConstructor &&
        this.usage.isIt(node.operation.receiver?.place, node),
    );
  }

  /** Whether a covered leave can happen after some call may have put something into the object. */
  get mayBeFilled(): boolean {
    const handovers = this.usage.analysis.handovers.get(this.object.origin.site) ?? [];
    const fills = (node: Node): boolean =>
      node.operation.kind === 'call' &&
      !node.operation.isConstructor &&
      !handovers.some((handover) => handover.node === node && handover.how === 'given-last') &&
      (this.item.covered.has(node) || this.coveredAfter(node) !== undefined);
    return this.usage.start.operation.kind === 'call' || this.usage.nodes.some(fills);
  }

  /** All that a call does to the object, in its own body and in those that it calls. */
  effectsOfCall(node: Node): Effects {
    return effectsOf(this.usages.closure(this.usages.inCallees(this.usage, node)));
  }
}

/** Whether it is `CBase`, or a class from outside the project whose name says that it derives from `CBase`. */
export function isCBase(names: Names, className: string): boolean {
  return className === 'CBase' || (looksLike.cClass(className) && !names.classModel(className));
}

/** The class in the `new` behind an object, however many factories lie between. Undefined unless there is just one. */
function classMade(usages: Usages, first: Usage): string | undefined {
  const creators = new Set([first]);
  for (const creator of creators) for (const factory of usages.inFactories(creator)) creators.add(factory);
  const made = new Set(
    [...creators].flatMap(({ start: { operation } }) =>
      operation.kind === 'allocate' ? (operation.result.type?.name ?? []) : [],
    ),
  );
  return made.size === 1 ? [...made][0] : undefined;
}
