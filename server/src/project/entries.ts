// The code that a program runs with no cleanup stack, or outside every TRAP. It works until something in it pushes.
import { catcherOfLeave } from '../flow/graph';
import type { FunctionId } from '../flow/names';
import { analysisById, calleeAt, targetsOf } from './call-graph';
import type { Project } from './project';

const ENTRY = 'E32Main';

const known = new WeakMap<Project, { readonly revision: number; readonly functions: ReadonlySet<FunctionId> }>();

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
    const analysis = analysisById(project, id)?.analysis;
    if (!analysis) continue;
    // A program whose pushes already seem to lack it gets it in some way that is out of sight.
    const { installsCleanupStack, needsCleanupStack, needsTrap } = analysis.summary;
    if (need === 'TRAP' ? needsTrap : installsCleanupStack || needsCleanupStack) {
      prepared.push(id);
      continue;
    }
    for (const node of analysis.graph.nodes) {
      const callee = need === 'TRAP' && catcherOfLeave(node) ? undefined : calleeAt(node);
      for (const target of callee ? targetsOf(callee) : []) reached.add(target);
    }
  }
  for (const id of prepared) reached.delete(id);
  return reached;
}
