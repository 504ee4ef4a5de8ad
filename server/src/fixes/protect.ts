// The fix for an object or a handle that a leave would lose: keep it on the cleanup stack.
import { groupBy } from '../../../common/groups';
import type { RuleContext } from '../diagnostics/context';
import type { Fix } from '../diagnostics/diagnostic';
import { exposures, type Leak } from '../diagnostics/leaks';
import { subjectName } from '../diagnostics/wording';
import type { Place } from '../flow/graph/graph';
import { hoistProposals } from './cleanup-stack/hoist-object';
import { pushProposals } from './cleanup-stack/push';
import type { Proposal } from './editing/proposal';
import { fixerFor } from './editing/trial-batches';

/** Returns a function that gives the fix for one of `leaks`, which are all that `rule` found in this function. */
export function protectingFixer(
  context: RuleContext,
  rule: string,
  leaks: readonly Leak[],
): (leak: Leak) => Fix | undefined {
  let byVariable: Map<Place | undefined, Leak> | undefined;

  function* proposals(leak: Leak): Generator<Proposal | undefined> {
    const [{ subject }] = leak;
    if (!subject.holder) {
      yield* hoistProposals(context, subject);
      return;
    }
    yield* pushProposals(context, leak);

    // A variable may hold several objects in turn, and then one push may have to cover them all.
    byVariable ??= groupBy(exposures(context, 'leave'), (each) => each.subject.holder?.place);
    const all = byVariable
      .get(subject.holder.place)
      ?.filter((each) => each.subject.origin.kind === subject.origin.kind);
    if (all && all.length > leak.length) yield* pushProposals(context, all);
  }

  const requests = new Map(
    leaks.map((leak) => [
      leak,
      { target: { rule, subject: subjectName(leak[0].subject) }, proposals: () => proposals(leak) },
    ]),
  );
  const fixFor = fixerFor(context, [...requests.values()]);
  return (leak) => {
    const request = requests.get(leak);
    return request && fixFor(request);
  };
}
