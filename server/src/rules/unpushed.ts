import { groupsOf } from '../../../common/groups';
import type { Birth, Sighting, Subject } from '../flow/observations';
import { buildsOf, capitalized, describeSubject, ifLeaves, leavePath, sightings, subjectName } from './explain';
import { hoistFix } from './fixes/hoist';
import { pushFix } from './fixes/push';
import type { Draft, RuleContext } from './rule';

/** One finding for each resource of a kind that some leave would lose. */
export function reportUnpushed(context: RuleContext, rule: string, kind: Birth['kind'], fate: string): Draft[] {
  const exposed = exposures(context, 'leave').filter(({ subject }) => subject.birth.kind === kind);
  // A handle may be opened in several places, and one push covers them all.
  return groupsOf(
    exposed,
    ({ subject }) => (kind === 'handle' ? subject.holder?.place : undefined) ?? subject.birth.site.span.start,
  ).map((group) => {
    const [first] = group;
    const { subject } = first;
    const target = { rule, subject: subjectName(subject) };
    const leaves = groupsOf(group, ({ at }) => at.span.start).map(([{ at }]) => at);
    const ofSameVariable = exposed.filter((other) => other.subject.holder?.place === subject.holder?.place);
    return {
      span: (subject.holder ?? subject.birth).site.span,
      subject: target.subject,
      message: `${capitalized(describeSubject(subject))} ${fate} if ${ifLeaves(first.at)}.`,
      related: leaves.flatMap((site) => leavePath(context, site)),
      builds: buildsOf(group),
      causes: [subject.holder?.place.declaredAt ?? subject.birth.site.span],
      fixes: () => [
        subject.holder
          ? (pushFix(context, target, group) ?? pushFix(context, target, ofSameVariable))
          : hoistFix(context, target, first),
      ],
    };
  });
}

/** Where a leave, or else a C++ exception, would lose something. A call that can do both counts as leaving. */
export function exposures(context: RuleContext, by: 'leave' | 'throw'): Sighting<'exposed'>[] {
  const { throwOnlySites } = context.analysis.reach;
  return sightings(context, 'exposed').filter(
    ({ at, subject }) => throwOnlySites.has(at) === (by === 'throw') && !mayBeAdopted(context, subject),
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
