import type { Rule } from '../../diagnostics/rule';
import { treeOf } from '../../fixes/editing/tree';
import { firstThatWorks } from '../../fixes/editing/trial';
import { replacement } from '../../syntax/edits';
import type { Call } from '../../syntax/model';

export const ignoredTrapResult: Rule = {
  name: 'ignored-trap-result',
  severity: 'off',
  summary: "A TRAP's error is never read.",
  reason: `Either the error should be handled, or \`TRAP_IGNORE\` should say that it is dropped on purpose.

The fix uses \`TRAP_IGNORE\`. It is not safe, since it may hide a forgotten check.`,
  example: {
    before: `void CView::Refresh()
    {
    TRAPD(error, RedrawL());
    }`,
    after: `void CView::Refresh()
    {
    TRAP_IGNORE(RedrawL());
    }`,
  },

  check(context) {
    const { graph, model, skipped } = context.analysis;
    return graph.nodes.flatMap(({ operation, site }) => {
      const error = operation.kind === 'enter-trap' ? operation.error : undefined;
      if (error?.kind !== 'local' || error.reads > 0 || site.isInMacro || skipped) return [];
      const useTrapIgnore = (): ReturnType<typeof firstThatWorks> => {
        const [call] = treeOf(model).find(
          (part): part is Call => part.kind === 'call' && part.start === site.span.start,
        );
        const [variable, body] = call?.args ?? [];
        const first = body?.kind === 'statements' ? body.body.body[0] : body;
        const edits =
          variable && first
            ? [replacement(site.span, 'TRAP_IGNORE'), replacement({ start: variable.start, end: first.start }, '')]
            : undefined;
        return firstThatWorks(context, { rule: this.name, subject: error.name }, [
          { title: 'Use `TRAP_IGNORE`', doubt: 'it may hide a forgotten check', edits },
        ]);
      };
      return {
        span: site.span,
        subject: error.name,
        message: `\`${error.name}\` is never read, so a leave here goes unnoticed.`,
        related: [],
        fixes: () => [useTrapIgnore()],
      };
    });
  },
};
