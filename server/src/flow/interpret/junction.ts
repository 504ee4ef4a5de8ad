// Where paths meet.
//
// Paths that agree on the resources and the cleanup stack differ only in what they know of flags and error codes.
// They are merged where nothing is lost by it, and kept apart up to a limit otherwise. So a push and a pop under the
// same condition stay matched, while a run of unrelated branches does not multiply the paths.
import type { Node, Place, Site } from '../graph';
import { ANYTHING, covers, join, type Scalar } from '../scalars';
import type { Resource, State } from './state';

/** Paths that differ only in their scalars, beyond which they are merged into one. */
const MAX_VARIANTS = 12;

type Scalars = ReadonlyMap<Place, Scalar>;

interface Variant {
  readonly scalars: Scalars;
  /** Its state, until that is sent on. */
  waiting?: State;
}

export class Junction {
  private readonly variants = new Map<string, Variant[]>();
  private waiting: Variant[] = [];

  constructor(private readonly node: Node) {}

  arrive(state: State): void {
    discardDead(state, this.node.index);
    const key = shapeOf(state);
    const variants = this.variants.get(key) ?? [];
    const wider = variants.find(({ scalars }) => coversAll(scalars, state.scalars));
    if (wider) {
      if (wider.waiting) absorb(wider.waiting, state);
      return;
    }

    const twins = variants.filter(({ waiting, scalars }) => waiting && joinsExactly(scalars, state.scalars));
    const merged = variants.length >= MAX_VARIANTS ? variants : twins.slice(0, 1);
    for (const variant of merged) {
      state.scalars = joinAll(variant.scalars, state.scalars);
      if (variant.waiting) absorb(state, variant.waiting);
      variant.waiting = undefined;
    }
    this.variants.set(
      key,
      variants.filter((variant) => !merged.includes(variant)),
    );
    // The wider state may now join another.
    if (merged.length > 0) return this.arrive(state);

    const variant = { scalars: new Map(state.scalars), waiting: state };
    this.variants.get(key)?.push(variant);
    this.waiting.push(variant);
  }

  /** The states that have not yet been sent on. */
  release(): State[] {
    const states = this.waiting.flatMap(({ waiting }) => waiting ?? []);
    for (const variant of this.waiting) variant.waiting = undefined;
    this.waiting = [];
    return states;
  }
}

function discardDead(state: State, index: number): void {
  for (const place of state.scalars.keys()) if (place.lastUse < index) state.scalars.delete(place);
  for (const place of state.references.keys()) {
    const resource = state.resourceIn(place);
    if (place.lastUse < index && resource && !stillMatters(state, resource, place)) state.references.delete(place);
  }
  const held = new Set(state.references.values());
  for (const resource of state.resources.values()) {
    if (!held.has(resource.id) && resource.birth.kind !== 'parameter' && !state.itemOf(resource))
      state.resources.delete(resource.id);
  }
}

/** Whether a place that is never used again still bears on what can go wrong. */
function stillMatters(state: State, resource: Resource, place: Place): boolean {
  if (resource.status === 'ours' || resource.birth.kind === 'parameter' || state.itemOf(resource)) return true;
  return place.kind === 'member' && resource.status === 'destroyed';
}

function shapeOf(state: State): string {
  const at = (site: Site | undefined): number | undefined => site?.span.start;
  const numbering = new Map<number, number>();
  const describe = (id: number | undefined): string => {
    const resource = id === undefined ? undefined : state.resources.get(id);
    if (!resource) return '';
    if (numbering.has(resource.id)) return `#${numbering.get(resource.id) ?? ''}`;
    numbering.set(resource.id, numbering.size);
    const { birth, status, nullness, isShared, refusedAt, unconfirmed } = resource;
    const origin = birth.kind === 'foreign' || status === 'closed' || status === 'foreign' ? undefined : at(birth.site);
    return [
      birth.kind,
      origin,
      status,
      nullness,
      isShared && (status === 'ours' || birth.kind === 'parameter'),
      at(refusedAt),
      unconfirmed.length > 0,
    ].join();
  };

  const references = [...state.references]
    .sort(([a], [b]) => a.id - b.id)
    .map(([place, id]) => `${place.id}=${describe(id)}`);
  const stack = state.stack.map((entry) =>
    entry.kind === 'item' ? `${entry.site.span.start}:${describe(entry.resource)}` : entry.kind,
  );
  const unreferenced = [...state.resources.keys()]
    .filter((id) => !numbering.has(id))
    .map((id) => `${id}:${describe(id)}`);
  const counts = [...state.scalars]
    .filter(([place]) => place.isPopCount)
    .map(([place, { signs, is }]) => `${place.id}:${signs}:${is ?? ''}`);
  return [references, stack, unreferenced, counts.sort(), state.excessPops.length].join('|');
}

/** Only the decisions that both paths took explain how control got here. */
function absorb(survivor: State, other: State): void {
  survivor.decisions = survivor.decisions.filter((decision) => other.decisions.includes(decision));
  for (const place of survivor.references.keys()) {
    const [own, twin] = [survivor.resourceIn(place), other.resourceIn(place)];
    if (own && twin?.unconfirmed.length)
      survivor.update(own, { unconfirmed: [...new Set([...own.unconfirmed, ...twin.unconfirmed])] });
  }
}

function coversAll(wide: Scalars, narrow: Scalars): boolean {
  for (const [place, scalar] of wide) if (!covers(scalar, narrow.get(place) ?? ANYTHING)) return false;
  return true;
}

/** Whether the join allows nothing that neither does: one covers the other, or they differ in one place only. */
function joinsExactly(old: Scalars, added: Scalars): boolean {
  if (coversAll(added, old)) return true;
  const differing = [...new Set([...old.keys(), ...added.keys()])].filter((place) => {
    const [a, b] = [old.get(place) ?? ANYTHING, added.get(place) ?? ANYTHING];
    return !covers(a, b) || !covers(b, a);
  });
  const [place] = differing;
  if (!place || differing.length > 1) return false;
  const [a, b] = [old.get(place) ?? ANYTHING, added.get(place) ?? ANYTHING];
  return (a.is === undefined && b.is === undefined) || [a, b].some(({ isNot }) => isNot?.includes(a.is ?? b.is ?? ''));
}

function joinAll(a: Scalars, b: Scalars): Map<Place, Scalar> {
  const joined = new Map<Place, Scalar>();
  for (const [place, scalar] of a) {
    const either = join(scalar, b.get(place) ?? ANYTHING);
    if (!covers(either, ANYTHING)) joined.set(place, either);
  }
  return joined;
}
