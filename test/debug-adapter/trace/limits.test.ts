import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { deepestStack, largestPage, mostRowsInPage } from '../../../debug-adapter/src/trace/limits';
import { encodePage, encodeSignature, framePage } from '../../../debug-adapter/src/trace/pages';
import { readTrace } from '../../../debug-adapter/src/trace/reader';
import { TraceWriter } from '../../../debug-adapter/src/trace/writer';
import { sourceOf } from '../../support/traces';

const traceOf = (...pages: Buffer[]) => readTrace(sourceOf(Buffer.concat([encodeSignature(), ...pages])));

function written(fill: (writer: TraceWriter) => void) {
  const pieces: Buffer[] = [];
  const writer = new TraceWriter((bytes) => pieces.push(bytes));
  fill(writer);
  writer.finish();
  return readTrace(sourceOf(Buffer.concat(pieces)));
}

describe('a trace at its limits', () => {
  const thread = { id: 1, process: { command: ['deep'] } };
  const stackOf = (depth: number) => new Array(depth).fill({ function: 'recurse' });
  const throwFrom = (depth: number, folds?) =>
    written((writer) => {
      const steps = [{ action: 'catch', depth: depth - 1 } as const];
      writer.addUnwind({ thread, route: { kind: 'throw', outcome: 'caught', stack: stackOf(depth), steps, folds } });
    });

  it('keeps the deepest stack whole', () => {
    const trace = throwFrom(deepestStack);
    assert.deepEqual([trace.gaps, trace.unwind(1).route.steps.length], [[], 1]);
  });

  it('cuts a deeper one, counts what went, and names the limit', () => {
    const trace = throwFrom(deepestStack + 5, [{ depth: deepestStack + 2, omitted: 40, period: 1 }]);
    const { stack, steps, folds, outcome } = trace.unwind(1).route;
    assert.deepEqual(
      [stack.length, steps, folds, outcome],
      [deepestStack, [], [{ depth: deepestStack, omitted: 45, period: 0 }], 'caught'],
    );
    assert.match(trace.gaps[0], /limit of 100,000 frames/);
  });

  it("cuts a leak's stack too", () => {
    const trace = written((writer) => writer.addLeak({ stack: stackOf(deepestStack + 1), depth: 0, bytes: 4 }));
    assert.equal(trace.leaks().get(undefined)[0].stack.length, deepestStack);
    assert.match(trace.gaps[0], /limit of 100,000 frames/);
  });

  it('is refused, by the name of the limit, with a stack that is too deep', () => {
    const route = { kind: 'throw', outcome: 'caught', stack: new Array(deepestStack + 1).fill(0), steps: [] };
    assert.throws(() => traceOf(encodePage('ROUT', [route])).routes(), /run\.unwind .* limit of 100,000 frames/);
  });

  it('is refused with a page of too many rows', () => {
    const page = encodePage('UNWD', new Array(mostRowsInPage + 1).fill(0));
    assert.throws(() => traceOf(page), /run\.unwind .* limit of 65,536 rows/);
  });

  it('is neither written nor read with a page that is too large', () => {
    assert.throws(() => encodePage('OUTP', [Buffer.alloc(largestPage)]), /limit of 64 MiB/);
    const page = framePage('GAPS', 1, gzipSync(Buffer.alloc(largestPage + 1), { level: 1 }));
    assert.throws(() => traceOf(page), /run\.unwind .* limit of 64 MiB/);
  });
});
