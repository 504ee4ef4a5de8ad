import { frameOf, handlerOf, phaseOf } from '../../../../debug-adapter/src/replay/wording';
import { unwindsOf, type Frame, type Route, type Trace, type Unwind } from '../../../../debug-adapter/src/trace/model';

/** What is unknown is null, so every object of a kind has the same keys. */
function toJson(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) => member ?? null);
}

function members(object: object): string {
  return toJson(object).slice(1, -1);
}

function frameJson(frame: Frame): object {
  const { file, line, module, offset, inlined = false } = frame;
  return { function: frame.function, file, line, module, offset, inlined };
}

function routeJson(route: Route): object {
  const { kind, type, code, cause, outcome } = route;
  const handler = handlerOf(route);
  const steps = route.steps.map((step) => {
    const { action, depth, inferred = false } = step;
    return { phase: phaseOf(step), action, depth, line: frameOf(route, step).line, inferred };
  });
  const stack = route.stack.map(frameJson);
  return { kind, type, code, cause, outcome, stack, handler: handler && frameJson(handler), steps };
}

function occurrenceJson({ id, thread, message, origin, time }: Unwind): object {
  const unrecorded = { coroutine: null, cleanups: [], leaks: [] };
  return {
    id,
    pid: thread.process.pid,
    threadId: thread.id,
    thread: thread.name,
    time,
    message,
    origin,
    ...unrecorded,
  };
}

/** One JSON object, with a line for each unwind. */
export function* report(trace: Trace): Generator<string> {
  const processes = trace.processes.map(({ pid, command, exitCode, signal }) => ({ pid, command, exitCode, signal }));
  yield `{${members({ complete: trace.gaps.length === 0, gaps: trace.gaps, processes })},"unwinds":[`;
  const routes = new WeakMap<Route, string>();
  for (const unwind of unwindsOf(trace)) {
    const route = routes.get(unwind.route) ?? members(routeJson(unwind.route));
    routes.set(unwind.route, route);
    yield `${unwind.id > 1 ? ',' : ''}\n{${members(occurrenceJson(unwind))},${route}}`;
  }
  yield '\n]}\n';
}
