import assert from 'node:assert/strict';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { patchFor } from '../../../server/src/batch/patch';
import { Content, Revision } from '../../../server/src/disk/rewrite';
import { applyEdits, composed, inverted, normalized } from '../../../server/src/syntax/edits';

const seeded = { seed: 1, numRuns: 1000 };
const text = (maxLength) => fc.string({ unit: fc.constantFrom('a', 'b', 'c', '\n', '\n'), maxLength, size: 'max' });
const sketches = fc.array(fc.tuple(fc.nat(12), fc.nat(3), text(4)), { maxLength: 6 });

/** Edits in order, each some way after the one before, as far as they fit. */
function editsFor(length, sketched) {
  let end = 0;
  return sketched
    .map(([gap, removed, text]) => ({ start: end + gap, end: (end += gap + removed), text }))
    .filter((edit) => edit.end <= length);
}

describe('edits', () => {
  it('compose, and invert', () => {
    fc.assert(
      fc.property(text(60), sketches, sketches, (before, one, two) => {
        const first = editsFor(before.length, one);
        const between = applyEdits(before, first);
        const second = editsFor(between.length, two);
        const after = applyEdits(between, second);
        assert.equal(applyEdits(before, composed(first, second, after)), after);
        assert.equal(applyEdits(between, inverted(before, first)), before);
      }),
      seeded,
    );
  });

  it('make a patch that does the same', () => {
    fc.assert(
      fc.property(text(80), sketches, (before, sketched) => {
        const edits = normalized(editsFor(before.length, sketched));
        assert.equal(applyPatch(before, patchFor('a.cpp', before, edits)), applyEdits(before, edits));
      }),
      seeded,
    );
  });

  it('land on the right bytes, whatever lies around them and however it is decoded', () => {
    const junk = fc.string({ unit: fc.constantFrom(...'\r\n a\x81\xa0\xb1\xd6\xe4\xf0\x9f'), maxLength: 12 });
    const encoding = fc.constantFrom('utf-8', 'gbk', 'shift_jis', 'big5', 'euc-kr', 'windows-1252');
    fc.assert(
      fc.property(fc.array(junk, { maxLength: 6 }), encoding, (pieces, label) => {
        const content = new Content(Buffer.from(pieces.join(' old '), 'latin1'), label);
        const edits = [...content.text.matchAll(/old/g)].map(({ index }) => ({
          start: index,
          end: index + 3,
          text: 'newer',
        }));
        const { after } = new Revision(content).followedBy([content.plan(edits)]);
        assert.equal(after.bytes.toString('latin1'), pieces.join(' newer '));
      }),
      seeded,
    );
  });
});
