// How one function uses one object, and how the functions that it hands the object to use it.
import { remember } from '../../../../common/remember';
import type { RuleContext } from '../../diagnostics/context';
import type { Analysis } from '../../flow/analyse';
import { nodesOfKind, type Node, type Place } from '../../flow/graph/graph';
import { handedOutAt, isAutomatic } from './operands';
import { PointsTo, type TrackedObject } from './points-to';

export interface Usage {
  readonly analysis: Analysis;
  /** Where the object is made, or else the function's entry. */
  readonly start: Node;
  /** The nodes to look at, in source order. They include every node that names the object or one of its fields. */
  readonly nodes: readonly Node[];
  isIt(place: Place | undefined, node: Node): boolean;
  /** If the place is a field of the object, returns the name of that field. */
  fieldAt(place: Place | undefined, node: Node): string | undefined;
}

/** Makes each usage only once, so that usages can be compared by identity. */
export class Usages {
  private readonly known = new Map<Place | TrackedObject, Usage>();
  private readonly bodies = new Map<string, Analysis | undefined>();

  constructor(private readonly context: RuleContext) {}

  ofObject(analysis: Analysis, object: TrackedObject): Usage {
    return remember(this.known, object, () => {
      const { mentions, variable, origin } = object;
      const declaration =
        variable && nodesOfKind(analysis.graph, 'declare').find((node) => node.operation.place === variable);
      const start = declaration ?? PointsTo.of(analysis).nodeAt(origin.site);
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

  /** How each body of a method that takes no arguments uses `this`. */
  ofMethod(className: string, name: string): Usage[] {
    const query = { name, owner: className, hasReceiver: true, isQualified: true, argumentTypes: [] };
    return this.bodiesOf(this.context.names.resolveCall(query).definitions).map((body) =>
      this.ofVariable(body, body.graph.self),
    );
  }

  /** How each body that a call may run uses the object that the call hands it. */
  inCallees(caller: Usage, node: Node): Usage[] {
    const { operation } = node;
    if (operation.kind !== 'call') return [];
    const { receiver, args, callee } = operation;
    const isReceiver = caller.isIt(receiver?.place, node);
    const index = args.findIndex(({ place }) => caller.isIt(place, node));
    // A method of a local object is not followed, since whatever that object keeps is gone when the function returns.
    if (!isReceiver && (index < 0 || isAutomatic(receiver))) return [];
    return this.bodiesOf([...callee.definitions, ...callee.overrides]).flatMap((body) => {
      const variable = isReceiver ? body.graph.self : body.graph.parameters[index];
      return variable ? this.ofVariable(body, variable) : [];
    });
  }

  /** If a call created the object, how each body of that call uses the object that it returns. */
  inFactories({ start: { operation } }: Usage): Usage[] {
    if (operation.kind !== 'call') return [];
    return this.bodiesOf([...operation.callee.definitions, ...operation.callee.overrides]).flatMap((body) => {
      const returned = body.graph.nodes.flatMap((node) => PointsTo.of(body).heldBy(handedOutAt(node), node));
      return [...new Set(returned)]
        .filter(({ origin }) => origin.kind === 'heap')
        .map((object) => this.ofObject(body, object));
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
