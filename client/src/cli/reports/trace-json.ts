import { remember } from '../../../../common/remember';
import {
  basesOf,
  destroyedBy,
  entriesOf,
  explain,
  failuresOf,
  frameOf,
  handlerOf,
  outputOf,
  phaseOf,
  placeOf,
  rootOf,
  siteOf,
  thrownValueOf,
  testsOf,
  type CleanupEntry,
  type Creation,
  type Frame,
  type Leak,
  type Route,
  type Trace,
  type Unwind,
  type Values,
  type Variable,
} from '../../../../debug-adapter/src';

/** Writes what is unknown as null, so that every object of a kind has the same keys. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) => member ?? null);
}

function members(object: object): string {
  return toJson(object).slice(1, -1);
}

function frameJson(frame: Frame): object {
  const { file, line, module, offset, inlined = false, guessed = false, lookedUp = false } = frame;
  return { function: frame.function, file, line, module, offset, inlined, guessed, lookedUp };
}

function variableJson(variable: Variable): object {
  const { name, type, value, missing, argument = false, maybeUnset = false } = variable;
  return { name, type, value, missing, argument, maybeUnset };
}

function routeJson(route: Route, values?: Values): object {
  const { kind, type, code, cause, outcome } = route;
  const handler = handlerOf(route);
  const last = route.steps.at(-1);
  const steps = route.steps.map((step) => {
    const { action, depth, inferred = false, mismatch = false, incomplete = false } = step;
    const destructors = (step.destructors ?? []).map((destructor) => destructor.function);
    return {
      phase: phaseOf(step),
      action,
      depth,
      line: frameOf(route, step).line,
      inferred,
      mismatch,
      destructors,
      incomplete,
    };
  });
  const variables = new Map(values?.frames.map((frame) => [frame.depth, frame.variables.map(variableJson)]));
  const stack = route.stack.map((frame, depth) => ({ ...frameJson(frame), variables: variables.get(depth) }));
  const related = (route.related ?? []).map((other) => ({ label: other.label, stack: other.stack.map(frameJson) }));
  return {
    kind,
    type,
    bases: basesOf(route),
    code,
    cause,
    outcome,
    stack,
    folds: route.folds ?? [],
    related,
    handler: handler && { ...frameJson(handler), clause: last?.clauseType, inferred: last?.inferred ?? false },
    steps,
  };
}

function entryJson({ kind, type, cleanup, stack, allocation, bytes }: CleanupEntry): object {
  const allocated = allocation && frameJson(siteOf(allocation));
  return { kind, type, function: cleanup, inferred: false, pushed: frameJson(siteOf(stack)), allocated, bytes };
}

function destructorsJson({ steps }: Route): object[] {
  return steps.flatMap(({ depth, destructors = [] }) =>
    destructors.map(({ function: name, file, line }) => ({
      kind: 'destructor',
      function: name,
      inferred: true,
      depth,
      file,
      line,
    })),
  );
}

function creationJson({ thread, time, stack }: Creation): object {
  return { threadId: thread, time, stack: stack.map(frameJson) };
}

function leakJson(leak: Leak): object {
  const { bytes, ownedBytes = 0, handle = false, stack } = leak;
  const place = placeOf(leak);
  return {
    file: place.file,
    line: place.line,
    function: place.function,
    bytes,
    ownedBytes,
    handle,
    stack: stack.map(frameJson),
  };
}

function occurrenceJson(trace: Trace, unwind: Unwind, leaks: readonly Leak[] = []): object {
  const { id, thread, coroutine, stackUse, address, message, origin, time, duration } = unwind;
  return {
    id,
    pid: thread.process.pid,
    threadId: thread.id,
    thread: thread.name,
    coroutine: coroutine?.id,
    stackUse: stackUse && { ...stackUse, overrun: stackUse.overrun },
    address,
    time,
    duration,
    message,
    value: thrownValueOf(trace, unwind),
    origin,
    root: rootOf(trace, id),
    test: testsOf(trace).caseOf(id)?.name,
    explanation: explain(unwind).map(({ text }) => text),
    cleanupStack: entriesOf(unwind.cleanupStack).map(entryJson),
    cleanups: [...destroyedBy(unwind).map(entryJson), ...destructorsJson(unwind.route)],
    leaks: leaks.map(leakJson),
  };
}

export const toldOf = (_: Trace, ids: Uint32Array): Uint32Array => ids;

/** One JSON object, with a line for each unwind and each piece of output. */
export function* report(trace: Trace, ids: Uint32Array): Generator<string> {
  const processes = trace.processes.map(({ pid, parentPid, command, exitCode, signal }) => ({
    pid,
    parentPid,
    command,
    exitCode,
    signal,
  }));
  const threads = trace.threads().map(({ id, process, name, creation }) => {
    return { id, pid: process.pid, name, created: creation && creationJson(creation) };
  });
  const coroutines = trace
    .coroutines()
    .map(({ id, name, creation }) => ({ id, name, created: creationJson(creation) }));
  const leaks = trace.leaks();
  const otherLeaks = (leaks.get(undefined) ?? []).map(leakJson);
  const failures = [...failuresOf(trace)].map(([unwind, { blame, reasons, test }]) => ({
    unwind,
    inferred: blame === 'suspect',
    reasons,
    test,
  }));
  const { gaps, focus } = trace;
  yield `{${members({ complete: gaps.length === 0, gaps, processes, threads, coroutines, focus, failures, otherLeaks })},"unwinds":[`;
  const routes = new WeakMap<Route, string>();
  for (const id of ids) {
    const unwind = trace.unwind(id);
    const values = trace.values(id);
    const route = values
      ? members(routeJson(unwind.route, values))
      : remember(routes, unwind.route, () => members(routeJson(unwind.route)));
    yield `${id === ids[0] ? '' : ','}\n{${members(occurrenceJson(trace, unwind, leaks.get(unwind.id)))},${route}}`;
  }
  yield '\n],"output":[';
  let separator = '';
  for (const { process, stream, text, time, unwindsBefore } of outputOf(trace)) {
    yield `${separator}\n${toJson({ pid: process.pid, stream, time, unwindsBefore, text })}`;
    separator = ',';
  }
  yield '\n]}\n';
}
