import type { Node, Place, Site } from '../graph/graph';
import type { Birth, Exit, Handover, Hazard, PopCount, PushedValue, Route, Sighting } from './observations';
import type { Scalar } from '../../domain/scalars';
import { commonBuilds, type PushedItem, type Use } from '../../domain/summary';
import type { Resource, State } from './state';

/** What one return shows a caller. */
export interface Return {
  readonly exit: Exit;
  readonly value: Scalar;
  readonly result: 'null' | 'owned' | 'presumed' | 'borrowed' | 'shared' | 'unknown';
  /** The indices of the parameters through which it hands out a new object. */
  readonly filled: readonly number[];
  /** What it hands out came from `new[]`. */
  readonly isArray: boolean;
  readonly pushes?: readonly PushedItem[];
  readonly parameters: ReadonlyMap<Birth, Resource['status']>;
}

/** Collects what happens on all the paths of one function. */
export class Journal {
  popsCallersItem = false;
  readonly returns: Return[] = [];
  readonly handovers = new Map<Site, Handover[]>();
  readonly popped = new Map<Site, Set<string | undefined>>();
  readonly pushed = new Map<Site, Set<PushedValue>>();
  /** For each push, the pops that take its item. */
  readonly popsOf = new Map<Site, Map<Site, PopCount>>();
  /** The pushes whose items piled up as a loop went round. */
  readonly pilingPushes = new Set<Site>();
  /** The state of each parameter's object wherever the function can leave. */
  readonly parametersOnLeave = new Map<Birth, Set<Use['onLeave']>>();
  readonly lentParameters = new Set<Birth>();
  readonly sharedParameters = new Set<Birth>();
  /** Pointer variables whose address someone keeps, so that what they hold may be freed behind our back. */
  readonly watchedPlaces = new Set<Place>();
  /** The objects to which the function adds a reference, and those that it gives up by other means than `delete`. */
  readonly retained = new Set<Birth>();
  readonly released = new Set<Birth>();
  private readonly sightingsByKey = new Map<string, Sighting>();

  get sightings(): Sighting[] {
    return [...this.sightingsByKey.values()];
  }

  report(state: State, hazard: Hazard): void {
    const key = `${hazard.kind} ${hazard.at.span.start} ${subjectKey(hazard)}`;
    const earlier = this.sightingsByKey.get(key);
    const route = routeTo(state, hazard.at);
    if (!earlier) this.sightingsByKey.set(key, Object.assign(route, hazard));
    else if (earlier.builds.length > 0)
      this.sightingsByKey.set(key, { ...earlier, builds: commonBuilds([earlier.builds, route.builds]) });
  }

  handOver({ birth }: Resource, how: Handover['how'], node: Node): void {
    if (birth.kind !== 'heap' && birth.kind !== 'handle') return;
    const handovers = this.handovers.get(birth.site) ?? [];
    if (!handovers.some((known) => known.node === node && known.how === how))
      handovers.push({ site: node.site, node, how });
    this.handovers.set(birth.site, handovers);
  }
}

export function routeTo({ decisions }: State, site: Site): Route {
  const assumed = decisions.filter((decision) => decision.kind === 'build').map(({ condition }) => condition);
  return { decisions, builds: commonBuilds([[...site.builds, ...assumed]]) };
}

function subjectKey(hazard: Hazard): string {
  if ('subject' in hazard) return `${hazard.subject.birth.site.span.start} ${hazard.subject.holder?.place.id ?? ''}`;
  if ('item' in hazard) return String(hazard.item.site.span.start);
  return 'member' in hazard ? hazard.member.name : '';
}

export function addTo<K, V>(map: Map<K, Set<V>>, key: K, value: V): void {
  map.set(key, (map.get(key) ?? new Set<V>()).add(value));
}
