import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describeErrorCode, errorName } from '../../common/error-codes';
import { installedPath } from '../../common/installation';
import { findPanic, PANICS } from '../../common/panics';

const header = (name: string) => readFileSync(installedPath('debug-adapter/native/e32/include', name), 'utf8');

describe('the table of panics', () => {
  it('says what the manual says', () => {
    const sections = readFileSync(installedPath('docs', 'panics.md'), 'utf8').split('\n## ').slice(1);
    assert.deepEqual(
      sections.map((section) => section.replaceAll('`', '').trim()),
      PANICS.map(({ category, reason, meaning, remedy }) => `${category} ${reason}\n\n${meaning}\n\n${remedy}`),
    );
  });

  it("has exactly the numbers of the runtime's two categories", () => {
    const [, user, base] = header('e32panic.h').split('enum ');
    const declared = (text: string) => [...text.matchAll(/= (\d+)/g)].map(([, number]) => Number(number));
    const listed = (name: string) => PANICS.filter(({ category }) => category === name).map(({ reason }) => reason);
    assert.deepEqual([listed('USER'), listed('E32USER-CBase')], [declared(user), declared(base)]);
  });

  it('finds a panic as people and logs spell it', () => {
    assert.equal(findPanic('e32user-cbase', 90).category, 'E32USER-CBase');
    assert.equal(findPanic('ALLOC: 700a40\n', 0).category, 'ALLOC');
    assert.equal(findPanic('MyApp', 0), undefined);
  });
});

describe('the table of error codes', () => {
  it("names each code of the runtime's header, and no other", () => {
    const declared = [...header('e32err.h').matchAll(/TInt (\w+) = (-?\d+)/g)];
    assert.equal(declared.length, 51);
    for (const [, name, code] of declared) assert.equal(errorName(Number(code)), name);
    assert.deepEqual([-4, -5120, 1].map(describeErrorCode), ['KErrNoMemory (-4)', '-5120', '1']);
  });
});
