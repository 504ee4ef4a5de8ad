import type { Scalar } from '../../domain/scalars';
import { commonBuilds, type PushedItem, type Use } from '../../domain/summary';
import type { Node, Place, Site } from '../graph/graph';
import type {
  Origin,
  Exit,
  Handover,
  HazardDetail,
  PopCount,
  PushedValue,
  PathCondition,
  Hazard,
} from './observations';
import type { Resource, State } from './state';

/** What one return shows a caller. */
export interface Return {
  readonly exit: Exit;
  readonly value: Scalar;
  readonly result: 'null' | 'owned' | 'presumed' | 'borrowed' | 'shared' | 'file-descriptor' | 'unknown';
  /** The result is null if memory ran out. */
  readonly isUnchecked: boolean;
  /** The indices of the parameters through which it hands out a new object. */
  readonly filled: readonly number[];
  /** The object that it returns, or hands out through a parameter, came from `new[]`. */
  readonly isArray: boolean;
  readonly pushes?: readonly PushedItem[];
  readonly parameters: ReadonlyMap<Origin, Resource['status']>;
}

/** Collects what happens on all the paths of one function. */
export class PathLog {
  popsCallersItem = false;
  readonly returns: Return[] = [];
  readonly handovers = new Map<Site, Handover[]>();
  readonly kept = new Map<Node, Resource>();
  readonly popped = new Map<Site, Set<string | undefined>>();
  readonly pushed = new Map<Site, Set<PushedValue>>();
  /** For each push, the pops that take its item. */
  readonly popsOf = new Map<Site, Map<Site, PopCount>>();
  /** The pushes whose items piled up as a loop went round. */
  readonly pilingPushes = new Set<Site>();
  /** The state of each parameter's object wherever the function can leave. */
  readonly parametersOnLeave = new Map<Origin, Set<Use['onLeave']>>();
  readonly escapedParameters = new Set<Origin>();
  readonly sharedParameters = new Set<Origin>();
  /**
   * The pointer variables whose address something has kept,
   * so that what they hold may be freed by code that we cannot see.
   */
  readonly watchedPlaces = new Set<Place>();
  /** The objects to which the function adds a reference, and those that it gives up by other means than `delete`. */
  readonly retained = new Set<Origin>();
  readonly released = new Set<Origin>();
  /** Where the function frees or passes on each object whose owner was in doubt, and so shows it to be its own. */
  readonly confirmations = new Map<Site, Set<Site>>();
  /** The throws that end a path on which some object's owner is still in doubt. */
  readonly throwsInDoubt: { readonly state: State; readonly node: Node; readonly subject: Resource }[] = [];
  private readonly hazardsByKey = new Map<string, Hazard>();

  get hazards(): Hazard[] {
    return [...this.hazardsByKey.values()];
  }

  report(state: State, detail: HazardDetail): void {
    const key = `${detail.kind} ${detail.at.span.start} ${subjectKey(detail)}`;
    const earlier = this.hazardsByKey.get(key);
    const condition = pathConditionAt(state, detail.at);
    if (!earlier) this.hazardsByKey.set(key, Object.assign(condition, detail));
    else if (earlier.builds.length > 0)
      this.hazardsByKey.set(key, { ...earlier, builds: commonBuilds([earlier.builds, condition.builds]) });
  }

  handOver({ origin }: Resource, how: Handover['how'], node: Node): void {
    if (origin.kind !== 'heap' && origin.kind !== 'handle') return;
    const handovers = this.handovers.get(origin.site) ?? [];
    if (!handovers.some((known) => known.node === node && known.how === how))
      handovers.push({ site: node.site, node, how });
    this.handovers.set(origin.site, handovers);
  }
}

export function pathConditionAt({ decisions }: State, site: Site): PathCondition {
  const assumed = decisions.filter((decision) => decision.kind === 'build').map(({ condition }) => condition);
  return { decisions, builds: commonBuilds([[...site.builds, ...assumed]]) };
}

function subjectKey(detail: HazardDetail): string {
  if ('subject' in detail) return `${detail.subject.origin.site.span.start} ${detail.subject.holder?.place.id ?? ''}`;
  if ('item' in detail) return String(detail.item.site.span.start);
  return 'member' in detail ? detail.member.name : '';
}

export function addTo<K, V>(map: Map<K, Set<V>>, key: K, value: V): void {
  map.set(key, (map.get(key) ?? new Set<V>()).add(value));
}
