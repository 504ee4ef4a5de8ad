// Code in which the obvious fix would change what the program does, or would not compile.
import assert from 'node:assert/strict';
import { findingsIn, projectOf, tryFix } from '../../support/analysis';

const PART = 'class CPart : public CBase { public: static CPart* NewL(); };';

/** The first fix of the rule's first finding, with the program as it leaves it. */
async function fixOf(rule: string, source: string) {
  const project = await projectOf(`${PART}\n${source}`);
  const finding = findingsIn(project).find((each) => each.rule === rule);
  assert.ok(finding, 'nothing is reported');
  const [fix] = finding.fixes();
  return fix && { doubt: fix.doubt ?? 'safe', text: tryFix(project, finding, fix)['main.cpp'] };
}

describe('clearing a deleted member', () => {
  const clear = (body: string, qualifier = '') =>
    fixOf(
      'dangling-member',
      `#define CURRENT iPart
       class CHost : public CBase {
         ~CHost() { delete iPart; }
         TBool IsShown() const { return iLast == iPart; }
         void CreateL() { iPart = CPart::NewL(); }
         mutable CPart* iPart; CPart* iLast; };
       void CHost::SwapL() ${qualifier}\n{\ndelete iPart;\n${body}\n}`,
    );

  for (const read of [
    'if (iLast == iPart) iLast = NULL;',
    'if (!this->iPart) return;',
    'if (!CURRENT) return;',
    'IsShown();',
  ])
    it(`is for review before ${read}`, async () =>
      assert.match((await clear(`WorkL();\n${read}\niPart = CPart::NewL();`)).doubt, /old value of `iPart`/));
  for (const renewal of ['iPart = CPart::NewL();', 'CreateL();'])
    it(`is safe if it is read only after ${renewal}`, async () =>
      assert.equal((await clear(`${renewal}\nIsShown();\nLog(iPart);`)).doubt, 'safe'));
  it('is not offered in a const method', async () => assert.equal(await clear('WorkL();', 'const'), undefined));
  it('is offered in a const method that assigns the member', async () =>
    assert.equal((await clear('iPart = CPart::NewL();', 'const')).doubt, 'safe'));
});

describe('hoisting an argument', () => {
  const hoist = (statement: string, declarations = '') =>
    fixOf(
      'unpushed-allocation',
      `${declarations}
       class CShelf : public CBase { public: CPart* part; };
       class CHost : public CShelf {
         ~CHost() { iAll.ResetAndDestroy(); }
         void Count() { iCount++; }
         CPart* NextL() { Count(); return CPart::NewL(); }
         RPointerArray<CBase> iAll; TInt iCount; };
       void CHost::AddL(TInt aAt)\n{\n${statement}\n}`,
    );
  const CELL = `template <class T> class CCell : public CBase { public: static CCell* NewL() { return new (ELeave) CCell; } };`;

  it('keeps the arguments of a template', async () =>
    assert.match((await hoist('iAll.AppendL(CCell<TInt>::NewL());', CELL)).text, /CCell<TInt>\* cell =/));
  it('finds the arguments of a template that is a base', async () => {
    const fix = await hoist('iAll.AppendL(CSum::NewL());', `${CELL} class CSum : public CCell<TInt> {};`);
    assert.match(fix.text, /CCell<TInt>\* cell =/);
  });
  it('names the namespaces of the type', async () => {
    const ui =
      'namespace App { namespace Ui { class CRow : public CBase {}; CRow* MakeL() { return new (ELeave) CRow; } } }';
    assert.match((await hoist('iAll.AppendL(App::Ui::MakeL());', ui)).text, /App::Ui::CRow\* row =/);
  });

  const TAKE = 'TInt total; CPart* TakeL(TInt& aLeft) { aLeft--; total++; return CPart::NewL(); }';
  for (const args of ['NextL(), iCount', 'TakeL(aAt), aAt', 'TakeL(aAt), total'])
    it(`is for review in InsertL(${args})`, async () =>
      assert.match((await hoist(`iAll.InsertL(${args});`, TAKE)).doubt, /order of evaluation/));
  for (const args of ['NextL(), aAt', 'NextL(), 0', 'CPart::NewL(), iCount'])
    it(`is safe in InsertL(${args})`, async () => assert.equal((await hoist(`iAll.InsertL(${args});`)).doubt, 'safe'));

  it('hides neither an inherited member nor a name in a macro', async () => {
    const fix = await hoist('iAll.AppendL(CPart::NewL());\nLog(OUTER);', '#define INNER part2\n#define OUTER INNER');
    assert.match(fix.text, /CPart\* part3 =/);
  });
});

describe('a push of an object whose destructor is called by name', () => {
  const program = (ending: string) => `
    class TSlot { public: ~TSlot() { delete iPart; } CPart* iPart; };
    void End(TSlot* aSlot) { aSlot->~TSlot(); }
    void MainL()\n{\nTSlot* slot = new (ELeave) TSlot;\nCleanupStack::PushL(slot);\n${ending}\nCleanupStack::PopAndDestroy(slot);\n}`;

  it('is not reported', async () => assert.deepEqual(findingsIn(await projectOf(program('slot->~TSlot();'))), []));
  for (const ending of ['End(slot);', 'TSlot* same = slot; same->~TSlot();'])
    it(`has no safe fix with ${ending}`, async () =>
      assert.notEqual((await fixOf('push-skips-destructor', program(ending)))?.doubt, 'safe'));
});

describe('a rename where a local name hides a class', () => {
  const rename = (body: string) =>
    fixOf(
      'missing-l',
      `class TDisk { public: void Flush() { WorkL(); } };
       class TCache { public: void Flush() {} };
       void MainL() { TDisk first; first.Flush(); ${body} }`,
    );

  for (const hiding of ['typedef TCache TDisk; TDisk', 'using TDisk = TCache; TDisk', 'typedef TDisk TCache; TCache'])
    it(`is for review after ${hiding}`, async () => {
      const { doubt, text } = await rename(`${hiding} second; second.Flush();`);
      assert.match(doubt, /not certain what `Flush` means/);
      assert.match(text, /first\.FlushL\(\).*second\.Flush\(\)/);
    });
  it('is safe if the local name hides nothing', async () =>
    assert.equal((await rename('typedef TInt TSize; TDisk second; second.Flush();')).doubt, 'safe'));
});
