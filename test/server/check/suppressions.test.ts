import assert from 'node:assert/strict';
import { check } from '../../support/analysis';

describe('a suppression', () => {
  const second = 'void B() { RunL(); }';
  const silenced = {
    'on the line': 'void A() { RunL(); } // landingpad-ignore missing-l',
    'on the line above, with a reason': '// landingpad-ignore missing-l: the caller traps it\nvoid A() { RunL(); }',
    'that names no rule': 'void A() { RunL(); } /* landingpad-ignore */',
    'at the one call that leaves': 'void A()\n{\nRunL(); // landingpad-ignore missing-l\n}',
    'for the function': 'void A()\n{\n// landingpad-ignore-function missing-l, unpushed-allocation\n\nRunL();\n}',
    "by CodeScanner's name": 'void A()\n{\nRunL(); // codescanner::leave\n}',
    "by CodeScanner's number": 'void A()\n{\nRunL(); // CSI: 42 # it is trapped\n}',
  };
  for (const [where, code] of Object.entries(silenced)) {
    it(`${where} silences that function alone`, async () => {
      assert.deepEqual(await check(`${code}\n${second}`), ['missing-l in B']);
    });
  }

  it('for the file silences that file alone', async () => {
    const sources = { 'a.cpp': 'void A() { RunL(); }\n// landingpad-ignore-file missing-l', 'b.cpp': second };
    assert.deepEqual(await check(sources), ['missing-l in B']);
  });

  it('at one call leaves the others reported', async () => {
    assert.deepEqual(await check('void A()\n{\nRunL(); // codescanner::leave\nStopL();\n}'), ['missing-l in A']);
  });

  it('is reported if it silences nothing, unless its rule is off', async () => {
    const code = 'void A() { RunL(); } // landingpad-ignore wrong-pop';
    assert.deepEqual(await check(code), ['missing-l in A', 'unused-suppression in ']);
    assert.deepEqual(await check(code, { rules: { 'wrong-pop': 'off' } }), ['missing-l in A']);
  });
});
