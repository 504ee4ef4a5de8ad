import assert from 'node:assert/strict';
import { silencingsOf } from '../../../server/src/check/silencing';
import { applyEdits } from '../../../server/src/syntax/edits';
import { check, findingsIn, projectOf } from '../../support/analysis';

describe('a suppression', () => {
  const second = 'void B() { RunL(); }';
  const silenced = {
    'on the line': 'void A() { RunL(); } // landingpad-ignore missing-l',
    'on the line above, with a reason': '// landingpad-ignore missing-l: the caller traps it\nvoid A() { RunL(); }',
    'whose reason starts with a hyphenated word': 'void A() { RunL(); } // landingpad-ignore third-party code',
    'before the code on its line': '/* landingpad-ignore missing-l */ void A() { RunL(); }',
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

  for (const list of [' [missing-l]', '(missing-l)', ' `missing-l`', ' missing_l', ' Missing-L'])
    it(`that names its rule as "${list}" silences no other`, async () => {
      const code = `void A() { CItem* item = new (ELeave) CItem; RunL(); delete item; } // landingpad-ignore${list}`;
      assert.deepEqual(await check(code), ['unpushed-allocation in A']);
    });

  it('is not made by a sentence about such comments', async () => {
    assert.deepEqual(await check(`// Do not use landingpad-ignore here.\n${second}`), ['missing-l in B']);
  });

  it('with a scope that does not exist is reported', async () => {
    const found = await check(`// landingpad-ignore-next-line missing-l\n${second}`);
    assert.deepEqual(found, ['unused-suppression in ', 'missing-l in B']);
  });

  it('for the file silences that file alone', async () => {
    const sources = { 'a.cpp': 'void A() { RunL(); }\n// landingpad-ignore-file missing-l', 'b.cpp': second };
    assert.deepEqual(await check(sources), ['missing-l in B']);
  });

  it('at one call leaves the others reported', async () => {
    assert.deepEqual(await check('void A()\n{\nRunL(); // codescanner::leave\nStopL();\n}'), ['missing-l in A']);
  });

  it('silences nothing if the name of its rule is misspelt or cut short', async () => {
    for (const name of ['mising-l', 'unpushed-alloc'])
      assert.deepEqual(await check(`void A() { RunL(); } // landingpad-ignore ${name}`), [
        'missing-l in A',
        'unused-suppression in ',
      ]);
  });

  // Each text is given with what the fix for the line adds in «», and that for the function in ‹›.
  for (const marked of [
    'void A()« // landingpad-ignore missing-l»\r\n\t{\r\n‹\t// landingpad-ignore-function missing-l\r\n›\tRunL();\r\n\t}',
    'void A() {‹ /* landingpad-ignore-function missing-l */› RunL("//"); } «/* landingpad-ignore missing-l */ »// Why.',
    'void «/* landingpad-ignore missing-l */ »A() {‹ /* landingpad-ignore-function missing-l */› RunL(R"(\n)"); }',
    'void «/* landingpad-ignore missing-l */ »A() {‹ /* landingpad-ignore-function missing-l */› RunL("a\\\nb"); }',
    '// landingpad-ignore unnamed-pop«, missing-l» well-known\nvoid A()\n{\n// landingpad-ignore-function wrong-pop‹, missing-l›: why\nRunL();\n}',
  ]) {
    const variant = (unwanted: RegExp) => marked.replace(unwanted, '').replace(/[«»‹›]/g, '');
    const [code, ...expected] = [/«[^]*?»|‹[^]*?›/g, /‹[^]*?›/g, /«[^]*?»/g].map(variant);
    it(`is written into ${JSON.stringify(code)}`, async () => {
      const finding = findingsIn(await projectOf(code)).find(({ rule }) => rule === 'missing-l');
      assert.deepEqual(
        silencingsOf(finding.file, finding).map(({ edits }) => applyEdits(code, edits)),
        expected,
      );
      for (const text of expected) assert.ok(!(await check(text)).includes('missing-l in A'));
    });
  }

  it('is not written into the name of a macro that gives the whole function', async () => {
    const code = '#define DEFINE(name) void name() { RunL(); }\nDEFINE(A)';
    const finding = findingsIn(await projectOf(code)).find(({ rule }) => rule === 'missing-l');
    assert.deepEqual(
      silencingsOf(finding.file, finding).map(({ edits }) => applyEdits(code, edits)),
      [`${code} // landingpad-ignore missing-l`],
    );
  });

  it('is reported if it silences nothing, unless its rule is off', async () => {
    const code = 'void A() { RunL(); } // landingpad-ignore wrong-pop';
    assert.deepEqual(await check(code), ['missing-l in A', 'unused-suppression in ']);
    assert.deepEqual(await check(code, { rules: { 'wrong-pop': 'off' } }), ['missing-l in A']);
  });
});
