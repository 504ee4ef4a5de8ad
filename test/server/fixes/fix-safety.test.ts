// Which push each kind of object gets, and what keeps a fix from being safe.
import assert from 'node:assert/strict';
import { findingsIn, projectOf, tryFix } from '../../support/analysis';

const PART = `
  class CPart : public CBase { public: static CPart* NewL(); void UseL(); };
  class MSink { public: virtual void FeedL() = 0; virtual void Release() = 0; protected: ~MSink() {} };`;

/** The first fix of the first finding in `MainL`, with the text that it adds. Undefined if there is none. */
async function fixOf(classes: string, body: string, head = 'void MainL()') {
  const project = await projectOf(`${PART}\n${classes}\n${head}\n{\n${body}\n}`);
  const finding = findingsIn(project).find((each) => each.function.endsWith('MainL'));
  assert.ok(finding, 'nothing is reported');
  const [fix] = finding.fixes();
  if (fix) tryFix(project, finding, fix);
  return fix && { doubt: fix.doubt, text: fix.edits.map(({ text }) => text.trim()).join(' ') };
}

function isSafe(title: string, push: RegExp, ...program: Parameters<typeof fixOf>) {
  it(title, async () => {
    const fix = await fixOf(...program);
    assert.equal(fix.doubt, undefined);
    assert.match(fix.text, push);
  });
}

function needsReview(title: string, reason: RegExp, ...program: Parameters<typeof fixOf>) {
  it(title, async () => assert.match((await fixOf(...program)).doubt ?? 'it is safe', reason));
}

function hasNoFix(title: string, ...program: Parameters<typeof fixOf>) {
  it(title, async () => assert.equal(await fixOf(...program), undefined));
}

describe('the push that a fix chooses', () => {
  const usedAndDeleted = 'CX* x = new (ELeave) CX; WorkL(); delete x;';
  for (const bases of ['public MSink, public CBase', 'CBase', 'public virtual CBase', 'public CLate'])
    isSafe(
      `deletes a class with the bases "${bases}" through its own type`,
      /^CleanupDeletePushL\(x\)/,
      `class CLate : public MSink, public CBase {}; class CX : ${bases} {};`,
      usedAndDeleted,
    );
  isSafe(
    'releases what the function releases',
    /^CleanupReleasePushL\(\*x\); CleanupStack::PopAndDestroy\(x\)/,
    'class CX : public CBase, public MSink { void Release() { delete this; } };',
    'MSink* x = new (ELeave) CX; x->FeedL(); x->Release();',
  );
  isSafe(
    'releases an interface that cannot be deleted, although the function only returns it',
    /^CleanupReleasePushL\(\*x\)/,
    'class CX : public CBase, public MSink { void Release() { delete this; } };',
    'MSink* x = new (ELeave) CX; x->FeedL(); return x;',
    'MSink* MainL()',
  );
  isSafe(
    'deletes as an array what a factory has made as one',
    /^CleanupArrayDeletePushL/,
    'CPart* PartsL() { return new (ELeave) CPart[2]; }',
    'CPart* x = PartsL(); WorkL(); return x;',
    'CPart* MainL()',
  );
  isSafe(
    'frees what the function frees',
    /^CleanupStack::PushL\(x\)/,
    '',
    'TAny* x = User::AllocL(4); WorkL(); User::Free(x);',
  );
  isSafe(
    'only deletes a heap array that is still empty',
    /^CleanupDeletePushL/,
    '',
    'RArray<TInt>* x = new (ELeave) RArray<TInt>; WorkL(); return x;',
    'RArray<TInt>* MainL()',
  );
  needsReview(
    'is an operation of its own for a hidden destructor',
    /adds a cleanup operation/,
    'class TX { public: void Destroy() { delete this; } private: ~TX() {} };',
    'TX* x = new (ELeave) TX; WorkL(); x->Destroy();',
  );
  it('destroys the elements that an array owns', async () => {
    const body =
      'RPointerArray<CPart> x; FillL(x); WorkL(); for (TInt i = 0; i < x.Count(); i++) delete x[i]; x.Close();';
    assert.match(
      (await fixOf('void FillL(RPointerArray<CPart>& a) { a.AppendL(NULL); }', body)).text,
      /x\.ResetAndDestroy/,
    );
  });
  hasNoFix(
    'is none if the function deletes it as another type',
    '',
    'TAny* x = new (ELeave) CPart; WorkL(); delete (CPart*)x;',
  );
  hasNoFix(
    'is none if a field would be left behind',
    'struct TX { HBufC* iKey; };',
    'TX* x = new (ELeave) TX; x->iKey = HBufC::NewL(1); WorkL(); delete x->iKey; delete x;',
  );
});

