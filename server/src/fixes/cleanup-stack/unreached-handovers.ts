// The analysis skips a path that seems impossible. If that path ends the object or hands it on, it still needs a pop.
import type { Analysis } from '../../flow/analyse';
import { isLocal, type Node, type Place } from '../../flow/graph/graph';
import type { Handover, Subject } from '../../flow/interpret/observations';
import { operandsOf, useOf } from '../audit/operands';
import { PointsTo } from '../audit/points-to';

export function unreachedHandovers(analysis: Analysis, { holder, origin }: Subject): Handover[] {
  const followed = new Set(analysis.handovers.get(origin.site)?.map(({ node }) => node));
  return analysis.graph.nodes.flatMap((node) => {
    const { site } = node;
    const how = holder && site.span.start > origin.site.span.end && handoverAt(analysis, node, holder.place);
    return how && !followed.has(node) && !PointsTo.of(analysis).visited.has(node) ? { how, node, site } : [];
  });
}

function handoverAt(analysis: Analysis, { operation }: Node, variable: Place): Handover['how'] | undefined {
  const operand = operandsOf(operation).find(({ place, form }) => place === variable && form === 'value');
  if (!operand) return undefined;
  if (operation.kind === 'delete') return 'deleted';
  if (operation.kind === 'return' || (operation.kind === 'assign' && !isLocal(operation.target))) return 'given-first';
  const use = operation.kind === 'call' ? useOf(analysis, operation, operand) : undefined;
  switch (use?.onReturn) {
    case 'destroys':
      return 'destroyed';
    case 'closes':
    case 'releases':
      return 'closed';
    case 'takes':
    case 'collects':
      return use.onLeave === 'borrows' ? 'given-last' : 'given-first';
    default:
      return undefined;
  }
}
