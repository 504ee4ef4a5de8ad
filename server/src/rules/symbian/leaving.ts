import { groupsOf } from '../../../../common/groups';
import { commonBuilds } from '../../domain/summary';
import { leavePath } from '../../diagnostics/explain';
import type { Draft, RuleContext } from '../../diagnostics/rule';

/** A finding on the name of a function that should not leave, if it can. */
export function reportLeaving(
  context: RuleContext,
  describe: (through: string) => string,
  fixes: Draft['fixes'],
): Draft[] {
  const { model, reach } = context.analysis;
  const leaves = reach.leaves.filter(({ isFromQt }) => !isFromQt);
  const sites = groupsOf(leaves, ({ site }) => site.span.start).map(([{ site }]) => site);
  const [first] = sites;
  if (!first) return [];
  return [
    {
      span: model.nameSpan,
      subject: '',
      message: describe(`through \`${first.label}\`${sites.length > 1 ? ` and ${sites.length - 1} more` : ''}`),
      related: sites.flatMap((site) => leavePath(context, site)),
      builds: commonBuilds(leaves.map(({ site }) => site.builds)),
      causes: sites.map(({ span }) => span),
      fixes,
    },
  ];
}