describe('a push, by the state of its object,', () => {
  const record = 'struct TX { ~TX() { delete iKey; } HBufC* iKey; };';
  needsReview(
    'needs review if a field is not yet set',
    /`iKey`, which is not yet set/,
    record,
    'TX* x = new (ELeave) TX; x->iKey = HBufC::NewL(1); delete x;',
  );
  isSafe(
    'is placed after the field has been set',
    /PushL/,
    record,
    'TX* x = new (ELeave) TX; x->iKey = NULL; x->iKey = HBufC::NewL(1); delete x;',
  );
  isSafe(
    "is safe if a base's constructor sets the field",
    /PushL/,
    'struct TB { TB() : iKey(NULL) {} ~TB() { delete iKey; } HBufC* iKey; }; struct TX : TB {};',
    'TX* x = new (ELeave) TX; WorkL(); delete x;',
  );

  const twoPhase = (destructor) =>
    `class CX : public CBase { public: ~CX() { ${destructor} delete iPart; } void ConstructL() { iPart = CPart::NewL(); } CPart* iPart; };`;
  const constructed = 'CX* x = new (ELeave) CX; x->ConstructL(); delete x;';
  needsReview(
    'needs review if the destructor follows a null',
    /`iPart`, which may be null/,
    twoPhase('iPart->Stop();'),
    constructed,
  );
  isSafe('is safe if the destructor tests for it', /PushL/, twoPhase('if (iPart) iPart->Stop();'), constructed);
  needsReview(
    'needs review if a method leaves with a member deleted',
    /deleted and not cleared/,
    'class CX : public CBase { public: ~CX() { delete iPart; } void SetL() { delete iPart; iPart = CPart::NewL(); } CPart* iPart; };',
    'CX* x = new (ELeave) CX; x->SetL(); x->SetL(); delete x;',
  );
  needsReview(
    'needs review if an active object is not cancelled',
    /may be active/,
    'class CX : public CActive { public: void Start() { SetActive(); } };',
    'CX* x = new (ELeave) CX; x->Start(); WorkL(); CActiveScheduler::Start(); delete x;',
  );
  needsReview(
    'needs review if a method would be called on null',
    /may be null/,
    'CObj* FindL() { if (None()) return NULL; return new (ELeave) CObj; }',
    'CObj* x = FindL(); WorkL(); if (x) x->Close();',
  );
  needsReview(
    'needs review if a last step is skipped',
    /calls `Cancel`|cleanup operation/,
    '',
    'CTimer* x = CTimer::NewL(); WorkL(); x->Cancel(); delete x;',
  );
});

