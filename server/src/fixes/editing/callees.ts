// The code that a call may run.
import type { RuleContext } from '../../diagnostics/context';
import type { Analysis } from '../../flow/analyse';
import type { CallOperation, Node } from '../../flow/graph/graph';

const MAX_FUNCTIONS = 200;

export function bodiesOf(context: RuleContext, { callee }: CallOperation): Analysis[] {
  return [...callee.definitions, ...callee.overrides].flatMap((id) => context.analysisOf(id) ?? []);
}

/** The functions that some nodes lead to, by the calls that `follows` picks. Undefined if they are too many to read. */
export function functionsReached(
  context: RuleContext,
  nodes: readonly Node[],
  follows: (call: CallOperation) => boolean = () => true,
): Analysis[] | undefined {
  const reached = new Map<string, Analysis | undefined>();
  const addCallees = (from: readonly Node[]): void => {
    for (const { operation } of from) {
      if (operation.kind !== 'call' || !follows(operation)) continue;
      for (const id of [...operation.callee.definitions, ...operation.callee.overrides])
        if (!reached.has(id)) reached.set(id, context.analysisOf(id));
    }
  };
  addCallees(nodes);
  for (const analysis of reached.values()) {
    if (reached.size > MAX_FUNCTIONS) return undefined;
    addCallees(analysis?.graph.nodes ?? []);
  }
  return [...reached.values()].filter((analysis) => analysis !== undefined);
}
