import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { generatedFile, generateLogFormat } from '../../../scripts/generate-log-format';

describe('the format of a raw log', () => {
  it("is the same for the reader as in the recorder's header", async () => {
    assert.equal(readFileSync(generatedFile, 'utf8'), await generateLogFormat(), 'Run `npm run generate`.');
  });
});
