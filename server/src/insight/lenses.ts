// What can arrive at each TRAP and each handler.
import { groupsOf } from '../../../common/groups';
import { typeName } from '../diagnostics/throws';
import { catcherOfLeave } from '../flow/graph/graph';
import { linkTo, type Link } from '../program/call-graph';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { Span } from '../syntax/model';
import type { AnalysedFunction } from './failures';
import { codesFrom } from './leave-codes';
import { functionsIn } from './locate';
import { describeCodes } from './wording';

const MAX_TYPES = 4;

export interface Lens {
  readonly span: Span;
  readonly title: string;
  /** The places in the same function from which a leave or an exception can arrive. */
  readonly sources: readonly Link[];
}

/**
 * A handler that no known throw reaches gets no lens.
 * It may still be needed, since most code that throws is not in the project.
 */
export function lensesIn(project: Project, file: SourceFile): Lens[] {
  if (![...file.model.words].some((word) => /TRAP|catch/i.test(word))) return [];
  return functionsIn(project, file, { start: 0, end: file.text.length })
    .flatMap((analysed) => [...(project.isSymbian ? trapLenses(project, analysed) : []), ...handlerLenses(analysed)])
    .sort((a, b) => a.span.start - b.span.start);
}

function trapLenses(project: Project, analysed: AnalysedFunction): Lens[] {
  const trapped = analysed.analysis.reach.stoppedLeaves.flatMap(({ node }) => {
    const trap = catcherOfLeave(node);
    return trap?.kind === 'trap' ? { node, span: trap.site.span } : [];
  });
  return groupsOf(trapped, ({ span }) => span.start).map((group) => {
    const nodes = group.map(({ node }) => node);
    const sources = groupsOf(nodes, ({ site }) => site.span.start).map(([node]) => linkTo(analysed, node));
    const from = sources.length > 1 ? `${sources.length} places` : (sources[0]?.site.label ?? '');
    const codes = describeCodes(codesFrom(project, nodes));
    return { span: group[0].span, title: `Traps leaves from ${from}${codes && `: ${codes}`}`, sources };
  });
}

function handlerLenses(analysed: AnalysedFunction): Lens[] {
  const caught = analysed.analysis.reach.throws.flatMap(({ node, type, stop }) =>
    stop?.catch && !stop.barrier.site.isInMacro
      ? {
          node,
          span: stop.catch.handler.head,
          name: `${stop.isDoubtful ? 'perhaps ' : ''}${typeName(type, analysed.view)}`,
        }
      : [],
  );
  return groupsOf(caught, ({ span }) => span.start).map((group) => {
    const names = [...new Set(group.map(({ name }) => name))];
    const more = names.length > MAX_TYPES ? ` and ${names.length - MAX_TYPES} more` : '';
    const sources = groupsOf(group, ({ node }) => node.site.span.start).map(([{ node }]) => linkTo(analysed, node));
    return { span: group[0].span, title: `Catches ${names.slice(0, MAX_TYPES).join(', ')}${more}`, sources };
  });
}
