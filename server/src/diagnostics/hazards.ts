import { commonBuilds } from '../domain/summary';
import type { Hazard, Route, Sighting } from '../flow/interpret/observations';
import type { BuildCondition } from '../syntax/model';
import type { RuleContext } from './context';

export function sightings<K extends Hazard['kind']>({ analysis }: RuleContext, kind: K): Sighting<K>[] {
  return analysis.sightings
    .filter((sighting): sighting is Sighting<K> => sighting.kind === kind)
    .sort((a, b) => a.at.span.start - b.at.span.start);
}

export function buildsOf(routes: readonly Route[]): BuildCondition[] {
  return commonBuilds(routes.map(({ builds }) => builds));
}
