// Inlay hints, which show inside the code what it does not say itself.
import { groupsOf } from '../../../common/groups';
import { typeName } from '../diagnostics/throws';
import { listed } from '../diagnostics/wording';
import type { Node } from '../flow/graph/graph';
import { stackStatesOf, type StackStates } from '../flow/stack-states';
import { looksLike } from '../platform/guesses';
import { suffixOf } from '../platform/suffixes';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { Span } from '../syntax/model';
import type { AnalysedFunction } from './failures';
import { functionsIn } from './locate';
import { itemName } from './wording';

export interface HintSettings {
  readonly pops: boolean;
  readonly hiddenFailures: boolean;
  readonly depth: boolean;
}

export interface Hint {
  readonly offset: number;
  readonly label: string;
  readonly tooltip: string;
}

export function hintsIn(project: Project, file: SourceFile, span: Span, settings: HintSettings): Hint[] {
  const hints = functionsIn(project, file, span).flatMap((analysed) => {
    const { nodes } = analysed.analysis.graph;
    const followsStack = project.isSymbian && (settings.depth || (settings.pops && nodes.some(isBarePop)));
    const stackStates: StackStates = followsStack ? stackStatesOf(analysed.analysis) : new Map();
    return [
      ...(settings.pops ? nodes.flatMap((node) => popHint(node, stackStates)) : []),
      ...(settings.hiddenFailures ? [...(project.isSymbian ? leaveHints(analysed) : []), ...throwHints(analysed)] : []),
      ...(settings.depth ? depthHints(analysed, stackStates) : []),
    ];
  });
  const inside = hints.filter(({ offset }) => span.start <= offset && offset <= span.end);
  return groupsOf(inside, ({ offset, label }) => `${offset} ${label}`)
    .map(([hint]) => hint)
    .sort((a, b) => a.offset - b.offset);
}

function isBarePop({ operation, site }: Node): boolean {
  return operation.kind === 'pop' && !operation.expected && !site.isInMacro;
}

function popHint(node: Node, stackStates: StackStates): Hint[] {
  const { operation } = node;
  const stacks = stackStates.get(node) ?? [];
  if (operation.kind !== 'pop' || !isBarePop(node) || stacks.length === 0) return [];
  if (!stacks.every(({ items, count }) => count && count <= items.length)) return [];
  const choices = new Set(stacks.map(({ items, count }) => items.slice(0, count).map(itemName).join(', ')));
  const names = [...choices].sort().join(' or ');
  const [count] = operation.call.args;
  return [
    {
      offset: count?.end ?? operation.call.end - 1,
      label: count ? `: ${names}` : names,
      tooltip: `This takes ${names} off the cleanup stack.`,
    },
  ];
}

function leaveHints({ analysis: { reach } }: AnalysedFunction): Hint[] {
  return [...reach.leaves, ...reach.stoppedLeaves]
    .filter(
      ({ node: { operation }, site }) =>
        (site.isInMacro || (operation.kind === 'call' && !site.label.startsWith('operator'))) &&
        !suffixOf(site.label) &&
        !looksLike.leavingByName(site.label),
    )
    .map(({ site }) => ({
      offset: site.span.end,
      label: 'L',
      tooltip: `${site.label} can leave, although its name does not say so.`,
    }));
}

function throwHints({ analysis: { reach }, view }: AnalysedFunction): Hint[] {
  const hidden = reach.throws.filter(
    ({ node }) => node.operation.kind === 'call' && !looksLike.throwingByName(node.site.label),
  );
  return groupsOf(hidden, ({ node }) => node.site.span.end).map((group) => {
    const { span, label } = group[0].node.site;
    return {
      offset: span.end,
      label: '↯',
      tooltip: `${label} can throw ${listed([...new Set(group.map(({ type }) => typeName(type, view)))])}.`,
    };
  });
}

/**
 * Shows the depth of the cleanup stack after each statement that changes it.
 * Inside a TRAP, it counts from the TRAP's mark.
 */
function depthHints({ analysis: { graph } }: AnalysedFunction, stackStates: StackStates): Hint[] {
  const depthAt = (node: Node | undefined): string => {
    const depths = ((node && stackStates.get(node)) ?? []).map(({ items, isPartial }) =>
      isPartial ? '?' : String(items.length),
    );
    return [...new Set(depths)].sort().join(' or ');
  };
  return graph.nodes.flatMap((node) => {
    const { operation, site, next } = node;
    const after = ['call', 'push', 'pop'].includes(operation.kind) ? depthAt(next[0]) : '';
    if (
      !site.statement ||
      after === '' ||
      after === depthAt(node) ||
      !['expression', 'declaration'].includes(site.statement.kind)
    )
      return [];
    return {
      offset: site.statement.end,
      label: ` depth ${after}`,
      tooltip: 'How many items this function has on the cleanup stack after this.',
    };
  });
}
