// Finds the code that a program runs with no cleanup stack, or outside every TRAP. A fix must not add a push there.
import { catcherOfLeave } from '../flow/graph/graph';
import { Query } from '../incremental/kinds';
import type { FunctionId } from '../semantics/names';
import { calleeAt, targetsOf } from './call-graph';
import type { Project } from './project';

const ENTRY = 'E32Main';

const UNPREPARED = new Query(
  'unprepared',
  (project: Project) => new Set([...reachedWithout(project, 'CTrapCleanup'), ...reachedWithout(project, 'TRAP')]),
);
const RUNS_UNPREPARED = new Query('runs unprepared', ({ database }: Project, id) => database.get(UNPREPARED).has(id));
const UNTRAPPED_CALLEES = new Query('untrapped callees', untrappedCalleesOf);

/**
 * Whether a program reaches the function in that state. An `E32Main` that names both `CTrapCleanup` and `TRAP` is
 * trusted to use them correctly.
 */
export function runsUnprepared({ database }: Project, id: FunctionId): boolean {
  return database.get(RUNS_UNPREPARED, id);
}

function reachedWithout({ database, program, symbols }: Project, need: 'CTrapCleanup' | 'TRAP'): Set<FunctionId> {
  const entries = symbols.get('definition', ENTRY).filter(({ id }) => !symbols.definition(id)?.mentions(need));
  const reached = new Set(entries.map(({ id }) => id));
  const prepared: FunctionId[] = [];
  for (const id of reached) {
    const summary = program.summaryOf(id);
    if (!summary) continue;
    // If existing pushes already seem to lack the stack or the TRAP, the program must get it in
    // some way that we cannot see.
    if (need === 'TRAP' ? summary.needsTrap : summary.installsCleanupStack || summary.needsCleanupStack) {
      prepared.push(id);
      continue;
    }
    const next = need === 'TRAP' ? database.get(UNTRAPPED_CALLEES, id) : program.calleesOf(id);
    for (const callee of next) reached.add(callee);
  }
  for (const id of prepared) reached.delete(id);
  return reached;
}

function untrappedCalleesOf({ program, symbols }: Project, id: FunctionId): FunctionId[] {
  const definition = symbols.definition(id);
  return ((definition && program.graphOf(definition))?.nodes ?? []).flatMap((node) => {
    const callee = catcherOfLeave(node) ? undefined : calleeAt(node);
    return callee ? targetsOf(callee) : [];
  });
}
