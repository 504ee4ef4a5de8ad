// Whether the program ends once an exception has been thrown, so that nothing which it leaks is missed.
import type { Throw } from '../flow/graph/exceptions';
import { isInCallback, nodesOfKind, type Node } from '../flow/graph/graph';
import { stopOf, type Stop } from '../flow/graph/handlers';
import { isMain } from '../syntax/model';
import { isEntry, MAX_FUNCTIONS, type Calls, type Subject } from './ascent';
import { functionsMentioning } from './call-graph';
import { callersOf, tablesHolding } from './callers';
import { isClient, isLibrary, programsOf } from './clients';
import type { Project } from './project';

/** A name that more functions than this mention is too costly to find the calls of. */
const MAX_MENTIONS = 4 * MAX_FUNCTIONS;
const FEW_CALLERS = 8;

/** Whether no handler after which work goes on is seen above the throw, and no code outside the project could have one. */
export function endsProgram(project: Project, subject: Subject, { node, type, stop }: Throw): boolean {
  const ending = new Ending(project);
  if (!ending.isStoppedForGood(subject, node, type, stop) || ending.mayBeLibrary) return false;
  return !ending.hasLostTrack || !outlivesCallbacks(project, type);
}

/** Whether `main` goes on after a callback has thrown the type. A handler elsewhere may lie around any of the others. */
function outlivesCallbacks(project: Project, type: string): boolean {
  return programsOf(project)
    .slice(0, FEW_CALLERS)
    .some((definition) => {
      const analysed = project.program.analysisOf(definition);
      return analysed && new Ending(project).survivesCallbacks({ ...analysed, definition }, type);
    });
}

class Ending {
  /** Whether some of the calls that may lead to the throw could not be followed. */
  hasLostTrack = false;
  private hasMetMain = false;
  private hasMetUncalled = false;
  private readonly asked = new Set<string>();

  constructor(private readonly project: Project) {}

  /**
   * A function that nothing is seen to call is a library's entry, unless other calls show that this code is part of a
   * program. Among many callers a few always seem unused, so those count only in a library, as do calls that cannot be
   * followed.
   */
  get mayBeLibrary(): boolean {
    if (this.hasMetMain) return false;
    if (this.hasMetUncalled && this.asked.size <= FEW_CALLERS) return true;
    return (this.hasMetUncalled || this.hasLostTrack) && isLibrary(this.project);
  }

  isStoppedForGood(subject: Subject, from: Node, type: string, stop: Stop | undefined): boolean {
    this.hasMetMain ||= isMain(subject.definition.value);
    if (stop?.catch) return this.windsDown(subject, from, [stop.catch.landing], type);
    this.hasLostTrack ||= stop?.barrier.kind === 'border' && stop.barrier.border === 'callback';
    if (stop || subject.view.isNoexcept || isEntry(this.project, subject)) return true;
    return this.holdsAtEveryCall(subject, type, (caller, call) =>
      this.isStoppedForGood(caller, call, type, stopOf(call.barrier, type, caller.view)),
    );
  }

  /** Whether the function has a handler around calls of kept callables, and work goes on after that. */
  survivesCallbacks(subject: Subject, type: string): boolean {
    const { analysis, view } = subject;
    const dispatches = ({ operation }: Node): boolean =>
      operation.kind === 'call'
        ? analysis.summaryOf(operation).behaviour?.outcomes.some(({ kind }) => kind === 'invocation') === true
        : operation.kind === 'invoke';
    return analysis.graph.nodes.filter(dispatches).some((call) => {
      const clause = stopOf(call.barrier, type, view)?.catch;
      return clause && !this.windsDown(subject, call, [clause.landing], type);
    });
  }

  /** Whether control goes from the nodes to the program's end, and does nothing that can fail except in a handler. */
  private windsDown(subject: Subject, from: Node, starts: readonly Node[], type: string): boolean {
    const { reach, summaryOf } = subject.analysis;
    const reached = new Set(starts);
    for (const node of reached) {
      const { operation, site, barrier, next } = node;
      if (node === from || (!site.handler && reach.likelyThrows.some((thrown) => thrown.node === node))) return false;
      if (operation.kind === 'return' && !this.isLastCall(subject, type)) return false;
      if (operation.kind === 'throw') {
        const onward = operation.type ?? type;
        if (!this.isStoppedForGood(subject, node, onward, stopOf(barrier, onward, subject.view))) return false;
      }
      const summary = operation.kind === 'call' ? summaryOf(operation) : undefined;
      if (summary?.returns !== false || summary.throws.length > 0) for (const each of next) reached.add(each);
    }
    return true;
  }

