// The code that a program runs with no cleanup stack, or outside every TRAP. It works until something in it pushes.
import { remember } from '../../../common/remember';
import { catcherOfLeave } from '../flow/graph/graph';
import type { FunctionId } from '../semantics/names';
import { analysisById, calleeAt, targetsOf } from './call-graph';
import type { Project } from './project';

const ENTRY = 'E32Main';

const known = new WeakMap<Project, { readonly revision: number; readonly functions: ReadonlySet<FunctionId> }>();
/** By a function's list of all its callees, which outlasts the edits that do not bear on it. */
const untrapped = new WeakMap<readonly FunctionId[], readonly FunctionId[]>();

/** Whether some program's entry reaches a function so. An entry that has both is taken to use them as they are meant. */
export function runsUnprepared(project: Project, id: FunctionId): boolean {
  const { symbols, lookUps } = project;
  const earlier = known.get(project);
  const functions =
    earlier?.revision === symbols.revision
      ? earlier.functions
      : lookUps.notingIn(
          undefined,
          () => new Set([...reachedWithout(project, 'CTrapCleanup'), ...reachedWithout(project, 'TRAP')]),
        );
  known.set(project, { revision: symbols.revision, functions });

  lookUps.footprint?.words.add(ENTRY);
  for (const each of functions) lookUps.footprint?.functions.add(each);
  return functions.has(id);
}

function reachedWithout(project: Project, need: 'CTrapCleanup' | 'TRAP'): Set<FunctionId> {
  const entries = project.symbols.get('definition', ENTRY).filter((entry) => !entry.mentions(need));
  const reached = new Set(entries.map(({ id }) => id));
  const prepared: FunctionId[] = [];
  for (const id of reached) {
    const { summary, callees = [] } = project.program.factsOf(id) ?? {};
    if (!summary) continue;
    // A program whose pushes already seem to lack it gets it in some way that is out of sight.
    if (need === 'TRAP' ? summary.needsTrap : summary.installsCleanupStack || summary.needsCleanupStack) {
      prepared.push(id);
      continue;
    }
    const next = need === 'TRAP' ? remember(untrapped, callees, () => untrappedCalleesOf(project, id)) : callees;
    for (const callee of next) reached.add(callee);
  }
  for (const id of prepared) reached.delete(id);
  return reached;
}

function untrappedCalleesOf(project: Project, id: FunctionId): FunctionId[] {
  return (analysisById(project, id)?.analysis.graph.nodes ?? []).flatMap((node) => {
    const callee = catcherOfLeave(node) ? undefined : calleeAt(node);
    return callee ? targetsOf(callee) : [];
  });
}
