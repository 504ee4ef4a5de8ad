import assert from 'node:assert/strict';
import { UserError } from '../../common/errors';

/** A property test is quick and always the same, unless someone sets out on a longer hunt. */
export function hunt(quickRuns: number) {
  const { LANDINGPAD_RUNS = quickRuns, LANDINGPAD_SEED = 7 } = process.env;
  return { numRuns: Number(LANDINGPAD_RUNS), seed: Number(LANDINGPAD_SEED) };
}

/** A mangled file may be refused, but only in words that name it. */
export async function refusedOrSurvived(name: string, use: () => unknown) {
  try {
    await use();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    assert.ok(error.message.includes(name), error.message);
  }
}
