// Questions about a function that only its callers can answer, and theirs.
import { isInCallback, nodesOfKind, type Graph, type Node, type Place, type Site } from '../flow/graph/graph';
import { conditionsForCalls, type Conditions } from '../flow/outcomes/conditions';
import type { Definition } from '../semantics/definition';
import { isMain } from '../syntax/model';
import { functionsMentioning, linkTo, startsOf, type Link } from './call-graph';
import { callersOf, tablesHolding } from './callers';
import type { Analysed } from './program';
import type { Project } from './project';

/** A question that would take more functions than this gets the answer that reports more. */
export const MAX_FUNCTIONS = 40;
const MAX_CONDITIONS = 32;

export interface Subject extends Analysed {
  readonly definition: Definition;
}

export interface Calls extends Subject {
  readonly calls: readonly Node[];
}

/** The calls of a function. Undefined if there are none, or if it may be called in a way that we do not see. */
function everyCallOf(project: Project, subject: Subject): Calls[] | undefined {
  const { name, role, isExported, isVirtual } = subject.definition.value;
  // Constructors, operators, and the `begin` and `end` of a range are also called where nothing names them.
  if (role !== 'function' || name === 'begin' || name === 'end' || isExported || isVirtual) return undefined;
  if (functionsMentioning(project, name).length > MAX_FUNCTIONS || tablesHolding(project, name).length > 0)
    return undefined;
  const callers = callersOf(project, subject.definition, subject);
  const seen = callers.flatMap(({ definition, analysed, calls, unclear }) =>
    analysed && unclear.length === 0 ? { ...analysed, definition, calls } : [],
  );
  const all = [...seen, ...startersOf(project, subject)];
  return all.length > 0 && seen.length === callers.length ? all : undefined;
}

function startersOf(project: Project, { definition: entry, view }: Subject): Calls[] {
  return view.all('starter', entry.value.name).flatMap(({ value: id }) => {
    const definition = project.symbols.definition(id);
    const isStarter = definition && project.program.startsIn(definition, (each) => each === entry.id).length > 0;
    const analysed = isStarter ? project.program.analysisOf(definition) : undefined;
    const starts = analysed ? nodesOfKind(analysed.analysis.graph, 'start') : [];
    const calls = starts.filter(({ operation }) => operation.entry?.definitions.includes(entry.id));
    return definition && analysed && calls.length > 0 ? { ...analysed, definition, calls } : [];
  });
}

export function isEntry(project: Project, subject: Subject): boolean {
  return isMain(subject.definition.value) || startsOf(project, subject.view).length > 0;
}

function lifted({ analysis, view }: Subject, calls: readonly Node[], conditions: Conditions): Conditions {
  const found = conditionsForCalls(analysis.graph, view, analysis.summaryOf, calls, conditions);
  return found.length > MAX_CONDITIONS || found.some(({ length }) => length === 0) ? [[]] : found;
}

/** Whether every call of the function is seen, and none can meet the conditions. */
export function isRuledOutByCallers(project: Project, subject: Subject, conditions: Conditions): boolean {
  const pending = [{ subject, conditions }];
  for (const { subject: callee, conditions: wanted } of pending) {
    const isOpen = wanted.some(({ length }) => length === 0) || pending.length > MAX_FUNCTIONS;
    const callers = isOpen || isMain(callee.definition.value) ? undefined : everyCallOf(project, callee);
    if (!callers) return false;
    for (const caller of callers) {
      const above = lifted(caller, caller.calls, wanted);
      if (above.length > 0) pending.push({ subject: caller, conditions: above });
    }
  }
  return true;
}

/** Whether some caller gives the parameter a new object that it has no way left to free. */
export function isGivenUp(project: Project, subject: Subject, parameter: number): boolean {
  if (functionsMentioning(project, subject.definition.value.name).length > MAX_FUNCTIONS * 4) return false;
  return callersOf(project, subject.definition, subject).some(({ analysed, calls }) =>
    calls.some(({ operation, barrier }) => {
      const place = operation.kind === 'call' ? operation.args[parameter]?.place : undefined;
      if (!place || !analysed) return false;
      if (place.kind === 'temporary' && place.source?.name === 'release') return true;
      // A handler can still free what a variable holds.
      if (place.kind !== 'temporary' && (place.kind !== 'local' || barrier?.kind === 'try')) return false;
      const { graph, handovers } = analysed.analysis;
      return [...handovers].some(
        ([origin, all]) => holds(graph, place, origin) && all.every(({ how }) => how !== 'escaped'),
      );
    }),
  );
}

/** Whether the place is given what a `new` makes. */
function holds(graph: Graph, place: Place, { operation }: Site): boolean {
  if (operation?.kind !== 'allocate') return false;
  const made = operation.result;
  return (
    place === made ||
    nodesOfKind(graph, 'assign').some(({ operation: { target, value } }) => target === place && value.place === made)
  );
}

/** A chain of calls from `main` or a thread's start that meets the conditions, and lies in no handler. Nearest first. */
export function chainOutsideHandlers(project: Project, subject: Subject, conditions: Conditions): Link[] | undefined {
  const pending = [{ callee: subject, wanted: conditions, chain: [] as Link[] }];
  for (const { callee, wanted, chain } of pending) {
    if (isEntry(project, callee)) return chain;
    // A destructor may run during an unwind, and we do not see all its calls.
    if (pending.length > MAX_FUNCTIONS || callee.definition.value.role === 'destructor') continue;
    for (const { definition, analysed, calls } of callersOf(project, callee.definition, callee)) {
      if (!analysed) continue;
      const caller = { ...analysed, definition };
      for (const call of calls.filter((node) => !node.site.handler && !isInCallback(node))) {
        const above = lifted(caller, [call], wanted);
        if (above.length > 0) pending.push({ callee: caller, wanted: above, chain: [...chain, linkTo(caller, call)] });
      }
    }
  }
  return undefined;
}
