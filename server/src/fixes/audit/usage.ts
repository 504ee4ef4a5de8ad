// One object as one function uses it, and the way from there into the functions that it is handed to.
import { remember } from '../../../../common/remember';
import type { RuleContext } from '../../diagnostics/context';
import type { Use } from '../../domain/summary';
import { isHandle } from '../../domain/types';
import type { Analysis } from '../../flow/analyse';
import {
  catcherOfLeave,
  nodesOfKind,
  type CallOperation,
  type Node,
  type Operand,
  type Place,
} from '../../flow/graph/graph';
import { Trace, type Traced } from './trace';

export interface Usage {
  readonly analysis: Analysis;
  /** Where the object is made, or else the function's entry. */
  readonly start: Node;
  /** In source order. Those that name the object or a field of it are among them. */
  readonly nodes: readonly Node[];
  isIt(place: Place | undefined, node: Node): boolean;
  /** The name of the object's field that a place is, if it is one. */
  fieldAt(place: Place | undefined, node: Node): string | undefined;
}

/** Remembers the usages that it has made, so that each can be told again by its identity. */
export class Usages {
  private readonly known = new Map<Place | Traced, Usage>();
  private readonly bodies = new Map<string, Analysis | undefined>();

  constructor(private readonly context: RuleContext) {}

  ofTraced(analysis: Analysis, object: Traced): Usage {
    return remember(this.known, object, () => {
      const { mentions, variable, origin } = object;
      const declaration =
        variable && nodesOfKind(analysis.graph, 'declare').find((node) => node.operation.place === variable);
      const start = declaration ?? Trace.of(analysis).nodeAt(origin.site);
      const isIt = (place: Place | undefined, node: Node): boolean =>
        !!place && mentions.get(node)?.has(place) === true;
      return usage(
        analysis,
        start,
        [...mentions.keys()].sort((a, b) => a.index - b.index),
        isIt,
      );
    });
  }

  /** The bodies of a method that takes no arguments, as they use their own object. */
  ofMethod(className: string, name: string): Usage[] {
    const query = { name, owner: className, hasReceiver: true, isQualified: true, argumentTypes: [] };
    return this.bodiesOf(this.context.names.resolveCall(query).definitions).map((body) =>
      this.ofVariable(body, body.graph.self),
    );
  }

  /** The bodies that a call may run, as they use the object that it hands them. */
  inCallees(caller: Usage, node: Node): Usage[] {
    const { operation } = node;
    if (operation.kind !== 'call') return [];
    const { receiver, args, callee } = operation;
    const isReceiver = caller.isIt(receiver?.place, node);
    const index = args.findIndex(({ place }) => caller.isIt(place, node));
    // What a local object keeps goes when the function does.
    if (!isReceiver && (index < 0 || isAutomatic(receiver))) return [];
    return this.bodiesOf([...callee.definitions, ...callee.overrides]).flatMap((body) => {
      const variable = isReceiver ? body.graph.self : body.graph.parameters[index];
      return variable ? this.ofVariable(body, variable) : [];
    });
  }

  /** If a call has made the object: the bodies of that call, as they use what they hand out. */
  inFactories({ start: { operation } }: Usage): Usage[] {
    if (operation.kind !== 'call') return [];
    return this.bodiesOf([...operation.callee.definitions, ...operation.callee.overrides]).flatMap((body) => {
      const returned = body.graph.nodes.flatMap((node) => Trace.of(body).heldBy(handedOutAt(node), node));
      return [...new Set(returned)]
        .filter(({ origin }) => origin.kind === 'heap')
        .map((object) => this.ofTraced(body, object));
    });
  }

  /** These usages, and those in everything that they hand the object to, at any depth. */
  closure(roots: readonly Usage[]): Usage[] {
    const all = new Set(roots);
    for (const each of all) for (const node of each.nodes) for (const next of this.inCallees(each, node)) all.add(next);
    return [...all];
  }

  private ofVariable(body: Analysis, variable: Place): Usage {
    return remember(this.known, variable, () => {
      const { nodes, self } = body.graph;
      const plain = usage(body, undefined, nodes, (place) => place === variable);
      if (variable !== self) return plain;
      return { ...plain, fieldAt: (place) => (place?.kind === 'member' ? place.name : undefined) };
    });
  }

  private bodiesOf(ids: readonly string[]): Analysis[] {
    return ids.flatMap((id) => remember(this.bodies, id, () => this.context.analysisOf(id)) ?? []);
  }
}

function usage(analysis: Analysis, start: Node | undefined, nodes: readonly Node[], isIt: Usage['isIt']): Usage {
  return {
    analysis,
    start: start ?? (analysis.graph.nodes[0] as Node),
    nodes,
    isIt,
    fieldAt: (place, node) => (isIt(place?.whole?.object.place, node) ? place?.whole?.field : undefined),
  };
}

/** What a node hands to the function's caller, as its result or through a reference. */
export function handedOutAt({ operation }: Node): Place | undefined {
  const isOutput =
    operation.kind === 'assign' && operation.target.kind === 'parameter' && operation.target.type?.isReference;
  return operation.kind === 'return' || isOutput ? operation.value?.place : undefined;
}

/** Whether it is an object in the function's own frame, and not a handle to something that outlasts that. */
export function isAutomatic(operand: Operand | undefined): boolean {
  const type = operand?.place ? operand.place.type : operand?.type;
  const kind = operand?.place?.kind ?? 'temporary';
  return (kind === 'local' || kind === 'temporary') && type?.pointers === 0 && !type.isReference && !isHandle(type);
}

export function useOf({ summaryOf }: Analysis, call: CallOperation, operand: Operand): Use | undefined {
  const { receiver, args } = summaryOf(call);
  return operand === call.receiver ? receiver : args[call.args.indexOf(operand)];
}

/** Whether an operand hands on a pointer to something, rather than a reference or a copy. */
export function isByPointer({ form, type, place }: Operand): boolean {
  return form === 'address' || (form === 'value' && ((type ?? place?.type)?.pointers ?? 1) > 0);
}

/** Where control can go from a node, a trapped leave included. */
export function successorsOf(node: Node): readonly Node[] {
  const catcher = catcherOfLeave(node);
  return catcher?.kind === 'trap' ? [...node.next, catcher.landing] : node.next;
}

/** The nodes that can run after some of these, before the object's variable is given the next object. */
export function nodesAfter(from: Iterable<Node>, origin: Node | undefined): Set<Node> {
  const after = new Set([...from].flatMap(successorsOf));
  for (const node of after) if (node !== origin) for (const next of successorsOf(node)) after.add(next);
  if (origin) after.delete(origin);
  return after;
}
