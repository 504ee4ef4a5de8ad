import assert from 'node:assert/strict';
import { BUILDS, compareBatch } from '../cross-check/replaying/compare';
import {
  itFindsLandings,
  itFollowsThreadExits,
  itReadsUnclearSource,
} from '../debug-adapter/convert/landing-behaviours';
import { toolPath } from '../support/tools';

describe('the landings of a program from g++ 15', () => {
  itFindsLandings(() => [toolPath('gxx', 'bin', 'g++'), '-O2', '-flto']);
});

describe('the landings of a program from g++ with AddressSanitizer and -fcf-protection', () => {
  itFindsLandings(() => ['g++', '-O1', '-fsanitize=address', '-fcf-protection']);
});

describe('the landings of a program from clang++', () => {
  itFindsLandings(() => ['clang++']);
  itFollowsThreadExits(() => ['clang++']);
});

describe('an unclear source from clang++ -O2', () => itReadsUnclearSource(['clang++', '-O2']));

describe('the replay of generated programs', () => {
  it('agrees with what their handlers and destructors print, for each compiler and level', function () {
    this.timeout(0);
    const { tally, disagreements } = compareBatch(1, BUILDS);
    assert.deepEqual(disagreements, []);
    assert.ok(
      tally.clauses > 0 && tally.borders > 0 && tally.exactAtO0 > 0 && tally.exactAtO2 > 0,
      JSON.stringify(tally),
    );
  });
});
