import assert from 'node:assert/strict';
import { compareBatch } from './leaving/compare';

describe('the checker and the e32 runtime', () => {
  it('agree on generated programs, before and after --fix', () => {
    const { tally, disagreements } = compareBatch(1, 30);
    assert.deepEqual(disagreements, []);
    assert.ok(tally.correct > 0 && tally.failing > 0 && tally.mended > 0, JSON.stringify(tally));
  });
});
