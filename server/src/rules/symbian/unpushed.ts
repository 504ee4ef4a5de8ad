import { groupBy, groupsOf } from '../../../../common/groups';
import type { Site } from '../../flow/graph/graph';
import type { Birth, Sighting, Subject } from '../../flow/interpret/observations';
import {
  buildsOf,
  capitalized,
  describeSubject,
  ifLeaves,
  leavePath,
  noteOnHalfAdoption,
  sightings,
  subjectName,
} from '../../diagnostics/explain';
import { fixerFor, type Attempt } from '../../fixes/editing/batch';
import { hoistProposals } from '../../fixes/cleanup-stack/hoist';
import { pushProposals } from '../../fixes/cleanup-stack/push';
import type { Proposal } from '../../fixes/editing/trial';
import type { Draft, RuleContext } from '../../diagnostics/rule';

/** A finding names at most this many of the places that can leave, the first ones. */
const MAX_LEAVES_SHOWN = 16;

type Exposures = readonly [Sighting<'exposed'>, ...Sighting<'exposed'>[]];

/** One finding for each resource of a kind that some leave would lose. */
export function reportUnpushed(context: RuleContext, rule: string, kind: Birth['kind'], fate: string): Draft[] {
  const exposed = exposures(context, 'leave').filter(({ subject }) => subject.birth.kind === kind);
  const byVariable = groupBy(exposed, ({ subject }) => subject.holder?.place);
  // A handle may be opened in several places, and one push covers them all.
  const attempts = groupsOf(
    exposed,
    ({ subject }) => (kind === 'handle' ? subject.holder?.place : undefined) ?? subject.birth.site.span.start,
  ).map((group): Attempt & { group: Exposures } => ({
    group,
    target: { rule, subject: subjectName(group[0].subject) },
    proposals: () => proposals(context, group, byVariable.get(group[0].subject.holder?.place) ?? []),
  }));
  const fixFor = fixerFor(context, attempts);

  return attempts.map((attempt) => {
    const { group, target } = attempt;
    const [{ subject, at: first }] = group;
    const leaves = groupsOf(group, ({ at }) => at.span.start).slice(0, MAX_LEAVES_SHOWN);
    return {
      span: (subject.holder ?? subject.birth).site.span,
      subject: target.subject,
      message: `${capitalized(describeSubject(subject))} ${fate} if ${ifLeaves(first)}.${noteOnHalfAdoption(context, (group.at(-1) ?? group[0]).at)}`,
      related: leaves.flatMap(([{ at }]) => leavePath(context, at)),
      builds: buildsOf(group),
      causes: [subject.holder?.place.declaredAt ?? subject.birth.site.span],
      fixes: () => [fixFor(attempt)],
    };
  });
}

function* proposals(
  context: RuleContext,
  group: Exposures,
  ofSameVariable: readonly Sighting<'exposed'>[],
): Generator<Proposal | undefined> {
  const [{ subject }] = group;
  yield* subject.holder ? pushProposals(context, group) : hoistProposals(context, subject);
  if (subject.holder && ofSameVariable.length > group.length) yield* pushProposals(context, ofSameVariable);
}

/** Where a leave, or else a C++ exception, would lose something. A call that can do both counts as leaving. */
export function exposures(context: RuleContext, by: 'leave' | 'throw'): Sighting<'exposed'>[] {
  const { throwOnlySites } = context.analysis.reach;
  const resized = resizedWhilePushed(context);
  return sightings(context, 'exposed').filter(
    ({ at, subject }) =>
      throwOnlySites.has(at) === (by === 'throw') &&
      !resized.has(subject.birth.site) &&
      !mayBeAdopted(context, subject),
  );
}

/** The calls that move a cell from under its item. `double-destroy` reports those, and the new cell's fate follows from that. */
export function resizedWhilePushed(context: RuleContext): Set<Site> {
  return new Set(
    sightings(context, 'destroyed-twice').flatMap(({ cause, other }) => (cause === 'deleted' ? other : [])),
  );
}

/** Something was shown the object, or it can end its own life, and the function never takes care of it again. */
function mayBeAdopted({ analysis, names }: RuleContext, { birth, isShared }: Subject): boolean {
  const handovers = analysis.handovers.get(birth.site) ?? [];
  return (
    birth.kind === 'heap' &&
    (isShared === true || names.ownsItself(birth.type?.name ?? '')) &&
    handovers.every(({ how }) => how === 'lost' || how === 'lent')
  );
}