  private isLastCall(subject: Subject, type: string): boolean {
    this.hasMetMain ||= isMain(subject.definition.value);
    if (isEntry(this.project, subject)) return isMain(subject.definition.value);
    return this.holdsAtEveryCall(subject, '', (caller, call) => this.windsDown(caller, call, call.next, type));
  }

  /** A question that has been asked before is taken to hold, since its first asking decides. */
  private holdsAtEveryCall(
    subject: Subject,
    question: string,
    holds: (caller: Subject, call: Node) => boolean,
  ): boolean {
    const key = `${subject.definition.id} ${question}`;
    if (this.asked.has(key)) return true;
    if (subject.definition.value.isExported) return false;
    const seen = this.asked.add(key).size > MAX_FUNCTIONS ? NOT_FOLLOWED : likelyCallsOf(this.project, subject);
    const { callers, isComplete } = seen;
    this.hasLostTrack ||= !isComplete;
    const users = callers.filter(({ definition }) => !isClient(this.project, definition.file, subject.definition.file));
    this.hasMetUncalled ||= seen.isUnused || users.length < callers.length;
    return users.every((caller) => caller.calls.every((call) => holds(caller, call)));
  }
}

interface SeenCalls {
  readonly callers: readonly Calls[];
  /** False if the function may well have others. */
  readonly isComplete: boolean;
  /** Nothing in the project calls it, or even seems to. */
  readonly isUnused: boolean;
}

const NOT_FOLLOWED: SeenCalls = { callers: [], isComplete: false, isUnused: false };

/**
 * The calls of a function. Code that takes its address and also calls through
 * pointers is taken to be what calls it, as `main` does with a table of commands.
 */
function likelyCallsOf(project: Project, subject: Subject): SeenCalls {
  const { definition: callee, view } = subject;
  const { name, role } = callee.value;
  // A base that is not in the project may call any method that overrides one of its own.
  const mayOverride = callee.value.isVirtual && !view.lineage(view.ownClass).isComplete;
  if (role !== 'function' && role !== 'constructor') return NOT_FOLLOWED;
  if (functionsMentioning(project, name).length > MAX_MENTIONS) return NOT_FOLLOWED;
  const readers = tablesHolding(project, name).map(({ table }) => functionsMentioning(project, table.name.name));
  if (readers.some(({ length }) => length > MAX_FUNCTIONS)) return NOT_FOLLOWED;
  const users = [
    ...callersOf(project, callee, subject).map((caller) => ({ ...caller, isIndirect: caller.unclear.length > 0 })),
    ...readers.flat().map((definition) => ({
      definition,
      analysed: project.program.analysisOf(definition),
      calls: [],
      isIndirect: true,
      hasUnclearCall: false,
    })),
  ];
  const seen = users.flatMap(({ definition, analysed, calls, isIndirect }) => {
    const indirect = analysed && isIndirect ? nodesOfKind(analysed.analysis.graph, 'invoke') : [];
    const isSeen = analysed && (!isIndirect || indirect.length > 0);
    return isSeen ? { ...analysed, definition, calls: withoutSpareCopies([...calls, ...indirect]) } : [];
  });
  return {
    callers: seen,
    isComplete: seen.length === users.length && !mayOverride && readers.every(({ length }) => length > 0),
    isUnused: seen.length === 0 && !users.some(({ hasUnclearCall }) => hasUnclearCall),
  };
}

/** A lambda is built once for unknown callers, and again wherever it is seen to run. */
function withoutSpareCopies(calls: readonly Node[]): Node[] {
  const known = new Set(calls.filter((call) => !isInCallback(call)).map(({ site }) => site.span.start));
  return calls.filter((call) => !isInCallback(call) || !known.has(call.site.span.start));
}
