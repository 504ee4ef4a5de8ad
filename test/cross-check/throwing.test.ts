import assert from 'node:assert/strict';
import { compareBatch } from './throwing/compare';

describe('the analysis of C++ exceptions', () => {
  it('predicts each handler and each termination that the recorder sees in generated programs', async () => {
    const { tally, disagreements } = await compareBatch(1, 25);
    assert.deepEqual(disagreements, []);
    assert.ok(tally.caught > 0 && tally.terminated > 0, JSON.stringify(tally));
  });
});
