import { groupsOf } from '../../../../common/groups';
import { hazards } from '../../diagnostics/hazards';
import { at, branchesTaken } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { calleeNameAt } from '../../flow/graph/sites';
import { looksLike } from '../../platform/guesses';

export const useAfterDestroy: Rule = {
  name: 'use-after-destroy',
  severity: 'warning',
  summary: 'An object is used after `delete`, `PopAndDestroy` or an LD call.',
  reason: `The memory often still looks right, so the code works until the day that it ends in KERN-EXEC 3.

Wait, progress and note dialogs outlive their \`ExecuteLD\`, and are let pass.`,
  example: {
    before: `TInt CStore::SizeL(TInt aId)
    {
    CItem* item = ReadLC(aId);
    CleanupStack::PopAndDestroy(item);
    return item->Size();
    }`,
    after: `TInt CStore::SizeL(TInt aId)
    {
    CItem* item = ReadLC(aId);
    const TInt size = item->Size();
    CleanupStack::PopAndDestroy(item);
    return size;
    }`,
  },

  check(context) {
    const uses = hazards(context, 'used-after-destroy').filter(
      ({ operand, destroyedAt }) =>
        !(
          looksLike.destroyingItsObject(calleeNameAt(destroyedAt)) && context.names.ownsItself(operand.type?.name ?? '')
        ),
    );
    return groupsOf(uses, ({ destroyedAt, operand }) => `${destroyedAt.span.start} ${operand.place?.id ?? ''}`).map(
      ([hazard]) => {
        const { operand, destroyedAt, builds } = hazard;
        const name = operand.place?.name ?? '';
        const kind = hazard.at.operation?.kind;
        const use = kind === 'delete' ? 'deleted again' : kind === 'return' ? 'returned' : 'used';
        return {
          span: hazard.at.isInMacro ? hazard.at.span : { start: operand.span.start, end: operand.span.end },
          subject: name,
          message: `\`${name}\` is ${use} after \`${destroyedAt.label}\` has destroyed it (often KERN-EXEC 3).`,
          related: [at(destroyedAt, `${name} is destroyed here`), ...branchesTaken(context, hazard, destroyedAt)],
          builds,
        };
      },
    );
  },
};
