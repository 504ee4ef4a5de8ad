// Which objects each operation of a function touches, and which leaves each cleanup item covers.
import { remember } from '../../../../common/remember';
import { NEGATIVE, numberOf, ZERO } from '../../domain/scalars';
import type { Analysis } from '../../flow/analyse';
import type { Node, Operand, Place, Site } from '../../flow/graph/graph';
import type { Origin } from '../../flow/interpret/observations';
import { isItem, type Item, type Resource } from '../../flow/interpret/state';
import type { Step } from '../../flow/interpret/step';
import { placesOf } from './operands';

/** An object or a handle, over all the paths on which it exists. */
export interface TrackedObject {
  readonly origin: Origin;
  /** The variable of a handle or a parameter. */
  readonly variable?: Place;
  /** The nodes that name it or a part of it, and the places by which they do. */
  readonly mentions: Map<Node, Set<Place>>;
  readonly items: Set<TrackedItem>;
}

export interface TrackedItem {
  readonly push: Node;
  readonly objects: Set<TrackedObject>;
  /** The leaves that would run its cleanup. */
  readonly covered: Set<Node>;
  readonly pops: Set<Node>;
  /** The pointer that is pushed may be null. */
  mayBeNull?: boolean;
  /** A covered leave at which the object has another owner or is already destroyed. */
  disownedAt?: Node;
  /** At some covered leave, the object is stored somewhere that only borrows it. */
  isBorrowed?: boolean;
}

export class PointsTo {
  private static readonly known = new WeakMap<Analysis, PointsTo>();
  readonly items = new Map<Site, TrackedItem>();
  /** The pops that name one thing and take another, on some path. */
  readonly misnamedPops = new Set<Node>();
  /** The nodes that some path reaches. */
  readonly visited = new Set<Node>();
  private readonly objects = new Map<Site | Place, TrackedObject>();
  private readonly byOrigin = new Map<Site, TrackedObject>();
  private readonly byNode = new Map<Node, Set<TrackedObject>>();
  private readonly leaves: ReadonlySet<Node>;
  private readonly nodes: ReadonlyMap<Site, Node>;

  private constructor(analysis: Analysis) {
    const { reach, graph } = analysis;
    this.leaves = new Set([...reach.leaves, ...reach.stoppedLeaves].map(({ node }) => node));
    this.nodes = new Map(graph.nodes.map((node) => [node.site, node]));
    analysis.retrace((step) => this.watch(step));
  }

  static of(analysis: Analysis): PointsTo {
    const pointsTo = PointsTo.known.get(analysis) ?? new PointsTo(analysis);
    PointsTo.known.set(analysis, pointsTo);
    return pointsTo;
  }

  /** What a place may hold as a node uses it. */
  heldBy(place: Place | undefined, node: Node): TrackedObject[] {
    return [...(this.byNode.get(node) ?? [])].filter(({ mentions }) => place && mentions.get(node)?.has(place));
  }

  /** The object that is created at a site. Undefined if no operation uses it. */
  objectBornAt(site: Site): TrackedObject | undefined {
    return this.byOrigin.get(site);
  }

  nodeAt(site: Site): Node | undefined {
    return this.nodes.get(site);
  }

  private watch(step: Step): void {
    const { state, node } = step;
    const { operation } = node;
    this.visited.add(node);
    for (const place of placesOf(operation)) {
      const resource = state.resourceIn(place);
      if (!resource) continue;
      const object = this.objectFor(resource);
      remember(object.mentions, node, () => new Set()).add(place);
      remember(this.byNode, node, () => new Set()).add(object);
    }
    if (operation.kind === 'push') {
      const [item, resource] = [this.itemAt(node), state.resourceOf(operation.operand)];
      const isTested = operation.operand.place?.firstTest !== Infinity;
      item.mayBeNull ||=
        !resource || resource.nullness === 'unchecked' || (resource.nullness === 'unknown' && isTested);
      this.note(item, resource, node);
    }
    if (operation.kind === 'pop') this.watchPop(step, operation.count, operation.expected);
    if (!this.leaves.has(node) || passesTest(step)) return;
    for (const item of state.level.filter(isItem))
      this.note(this.trackedItem(item, node), state.resourceOfItem(item), node);
  }

  private watchPop({ state, node }: Step, count: Operand | undefined, expected: Operand | undefined): void {
    const taken = state.level.slice(-((count && numberOf(state.scalarOf(count))) ?? 1)).filter(isItem);
    for (const item of taken) this.trackedItem(item, node).pops.add(node);
    const [last] = taken;
    const named = state.resourceOf(expected);
    const isNamed = named
      ? named.id === last?.resource
      : last?.resource === undefined && last?.place === expected?.place;
    if (expected && !isNamed) this.misnamedPops.add(node);
  }

  private note(item: TrackedItem, resource: Resource | undefined, leave: Node): void {
    item.covered.add(leave);
    if (!resource) return;
    const object = this.objectFor(resource);
    item.objects.add(object);
    object.items.add(item);
    if (!['ours', 'doubtful', 'closed'].includes(resource.status) && !resource.borrow) item.disownedAt ??= leave;
    item.isBorrowed ||= resource.borrow === 'active';
  }

  private trackedItem({ site }: Item, fallback: Node): TrackedItem {
    return this.itemAt(this.nodes.get(site) ?? fallback);
  }

  private itemAt(push: Node): TrackedItem {
    return remember(this.items, push.site, () => ({ push, objects: new Set(), covered: new Set(), pops: new Set() }));
  }

  /** A handle gets a new origin each time that it is opened, so it is identified by its variable instead. */
  private objectFor({ origin, holder }: Resource): TrackedObject {
    const variable = origin.kind === 'handle' || origin.kind === 'parameter' ? holder?.place : undefined;
    const object = remember(this.objects, variable ?? origin.site, () => ({
      origin,
      variable,
      mentions: new Map(),
      items: new Set<TrackedItem>(),
    }));
    this.byOrigin.set(origin.site, object);
    return object;
  }
}

/** Whether it is a call such as `User::LeaveIfError`, on a path where its argument is known not to make it leave. */
function passesTest({ state, node: { operation }, summaryOf }: Step): boolean {
  const [tested] = operation.kind === 'call' ? operation.args : [];
  if (operation.kind !== 'call' || !tested) return false;
  const { leaves } = summaryOf(operation);
  const { signs } = state.scalarOf(tested);
  return leaves === 'on-error' ? (signs & NEGATIVE) === 0 : leaves === 'on-null' && (signs & ZERO) === 0;
}
