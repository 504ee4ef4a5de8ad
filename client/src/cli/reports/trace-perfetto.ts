/** Chrome's trace event format, which Perfetto opens: a slice for each unwind, and a flow from a throw to its rethrow. */
import {
  byRoute,
  describePlace,
  failuresOf,
  handlerOf,
  headline,
  Lanes,
  siteOf,
  type Trace,
  type Unwind,
} from '../../../../debug-adapter/src';

/** A log with no times gets a microsecond for each unwind. */
const startOf = ({ time, id }: Unwind): number => time ?? id * 1000;
const microseconds = (nanoseconds: number): number => nanoseconds / 1000;

function* events(trace: Trace, ids: Uint32Array): Generator<object> {
  const lanes = new Lanes(trace);
  const trackOf = ({ thread, coroutine }: Unwind): { pid: number; tid: number } => {
    return { pid: thread.process.pid ?? 1, tid: lanes.of(thread, coroutine).id };
  };
  const routeOf = byRoute(trace, (route) => {
    const handler = handlerOf(route);
    const places = { site: describePlace(siteOf(route)), handler: handler && describePlace(handler) };
    return { name: headline({ route }), args: { outcome: route.outcome, ...places } };
  });
  for (const { pid = 1, command } of trace.processes)
    yield { ph: 'M', name: 'process_name', pid, args: { name: command.join(' ') } };

  const isShown = new Uint8Array(trace.unwindCount + 1);
  /** Holds the end times of the open slices of each track. */
  const openEnds = new Map<number, number[]>();
  for (const id of ids) {
    const unwind = trace.unwind(id);
    const track = trackOf(unwind);
    if (!openEnds.has(track.tid))
      yield { ph: 'M', name: 'thread_name', ...track, args: { name: lanes.byId.get(track.tid)?.name } };
    const start = startOf(unwind);
    const open = (openEnds.get(track.tid) ?? []).filter((end) => end > start);
    // Slices must nest, so one that began inside another ends with it at the latest.
    const end = Math.min(start + Math.max(unwind.duration ?? 0, 1), ...open.slice(-1));
    openEnds.set(track.tid, [...open, end]);

    const { name, args } = routeOf(id);
    const { message, origin, route } = unwind;
    const ts = microseconds(start);
    const details = { id, message, origin, blame: failuresOf(trace).get(id)?.blame, ...args };
    yield { ph: 'X', name, cat: route.kind, ...track, ts, dur: microseconds(end - start), args: details };
    isShown[id] = 1;
    if (origin === undefined || !isShown[origin]) continue;
    const first = trace.unwind(origin);
    const flow = { name: 'rethrow', cat: 'origin', id };
    yield { ph: 's', ...flow, ...trackOf(first), ts: microseconds(startOf(first)) };
    yield { ph: 'f', bp: 'e', ...flow, ...track, ts };
  }
}

export function* report(trace: Trace, ids: Uint32Array): Generator<string> {
  yield `{"displayTimeUnit":"ns","otherData":${JSON.stringify({ gaps: trace.gaps })},"traceEvents":[`;
  let separator = '';
  for (const event of events(trace, ids)) {
    yield `${separator}\n${JSON.stringify(event)}`;
    separator = ',';
  }
  yield '\n]}\n';
}

/** It shows no variables. */
export const toldOf = (): number[] => [];
