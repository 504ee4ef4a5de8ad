import type { FunctionModel } from '../syntax/model';
import { buildGraph } from './build/build-graph';
import { GraphTooLarge, MAX_NODES } from './build/builder';
import { summaryOfCall, type SummaryLookup } from './call-summary';
import type { CallOperation, Graph, LoopInfo, Site } from './graph';
import { explore, MAX_STEPS } from './interpret/explore';
import type { Journal } from './interpret/journal';
import type { FunctionId, Names } from './names';
import type { Observations } from './observations';
import { computeReach, type Reach } from './reach';
import { summarize } from './summarize';
import type { Summary } from './summary';

/** All that is known of one function. */
export interface Analysis extends Observations {
  readonly model: FunctionModel;
  readonly graph: Graph;
  readonly reach: Reach;
  readonly summary: Summary;
  /** Why it was not analysed whole, if it was not. */
  readonly skipped?: string;
}

/** Undefined if the function is too large. */
export function tryBuildGraph(names: Names): Graph | undefined {
  try {
    return buildGraph(names);
  } catch (error) {
    if (error instanceof GraphTooLarge) return undefined;
    throw error;
  }
}

export const TOO_LARGE = `it has more than ${MAX_NODES} operations`;

export function calleesOf(graph: Graph): FunctionId[] {
  const callees = graph.nodes.flatMap(({ operation }) =>
    operation.kind === 'call' ? [...operation.callee.definitions, ...operation.callee.overrides] : [],
  );
  return [...new Set(callees)];
}

export function analyse(graph: Graph, names: Names, lookUp: SummaryLookup): Analysis {
  const model = names.caller;
  const summaries = new Map<CallOperation, Summary>();
  const summaryOf = (call: CallOperation): Summary => {
    const summary = summaries.get(call) ?? summaryOfCall(call, lookUp);
    summaries.set(call, summary);
    return summary;
  };

  const reach = computeReach(graph, names, summaryOf);
  const exploration = explore(graph, names, summaryOf);
  const { journal, isComplete } = exploration;
  const skipped =
    model.errorAt !== undefined
      ? 'it has a syntax error'
      : isComplete
        ? undefined
        : `its paths take more than ${MAX_STEPS} steps`;

  // The paths that push three times and pop twice are not the ones that run.
  const isCounted = pilesUpOnPurpose(journal);
  const depthKinds = ['wrong-pop', 'popped-past-trap', 'left-in-trap'];
  return {
    model,
    graph,
    reach,
    skipped,
    summary: summarize({ model, graph, reach, summaryOf, exploration: skipped || isCounted ? undefined : exploration }),
    sightings: journal.sightings.filter(
      ({ kind }) =>
        !isCounted || !(depthKinds.includes(kind) || kind === 'used-after-destroy' || kind === 'destroyed-twice'),
    ),
    exits: isCounted || model.errorAt !== undefined ? [] : journal.returns.map(({ exit }) => exit),
    handovers: journal.handovers,
    popped: journal.popped,
    popsOf: journal.popsOf,
    arrayPushes: journal.arrayPushes,
  };
}

/** Whether one loop pushes items that another loop, or a count that we do not follow, pops later. */
function pilesUpOnPurpose({ pilingPushes, popsOf }: Journal): boolean {
  const isInside = (site: Site, loop: LoopInfo | undefined): boolean => {
    for (let around = site.loop; around; around = around.outer) if (around === loop) return true;
    return false;
  };
  return [...pilingPushes].some((push) => {
    const pops = [...(popsOf.get(push) ?? [])];
    if (pops.some(([pop]) => isInside(pop, push.loop))) return false;
    return pops.some(
      ([pop, count]) =>
        (pop.loop && !isInside(push, pop.loop)) ||
        count === 'variable' ||
        (count === 'constant' && push.loop?.isCounted),
    );
  });
}
