import assert from 'node:assert/strict';
import fc from 'fast-check';
import { firstPosition, stepInto, stepOver } from '../../../../debug-adapter/src/replay/stepping/motion';
import { stateAt } from '../../../../debug-adapter/src/replay/stepping/state';
import { openTrace } from '../../../../debug-adapter/src/trace/file';
import { compile, example, programSource, record } from '../../../support/recording';

describe('a walk through a replay', () => {
  let trace;
  before(() => {
    const script = '"$0"; "$1" translate; "$1" across-threads; "$1" throw-from-destructor; "$1" uncaught';
    trace = openTrace(record(['sh', '-c', script, compile(example), compile(programSource('scenarios.cpp'))]).trace);
  });
  after(() => trace.close());

  for (const move of [stepOver, stepInto]) {
    it(`by ${move.name} finds the same state whenever it is back at the same count of steps`, () => {
      const states = [stateAt(trace, firstPosition)];
      for (let stop = move(trace, firstPosition, 1); stop.reason === 'step'; stop = move(trace, stop.position, 1)) {
        states.push(structuredClone(stateAt(trace, stop.position)));
      }
      assert.equal(new Set(states.map(({ unwind }) => unwind.id)).size, 10);

      const strides = fc.array(fc.integer({ min: -40, max: 60 }), { maxLength: 20 });
      const property = fc.property(strides, (walk) => {
        let [position, count] = [firstPosition, 0];
        for (const stride of walk) {
          for (let left = Math.abs(stride); left > 0; left--)
            ({ position } = move(trace, position, stride > 0 ? 1 : -1));
          count = Math.min(Math.max(count + stride, 0), states.length - 1);
          assert.deepEqual(stateAt(trace, position), states[count]);
        }
      });
      fc.assert(property, { seed: 1, numRuns: 100 });
    });
  }
});
