/** Traces in memory, and everything that the product can ask of one. */
import assert from 'node:assert/strict';
import * as json from '../../client/src/cli/reports/trace-json';
import * as perfetto from '../../client/src/cli/reports/trace-perfetto';
import * as text from '../../client/src/cli/reports/trace-text';
import { compare, edge, stepInto } from '../../debug-adapter/src/replay/stepping/motion';
import { pictureOf } from '../../debug-adapter/src/replay/views/picture';
import { select } from '../../debug-adapter/src/replay/query/query';
import { parseQuery } from '../../debug-adapter/src/replay/query/syntax';
import { scopesAt } from '../../debug-adapter/src/replay/views/scopes';
import { stateAt, type Position } from '../../debug-adapter/src/replay/stepping/state';
import type { Trace } from '../../debug-adapter/src/trace/model';
import { listPages, readRows } from '../../debug-adapter/src/trace/pages';

export function sourceOf(bytes: Buffer) {
  const source = {
    name: 'run.unwind',
    size: bytes.length,
    bytesRead: 0,
    read(offset: number, length: number) {
      source.bytesRead += length;
      return bytes.subarray(offset, offset + length);
    },
  };
  return source;
}

export function pagesOf(bytes: Buffer) {
  const source = sourceOf(bytes);
  return listPages(source).map((page) => ({ tag: page.tag, rows: readRows(source, page) }));
}

/** Prints it in every format, draws each unwind, and steps from its start to its end. Gives the JSON. */
export function useWhole(trace: Trace) {
  const ids = select(trace, parseQuery());
  const [shown] = [json, perfetto, text].map(({ report }) =>
    [...report(trace, ids, { all: true, phases: true })].join(''),
  );
  for (const id of ids) pictureOf(trace, id);
  trace.sources();
  if (trace.unwindCount + trace.changeCount > 0) {
    let previous: Position | undefined;
    for (let stop = edge(trace, -1); stop.reason !== 'end'; stop = stepInto(trace, stop.position, 1)) {
      assert.ok(!previous || compare(previous, stop.position) < 0, 'a step did not move on');
      previous = stop.position;
      const state = stateAt(trace, stop.position);
      for (const frame of state.stack.slice(0, 1)) scopesAt(trace, state, frame);
    }
  }
  return JSON.parse(shown);
}
