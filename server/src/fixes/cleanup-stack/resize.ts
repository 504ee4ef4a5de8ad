// A cell that is resized while it is pushed may move, and its item must then be replaced.
import type { RuleContext } from '../../diagnostics/context';
import type { Site } from '../../flow/graph/graph';
import { isItem } from '../../flow/interpret/state';
import type { Step } from '../../flow/interpret/step';
import { isHeapDescriptor, isPlainData } from '../../platform/known-types';
import type { Proposal } from '../editing/proposal';
import { StatementEditor } from '../editing/statement-editor';
import { pushAgain } from './push-plan';

/**
 * Returns undefined unless the call resizes the variable on top of the stack, on every path, and assigns it the result.
 */
export function pushAgainAfter(context: RuleContext, resize: Site): Proposal | undefined {
  const { statement } = resize;
  const assignment = statement?.kind === 'expression' ? statement.expression : undefined;
  if (assignment?.kind !== 'assign' || assignment.target.kind !== 'name' || resize.isInMacro) return undefined;
  const { name } = assignment.target;

  const onEachPath: boolean[] = [];
  context.analysis.retrace((step) => step.site === resize && onEachPath.push(resizesTopItem(step, name)));
  if (onEachPath.length === 0 || onEachPath.includes(false)) return undefined;
  const push = `${context.layout.call('CleanupStack::PushL', name)};`;
  return {
    title: `Push \`${name}\` again at its new address`,
    edits: new StatementEditor(context).insertAfter(statement, ...pushAgain(context, [push])).edits(),
  };
}

function resizesTopItem({ state, node: { operation }, summaryOf }: Step, name: string): boolean {
  if (operation.kind !== 'call') return false;
  const cell = operation.receiver ?? operation.args[0];
  const use = operation.receiver ? summaryOf(operation).receiver : summaryOf(operation).args[0];
  const { kind, type } = cell?.place ?? {};
  const isPlainCell = type !== undefined && (isHeapDescriptor(type.name) || isPlainData(type.name));
  if (use?.onReturn !== 'reallocates' || kind !== 'local' || cell?.place?.name !== name || !isPlainCell) return false;
  const top = state.stack.at(-1);
  return top !== undefined && isItem(top) && top.cleanup !== 'custom' && top.resource === state.resourceOf(cell)?.id;
}