describe('a push, by who else holds things,', () => {
  const cursor =
    'class CX : public CBase { public: ~CX() { delete iPart; } void Set(CPart* a) { iPart = a; } CPart* iPart; };';
  for (const lend of [(what) => `x->iPart = ${what};`, (what) => `x->Set(${what});`])
    needsReview(
      `needs review after the loan \`${lend('aPart')}\``,
      /destroys `aPart`/,
      cursor,
      `CX* x = new (ELeave) CX; ${lend('aPart')} WorkL(); ${lend('NULL')} delete x;`,
      'void MainL(CPart* aPart)',
    );
  isSafe(
    'is safe if the object is given a new part',
    /PushL/,
    cursor,
    'CX* x = new (ELeave) CX; x->Set(CPart::NewL()); WorkL(); delete x;',
  );
  needsReview(
    'needs review if a class from elsewhere is given a pointer, and then null',
    /SetModel/,
    '',
    'CList* x = CList::NewL(); x->SetModel(iModel); WorkL(); x->SetModel(NULL); delete x;',
    'void CView::MainL()',
  );
  needsReview(
    'needs review if a callee pushes the object too',
    /`PrintL` may take `x`/,
    'void PrintL(CPart* a) { CleanupStack::PushL(a); WorkL(); CleanupStack::Pop(a); }',
    'CPart* x = CPart::NewL(); x->UseL(); PrintL(x); WorkL(); delete x;',
  );
  needsReview(
    'needs review if a callee from elsewhere is told of the object, and later told to forget it',
    /may keep `x` until `Remove`/,
    '',
    'CPart* x = CPart::NewL(); iView->Add(x); WorkL(); iView->Remove(x); delete x;',
    'void CView::MainL()',
  );
  needsReview(
    'needs review if nothing shows who owns it',
    /neither ends `x`/,
    '',
    'CPart* x = CPart::NewL(); x->UseL(); iView->AddL(x);',
    'void CView::MainL()',
  );
  hasNoFix(
    'is none if the program has no cleanup stack',
    'TInt E32Main() { TRAPD(error, StartL()); return error; } void StartL() { CView::MainL(); }',
    'HBufC* x = HBufC::NewL(1); WorkL(*x); delete x;',
    'void CView::MainL()',
  );

  const counted = (count) => `
    class CX : public CBase { public: CX() : iCount(${count}) {} void Open() { iCount++; } void Close() { if (--iCount == 0) delete this; } TInt iCount; };
    class CUser : public CBase { ~CUser() { iX->Close(); } void MainL(); CX* iX; };`;
  const made = 'CX* x = new (ELeave) CX; WorkL();';
  isSafe(
    'keeps a counted object pushed until its own reference is closed',
    /^CleanupClosePushL\(\*x\); CleanupStack::PopAndDestroy\(x\);$/,
    counted(1),
    `${made} x->Open(); iX = x; WorkL(); x->Close();`,
    'void CUser::MainL()',
  );
  it('sees the reference that is still held when an array refuses it', async () => {
    const body = 'CX* x = new (ELeave) CX; x->Open(); iX = x; WorkL(); if (aList.Append(x) != KErrNone) x->Close();';
    const project = await projectOf(`${counted(1)} void CUser::MainL(RPointerArray<CX>& aList) { ${body} }`);
    assert.deepEqual(
      findingsIn(project).map(({ message }) => message),
      ['`x` leaks if `WorkL` leaves.'],
    );
  });
  needsReview(
    'needs review if the count starts at zero',
    /exactly one reference/,
    counted(0),
    `${made} x->Open(); WorkL(); x->Close();`,
    'void CUser::MainL()',
  );
});

describe('ending an object where it is lost', () => {
  needsReview(
    'needs review if the other paths first take back a loan',
    /another state/,
    'class CX : public CBase { public: ~CX() { delete iPart; } CPart* iPart; };',
    'CX* x = new (ELeave) CX; x->iPart = aPart; if (!Ready()) return; x->iPart = NULL; delete x;',
    'void MainL(CPart* aPart)',
  );
});

