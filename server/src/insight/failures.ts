// The ways in which an operation can fail, and where each of them ends.
import { describeErrorCode, errorCode } from '../../../common/error-codes';
import { stopOf } from '../flow/graph/exceptions';
import { catcherOfLeave, type Node, type Site } from '../flow/graph/graph';
import { analysisById, calleeAt, callersOf, linkTo, startsOf, targetsOf, type Link } from '../program/call-graph';
import type { Analysed } from '../program/program';
import type { Project } from '../program/project';
import type { Definition } from '../semantics/definition';
import type { FunctionId } from '../semantics/names';

/** No more functions than this are visited to answer one question. */
const MAX_FUNCTIONS = 200;

export const LEAVE = Symbol('leave');
/** A leave, or the type of a C++ exception. */
export type Failure = typeof LEAVE | string;

export interface Subject extends Analysed {
  readonly definition: Definition;
}

export interface Landing extends Link {
  /** `unseen`: it leaves a function that nothing in the project calls. */
  readonly kind: 'trap' | 'catch' | 'noexcept' | 'thread' | 'main' | 'unseen';
  readonly isDoubtful?: boolean;
}

export function failuresAt({ analysis: { reach } }: Analysed, node: Node): Failure[] {
  const canLeave = [...reach.leaves, ...reach.stoppedLeaves].some((leave) => leave.node === node);
  const types = reach.throws.filter((thrown) => thrown.node === node).map(({ type }) => type);
  return [...(canLeave ? ([LEAVE] as const) : []), ...types];
}

export function failuresOf({ analysis: { summary } }: Analysed): Failure[] {
  return [...(summary.leaves === 'never' ? [] : ([LEAVE] as const)), ...summary.throws];
}

/** Where a failure at a node ends, if it does so before it leaves the function. */
export function landingWithin(analysed: Analysed, node: Node, failure: Failure): Landing | undefined {
  const leaveCatcher = failure === LEAVE ? catcherOfLeave(node) : undefined;
  const stop =
    failure === LEAVE ? leaveCatcher && { barrier: leaveCatcher } : stopOf(node.barrier, failure, analysed.view);
  if (!stop) return undefined;
  const { barrier, catch: clause, isDoubtful } = { catch: undefined, isDoubtful: false, ...stop };
  const site = clause ? { ...barrier.site, span: clause.handler.head } : barrier.site;
  const border = barrier.kind === 'border' ? barrier.border : undefined;
  const kind =
    barrier.kind === 'trap'
      ? 'trap'
      : !border
        ? 'catch'
        : border === 'noexcept'
          ? border
          : border === 'callback'
            ? 'unseen'
            : 'thread';
  return { ...linkTo(analysed, { site }), kind, isDoubtful };
}

export function siteOfName({ analysis: { model } }: Analysed): Site {
  return { span: model.nameSpan, label: model.name, builds: [], guards: [], isInMacro: false, ignoresThrows: false };
}

/** Where a failure ends if it cannot get out of the function, or if the function is where a thread begins. */
export function landingAtEdge(project: Project, analysed: Analysed, failure: Failure): Landing | undefined {
  const { view } = analysed;
  const link = linkTo(analysed, { site: siteOfName(analysed) });
  if (failure !== LEAVE && view.isNoexcept) return { ...link, kind: 'noexcept' };
  if (/^(E32Main|main)$/.test(link.caller)) return { ...link, kind: 'main' };
  return startsOf(project, view).length > 0 ? { ...link, kind: 'thread' } : undefined;
}

/** Everywhere that a failure which reaches the edge of a function can end, nearest first. */
export function landingsAbove(project: Project, first: Subject, failure: Failure): Landing[] {
  const landings: Landing[] = [];
  const queue = new Map([[first.definition.id, first]]);
  for (const subject of queue.values()) {
    const edge = landingAtEdge(project, subject, failure);
    const callers = edge ? [] : callersOf(project, subject.definition);
    if (callers.length === 0)
      landings.push(edge ?? { ...linkTo(subject, { site: siteOfName(subject) }), kind: 'unseen' });
    for (const { definition, analysed, nodes } of callers) {
      for (const node of nodes) {
        const landing = landingWithin(analysed, node, failure);
        if (landing) landings.push(landing);
        else if (queue.size < MAX_FUNCTIONS && !queue.has(definition.id))
          queue.set(definition.id, { ...analysed, definition });
      }
    }
  }
  return [...new Map(landings.map((landing) => [`${landing.file} ${landing.site.span.start}`, landing])).values()];
}

export interface Codes {
  /** Such as "KErrNoMemory (-4)". */
  readonly known: readonly string[];
  readonly hasOthers: boolean;
}

/** The codes with which some nodes can leave, as far as the code below them names those. */
export function codesFrom(project: Project, first: readonly Node[]): Codes {
  const codes = new Set<string | undefined>();
  const seen = new Set<FunctionId>();
  const nodes = [...first];
  for (const node of nodes) {
    const callee = calleeAt(node);
    const targets = callee && callee.stated?.leaves === undefined ? targetsOf(callee) : [];
    if (targets.length === 0 || seen.size > MAX_FUNCTIONS) codes.add(codeAt(node));
    for (const id of seen.size > MAX_FUNCTIONS ? [] : targets.filter((target) => !seen.has(target))) {
      seen.add(id);
      nodes.push(...(analysisById(project, id)?.analysis.reach.leaves.map((leave) => leave.node) ?? []));
    }
  }
  return { known: [...codes].filter((code) => code !== undefined), hasOthers: codes.has(undefined) };
}

export function codeAt({ operation }: Node): string | undefined {
  const describe = (code: string | number): string => {
    const number = typeof code === 'number' ? code : errorCode(code);
    return number === undefined ? String(code) : describeErrorCode(number);
  };
  if (operation.kind !== 'call') return describe('KErrNoMemory');
  const { callee, args } = operation;
  const allocates =
    /^(LeaveNoMemory|LeaveIfNull|(Re)?Alloc\w*LC?)$/.test(callee.name) ||
    (/^(HBufC|RBuf|R\w*Array)/.test(callee.lineage[0] ?? '') &&
      /^(New|Create|Append|Insert|Reserve)/.test(callee.name));
  const code = allocates ? 'KErrNoMemory' : /^Leave(IfError)?$/.test(callee.name) ? args[0]?.constant?.is : undefined;
  return code === undefined ? undefined : describe(code);
}
