// Questions that lead from one function's analysis to others'.
import { isBuffer } from '../flow/build/amounts';
import { isDeferred, placesAlive, type Node, type Place, type Site, type Start } from '../flow/graph';
import type { Callee, FunctionId } from '../flow/names';
import { ownerOf, qualifiedName } from '../syntax/model';
import type { Analysed } from './program';
import type { Project } from './project';
import type { View } from './view';

/** A node of some function. */
export interface Link {
  readonly file: string;
  /** The function that holds it. */
  readonly caller: string;
  readonly site: Site;
}

export function targetsOf({ definitions, overrides }: Callee): FunctionId[] {
  return [...definitions, ...overrides];
}

export function calleeAt({ operation }: Node): Callee | undefined {
  return operation.kind === 'call' ? operation.callee : undefined;
}

export function analysisById(project: Project, id: FunctionId): Analysed | undefined {
  const definition = project.symbols.definition(id);
  return definition && project.program.analysisOf(definition);
}

export function linkTo({ view }: Analysed, { site }: Pick<Node, 'site'>): Link {
  return { file: view.file, caller: qualifiedName(view.caller), site };
}

/**
 * The shortest chain of calls from a callee to the origin of something. `pick` gives the nodes of a function from which
 * that can come, and the chain ends at one that leads to no body.
 */
export function chainFrom(project: Project, first: Callee, pick: (analysed: Analysed) => readonly Node[]): Link[] {
  const seen = new Set<FunctionId>();
  const queue = [{ callee: first, chain: [] as Link[] }];
  for (const { callee, chain } of queue) {
    for (const id of targetsOf(callee)) {
      const analysed = seen.has(id) ? undefined : analysisById(project, id);
      seen.add(id);
      if (!analysed) continue;
      for (const node of pick(analysed)) {
        const [next, longer] = [calleeAt(node), [...chain, linkTo(analysed, node)]];
        if (!next || targetsOf(next).length === 0) return longer;
        queue.push({ callee: next, chain: longer });
      }
    }
  }
  return [];
}

/** The places at which the function that a view looks out from is started as a thread or a coroutine. */
export function startsOf(project: Project, view: View): (Link & { readonly start: Start })[] {
  const { caller, file } = view;
  const isOurs = (id: FunctionId): boolean => {
    const definition = project.symbols.definition(id);
    return definition?.file === file && qualifiedName(definition.value) === qualifiedName(caller);
  };
  const name = caller.name === 'operator()' ? ownerOf(caller) : caller.name;
  return view.all('starter', name).flatMap(({ value: id }) => {
    const starter = analysisById(project, id);
    return (starter?.analysis.graph.nodes ?? []).flatMap(({ operation, site }) => {
      const targets = operation.kind === 'start' && operation.entry ? operation.entry.definitions : [];
      return starter && operation.kind === 'start' && targets.length === 1 && targets.every(isOurs)
        ? { ...linkTo(starter, { site }), start: operation }
        : [];
    });
  });
}

/** Local arrays that are all on the stack at once, along a chain of calls. */
export interface StackUse {
  readonly bytes: number;
  readonly frames: readonly (Link & { readonly arrays: readonly Place[] })[];
}

/** Longer chains of calls are not followed to their ends. */
const MAX_CALL_DEPTH = 200;
const NO_USE: StackUse = { bytes: 0, frames: [] };

/** The most that a function is known to need. A recursive call counts for nothing, since its depth is unknown. */
export function deepestStack(
  project: Project,
  analysed: Analysed,
  known = new Map<FunctionId, StackUse>(),
  depth = 0,
): StackUse {
  const useOf = (id: FunctionId): StackUse => {
    const callee = known.has(id) || depth > MAX_CALL_DEPTH ? undefined : analysisById(project, id);
    if (callee) known.set(id, NO_USE).set(id, deepestStack(project, callee, known, depth + 1));
    return known.get(id) ?? NO_USE;
  };
  let deepest = NO_USE;
  for (const node of analysed.analysis.graph.nodes.filter((each) => !isDeferred(each))) {
    const arrays = placesAlive(node).filter(
      ({ kind, type, amount }) => kind === 'local' && amount && type && (type.isArray || isBuffer(type)),
    );
    const [only, other] = calleeAt(node)?.definitions ?? [];
    const below = only && !other ? useOf(only) : NO_USE;
    const bytes = arrays.reduce((sum, { amount = 0 }) => sum + amount, below.bytes);
    if (bytes > deepest.bytes) deepest = { bytes, frames: [{ ...linkTo(analysed, node), arrays }, ...below.frames] };
  }
  return deepest;
}