describe('the fixes of a function with many leaks', () => {
  const each = (line) => Array.from({ length: 60 }, (_, index) => line(`text${index}`));
  const [make, end] = [each((name) => `HBufC* ${name} = HBufC::NewL(1);`), each((name) => `delete ${name};`)];
  const shapes = {
    'one after the other': make.flatMap((line, index) => [line, 'WorkL();', end[index]]),
    'one inside the other': [...make, 'WorkL();', ...end.toReversed()],
    'ended in the order of their making': [...make, 'WorkL();', ...end],
  };
  for (const [shape, lines] of Object.entries(shapes)) {
    it(`are tried together, and hold together and alone, for objects ${shape}`, async () => {
      const project = await projectOf(`void MainL()\n{\n${lines.join('\n')}\n}`);
      const findings = findingsIn(project);
      const analysesBefore = project.program.analysisCount;
      const fixes = findings.map((finding) => finding.fixes()[0]);
      assert.ok(project.program.analysisCount - analysesBefore < 5);
      assert.deepEqual(new Set(fixes.map(({ doubt, together }) => doubt ?? together.count)), new Set([60]));

      tryFix(project, findings[30], fixes[30]);
      const { 'main.cpp': fixed } = tryFix(project, findings[0], { title: 'all', ...fixes[0].together });
      assert.deepEqual(findingsIn(await projectOf(fixed)), []);
    });
  }
});

describe('a push, by what else can reach the object,', () => {
  const made = 'CPart* x = CPart::NewL(); WorkL();';
  needsReview(
    'needs review if a local record takes it into a call',
    /can reach `x` through `job`/,
    'struct TJob { CPart* iPart; }; void RunL(TJob aJob) { WorkL(); }',
    `${made} TJob job; job.iPart = x; RunL(job); delete x;`,
  );
  needsReview(
    'needs review if a method hands it to a function pointer',
    /may take `x`/,
    'class CX : public CBase { public: void GoL() { iDone(this); WorkL(); } TDone iDone; };',
    'CX* x = new (ELeave) CX; x->GoL(); delete x;',
  );
  needsReview(
    'needs review if an object is built in the cell',
    /cannot be followed/,
    'struct TX { ~TX(); };',
    'TAny* x = User::AllocL(8); TX* inner = new (x) TX; WorkL(); inner->~TX(); User::Free(x);',
  );
  needsReview(
    'needs review if a handle is copied',
    /is a copy of/,
    '',
    'RArray<TInt> x; x.AppendL(1); WorkL(); RArray<TInt> y = x; y.AppendL(2); y.Close();',
  );
  needsReview(
    'needs review if a member points at its text',
    /would still point into/,
    'class CX : public CBase { void MainL(); TPtrC iName; };',
    'HBufC* x = HBufC::NewL(1); iName.Set(*x); WorkL(); iName.Set(KNullDesC); delete x;',
    'void CX::MainL()',
  );
  needsReview(
    'needs review if a handle is opened again, and its `Close` leaves a stale pointer',
    /deleted and not cleared/,
    'class RCell { public: RCell() : iCell(0) {} void OpenL() { iCell = User::AllocL(1); } void Close() { User::Free(iCell); } TAny* iCell; };',
    'RCell x; x.OpenL(); WorkL(); x.Close(); x.OpenL(); WorkL(); x.Close();',
  );
  needsReview(
    'needs review if a flag that the destructor reads is set for a while',
    /changes again/,
    'class CX : public CBase { public: ~CX() { if (iBusy) User::Invariant(); } TBool iBusy; };',
    'CX* x = new (ELeave) CX; x->iBusy = ETrue; WorkL(); x->iBusy = EFalse; delete x;',
  );
  needsReview(
    'needs review if one side of an `#if` was not read',
    /only one side/,
    '',
    `${made}\n#ifdef OLD\nif (Old()) {\n#else\nif (New()) { delete x; return; } if (Other()) {\n#endif\nWorkL(); } delete x;`,
  );
  needsReview(
    'needs review if a call through a pointer may have pushed something',
    /not seen to push/,
    '',
    `${made} aPusher(); delete x; CleanupStack::PopAndDestroy();`,
    'void MainL(TPusher aPusher)',
  );
  isSafe(
    'stays out of a `try` whose handler ends the object',
    /^CleanupStack::PushL\(x\); CleanupStack::PopAndDestroy\(x\);$/,
    '',
    'CPart* x = CPart::NewL(); try { WorkL(); } catch (...) { delete x; throw; } WorkL(); delete x;',
  );
  isSafe(
    'is popped also on a path that seems impossible',
    /^CleanupStack::PushL\(x\);( CleanupStack::PopAndDestroy\(x\);){3}$/,
    '',
    `${made} if (aDone) { delete x; return; } WorkL(); if (aDone) { delete x; return; } delete x;`,
    'void MainL(TBool aDone)',
  );
});

