import assert from 'node:assert/strict';
import { compile, programSource, record } from '../../../support/recording';

function suspectsIn(...args: string[]) {
  const { failures, unwinds } = record([compile(programSource('triage.cpp')), ...args]).shown;
  return failures.map(({ unwind, reasons }) => [unwinds[unwind - 1].type, ...reasons]);
}

describe('the suspects of a failed process', () => {
  it('begin with a rare exception that was swallowed, though routine ones came after it', () => {
    assert.deepEqual(suspectsIn('swallowed', '20'), [
      ['Corrupt', 'it is rare: it happened once, and a routine one 40 times', 'it was swallowed by catch (...)'],
      ['Flaky', 'it was the last before its process failed'],
    ]);
  });

  it("are only what landed in main's last handler, though a destructor threw later", () => {
    assert.deepEqual(suspectsIn('to-main', '1'), [
      ['Corrupt', "it landed in main's last handler", 'it was among the last before its process failed'],
    ]);
  });

  it('are none if the process succeeded', () => assert.deepEqual(suspectsIn('two-callers'), []));
});
