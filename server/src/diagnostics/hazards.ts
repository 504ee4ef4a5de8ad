import { commonBuilds } from '../domain/summary';
import type { PathCondition, Hazard } from '../flow/interpret/observations';
import type { BuildCondition } from '../syntax/model';
import type { RuleContext } from './context';

export function hazards<K extends Hazard['kind']>({ analysis }: RuleContext, kind: K): Hazard<K>[] {
  return analysis.hazards
    .filter((hazard): hazard is Hazard<K> => hazard.kind === kind)
    .sort((a, b) => a.at.span.start - b.at.span.start);
}

export function buildsOf(routes: readonly PathCondition[]): BuildCondition[] {
  return commonBuilds(routes.map(({ builds }) => builds));
}
