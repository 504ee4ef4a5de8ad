import type { Route, Thread, Trace, Unwind } from './model';
import { endTag, listPages, type ByteSource } from './pages';
import { TableReader } from './table-reader';

/** Opens a trace without unpacking any of its unwinds. */
export function readTrace(source: ByteSource): Trace {
  const pages = listPages(source);
  const gaps = new TableReader(source, pages, 'gaps', ({ text }) => text).all();
  if (pages.at(-1)?.tag !== endTag) gaps.push(`The trace file is cut short at byte ${source.size}.`);

  const processes = new TableReader(source, pages, 'processes', (row) => row);
  const frames = new TableReader(source, pages, 'frames', (row) => row);
  const threads = new TableReader(source, pages, 'threads', (row, follow): Thread => {
    return { ...row, process: follow(processes, row.process) };
  });
  const routes = new TableReader(source, pages, 'routes', (row, follow): Route => {
    const stack = row.stack.map((frame) => follow(frames, frame));
    const steps = row.steps.map(({ pad, clause, ...step }) => ({
      ...step,
      pad: pad === undefined ? undefined : follow(frames, pad),
      clause: clause === undefined ? undefined : follow(frames, clause),
    }));
    return { ...row, stack, steps };
  });
  const unwinds = new TableReader(source, pages, 'unwinds', (row, follow, index): Unwind => {
    // An origin must be an earlier unwind, so that a chain of them ends.
    const earlierIds = { length: index + 1, get: (id: number) => id };
    return {
      id: index + 1,
      route: follow(routes, row.route),
      thread: follow(threads, row.thread),
      message: row.message,
      origin: row.origin === undefined ? undefined : follow(earlierIds, row.origin),
      time: row.time,
      duration: row.duration,
    };
  });

  return { processes: processes.all(), gaps, unwindCount: unwinds.length, unwind: (id) => unwinds.get(id - 1) };
}
