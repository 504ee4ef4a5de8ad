// What some functions do to an object, whatever the path.
import { ZERO } from '../../domain/scalars';
import { isPointer } from '../../domain/types';
import { countedBy, type Node } from '../../flow/graph/graph';
import { reachable } from '../../flow/graph/reachable';
import { isByPointer, operandsOf, placesOf, useOf } from './operands';
import type { Usage, Usages } from './usage';

export interface Effects {
  /** The fields that they delete or close, or whose elements they delete. */
  readonly freed: ReadonlySet<string>;
  /** The pointers that they set to null. */
  readonly cleared: ReadonlySet<string>;
  readonly read: ReadonlySet<string>;
  /** The fields that they hand to other functions, which may free them. */
  readonly passedOn: ReadonlySet<string>;
  /** The fields that they count down. */
  readonly counters: ReadonlySet<string>;
  /** The names of the methods that they call on it, and of the functions that they hand it to. */
  readonly methods: ReadonlySet<string>;
  readonly recipients: ReadonlySet<string>;
  /** They may end the object: they delete it, push it so that a leave would delete it, or hand it to unknown code. */
  readonly mayEnd: boolean;
  /** They store a pointer to the object somewhere that outlives the call. */
  readonly stores: boolean;
}

export function effectsOf(usages: readonly Usage[]): Effects {
  const effects = {
    freed: new Set<string>(),
    cleared: new Set<string>(),
    read: new Set<string>(),
    passedOn: new Set<string>(),
    counters: new Set<string>(),
    methods: new Set<string>(),
    recipients: new Set<string>(),
    mayEnd: false,
    stores: false,
  };
  const add = (names: Set<string>, name: string | undefined): void => {
    if (name) names.add(name);
  };

  for (const usage of usages) {
    for (const node of usage.nodes) {
      const { operation } = node;
      add(effects.freed, fieldFreedAt(usage, node));
      add(effects.cleared, fieldClearedAt(usage, node));
      add(effects.counters, countedBy(node, -1));
      for (const place of placesOf(operation)) add(effects.read, usage.fieldAt(place, node));
      effects.stores ||= storesAt(usage, node);
      if (operation.kind === 'delete' || (operation.kind === 'push' && operation.cleanup !== 'custom'))
        effects.mayEnd ||= usage.isIt(operation.operand.place, node);
      if (operation.kind === 'escape' && isByPointer(operation.operand))
        effects.mayEnd ||= usage.isIt(operation.operand.place, node);
      if (operation.kind !== 'call') continue;

      for (const { place } of operation.args) add(effects.passedOn, usage.fieldAt(place, node));
      operandsOf(operation).forEach((operand) => {
        if (!usage.isIt(operand.place, node)) return;
        const isReceiver = operand === operation.receiver;
        const use = useOf(usage.analysis, operation, operand);
        add(isReceiver ? effects.methods : effects.recipients, operation.callee.name);
        effects.mayEnd ||= use?.onReturn === 'destroys' || use?.onLeave === 'takes' || use?.onLeave === 'either';
      });
    }
  }
  return effects;
}

export function fieldFreedAt(usage: Usage, node: Node): string | undefined {
  const { operation } = node;
  if (operation.kind === 'delete') {
    const { place } = operation.operand;
    const container = place?.whole?.field === undefined ? place?.whole?.object.place : undefined;
    return usage.fieldAt(place, node) ?? usage.fieldAt(container, node);
  }
  if (operation.kind !== 'call') return undefined;
  const ended = operandsOf(operation).find((operand) =>
    ['closes', 'destroys', 'releases'].includes(useOf(usage.analysis, operation, operand)?.onReturn ?? ''),
  );
  return usage.fieldAt(ended?.place, node);
}

export function fieldClearedAt(usage: Usage, node: Node): string | undefined {
  const { operation } = node;
  const clears = operation.kind === 'assign' && operation.value.constant?.signs === ZERO;
  return clears && operation.target.type?.pointers !== 0 ? usage.fieldAt(operation.target, node) : undefined;
}

/** Whether a node assigns the object to something other than a local variable, or puts it in a container. */
export function storesAt(usage: Usage, node: Node): boolean {
  const { operation } = node;
  if (operation.kind === 'assign') {
    const { target, value } = operation;
    const isCopy = value.form === 'pointee' && target.type?.isReference !== true;
    return usage.isIt(value.place, node) && !isCopy && !['local', 'temporary'].includes(target.kind);
  }
  if (operation.kind !== 'call') return false;
  const { args } = usage.analysis.summaryOf(operation);
  return operation.args.some(
    ({ place, form }, index) => form !== 'pointee' && usage.isIt(place, node) && args[index]?.onReturn === 'collects',
  );
}

/** Whether a method dereferences the pointer in a field, without first testing that field or a flag. */
export function needsObjectIn(usages: Usages, method: Usage, field: string, seen = new Set<Usage>()): boolean {
  if (seen.has(method)) return false;
  seen.add(method);
  const { graph, summaryOf } = method.analysis;
  const isGuard = (node: Node): boolean => {
    if (node.operation.kind !== 'assume' || node.operation.decision?.kind === 'build') return false;
    const { place, value } = node.operation;
    const isOtherPointer = isPointer(place.type) && method.fieldAt(place, node) !== field;
    return !isOtherPointer && (!isPointer(place.type) || (value.signs & ZERO) === 0);
  };
  const summaryAt = ({ operation }: Node): ReturnType<typeof summaryOf> | undefined =>
    operation.kind === 'call' ? summaryOf(operation) : undefined;
  return reachable(graph, summaryAt, isGuard).some((node) =>
    node.operation.kind === 'dereference'
      ? method.fieldAt(node.operation.operand.place, node) === field
      : usages.inCallees(method, node).some((callee) => needsObjectIn(usages, callee, field, seen)),
  );
}
