import assert from 'node:assert/strict';
import { findingsIn, projectOf, tryFix } from '../../support/analysis';

/** The last line of the text, after the first fix of its first finding. */
async function fixed(text) {
  const project = await projectOf(text);
  const [finding] = findingsIn(project);
  return tryFix(project, finding, finding.fixes()[0])['main.cpp'].split('\n').at(-1);
}

describe('the fix for a method of a Qt class that leaves', () => {
  const inMethod = (body) => `class Player : public QObject { void play(); };\nvoid Player::play() { ${body} }`;
  const bodies = {
    'turns the leave into an exception': ['OpenL();', 'QT_TRAP_THROWING(OpenL());'],
    "does so for the method's own leave too": [
      'User::LeaveIfError(Open());',
      'QT_TRAP_THROWING(User::LeaveIfError(Open()));',
    ],
    'keeps an `else` with its `if`': [
      'if (isNew) OpenL(); else Rewind();',
      'if (isNew) { QT_TRAP_THROWING(OpenL()); } else Rewind();',
    ],
    'wraps each call where a return lies between them': [
      'OpenL(); if (isMuted) return; PlayL();',
      'QT_TRAP_THROWING(OpenL()); if (isMuted) return; QT_TRAP_THROWING(PlayL());',
    ],
  };
  for (const [what, [before, after]] of Object.entries(bodies))
    it(what, async () => assert.equal(await fixed(inMethod(before)), `void Player::play() { ${after} }`));
});

describe('the fix for a plain new', () => {
  const pool = (operators) => `class CCell : public CBase { public: ${operators} };\n`;
  const use = 'void CGrid::AddL() { iCell = new CCell; iCell->Clear(); }';

  it("tests the result if the class's own operator cannot take ELeave", async () => {
    assert.equal(
      await fixed(pool('static TAny* operator new(TUint aSize);') + use),
      use.replace('CCell;', 'CCell; User::LeaveIfNull(iCell);'),
    );
    assert.equal(
      await fixed(
        pool('static TAny* operator new(TUint aSize); static TAny* operator new(TUint aSize, TLeave);') + use,
      ),
      use.replace('new', 'new (ELeave)'),
    );
  });

  it('tests the result if a leave in the `new` would find the member dangling', async () => {
    const again = use.replace('{', '{ delete iCell;');
    assert.equal(
      await fixed(`CGrid::~CGrid() { delete iCell; }\n${again}`),
      again.replace('CCell;', 'CCell; User::LeaveIfNull(iCell);'),
    );
  });

  it('returns the error from a function that cannot leave', async () => {
    assert.equal(
      await fixed('TInt CGrid::Add() { iCell = new CCell; return iCell->Clear(); }'),
      'TInt CGrid::Add() { iCell = new CCell; if (!iCell) return KErrNoMemory; return iCell->Clear(); }',
    );
  });
});