describe('ending an object before a return', () => {
  needsReview(
    'needs review if the value is read through a view of it',
    /may point into `x`/,
    '',
    'HBufC* x = HBufC::NewL(1); TPtrC view(*x); if (Ready()) return view[0]; delete x; return 0;',
    'TInt MainL()',
  );
  needsReview(
    'needs review if the value is a reference to a field',
    /may point into `x`/,
    'class CX : public CBase { public: static CX* NewLC(); TInt iCount; };',
    'CX* x = CX::NewLC(); TInt& count = x->iCount; if (Ready()) return count; CleanupStack::PopAndDestroy(x); return 0;',
    'TInt MainL()',
  );
});

describe('the leaks that are reported', () => {
  const messagesOf = async (source) => findingsIn(await projectOf(`${PART}\n${source}`)).map(({ message }) => message);
  const COUNTED = `class CX : public CBase { public: CX() : iCount(1) {} void Open() { iCount++; } void Close() { if (--iCount == 0) delete this; } TInt iCount; };`;

  for (const [what, guard] of [
    ['a guard', 'TGuard guard(x);'],
    ['a lambda', 'auto guard = OnExit([&] { delete x; });'],
  ])
    it(`leave out an object whose variable ${what} refers to`, async () => {
      const source = `class TGuard { public: TGuard(CPart*& aPart); ~TGuard(); };
        void MainL() { CPart* x = NULL; ${guard} x = CPart::NewL(); WorkL(); if (Ready()) return; delete x; x = NULL; }`;
      assert.deepEqual(await messagesOf(source), []);
    });

  it('do not take a variable for deleted once a reference has refilled it', async () => {
    const source =
      'void MainL() { CPart* x = CPart::NewLC(); CleanupStack::Pop(x); CPart*& same = x; delete same; same = NULL; delete x; }';
    assert.deepEqual(await messagesOf(source), []);
  });

  it('take in a counted object that a callee goes on to release', async () => {
    const source = `${COUNTED} void Drop(CX* aX) { aX->Close(); } void MainL() { CX* x = new (ELeave) CX; WorkL(); Drop(x); }`;
    assert.deepEqual(await messagesOf(source), ['`x` leaks if `WorkL` leaves.']);
  });

  for (const push of ['CleanupClosePushL(*aX)', 'CleanupStack::PushL(TCleanupItem(Undo, aX))'])
    it(`take in one that a callee ends through \`${push}\``, async () => {
      const source = `${COUNTED} void Undo(TAny* aItem) { CX* x = static_cast<CX*>(aItem); x->Close(); }
        void ConsumeL(CX* aX) { ${push}; WorkL(); CleanupStack::PopAndDestroy(aX); }
        void MainL() { CX* x = new (ELeave) CX; WorkL(); ConsumeL(x); }`;
      assert.deepEqual(await messagesOf(source), ['`x` leaks if `WorkL` leaves.']);
    });

  it('take in the reference that is kept for the caller', async () => {
    const source = `${COUNTED} class CUser : public CBase { ~CUser() { iX->Close(); } void MainL(CX*& aX); CX* iX; };
      void CUser::MainL(CX*& aX) { CX* x = new (ELeave) CX; x->Open(); iX = x; WorkL(); aX = x; }`;
    assert.deepEqual(await messagesOf(source), ['`x` leaks if `WorkL` leaves.']);
  });

  it('take in an object that is on loan inside a TRAP', async () => {
    const source = `class CUser : public CBase { void Main(); CPart* iCurrent; };
      void CUser::Main() { TRAP_IGNORE({ CPart* x = CPart::NewL(); iCurrent = x; WorkL(); iCurrent = NULL; delete x; }); }`;
    assert.deepEqual(await messagesOf(source), ['`x` leaks if `WorkL` leaves.']);
  });
});
