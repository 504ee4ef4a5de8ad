import assert from 'node:assert/strict';
import { compareBatch } from './fixing/compare';

describe('check --fix, on generated programs', () => {
  it('harms none, hides no leak, and mends all whose ownership is plain', () => {
    const { tally, disagreements } = compareBatch(1, 150);
    assert.equal(disagreements.length, 0, disagreements.join('\n'));
    assert.ok(tally.plain > 0 && tally.mended > 0, JSON.stringify(tally));
  });
});
