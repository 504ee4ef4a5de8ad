import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findingsIn, pathOf, projectOf } from '../../support/analysis';

/** The texts that each file may have. Each change matters to some other file. */
const VERSIONS = {
  'item.h': [
    'class CItem { public: void Load(); static CItem* MakeL(); CItem* iNext; };',
    'class CItem : public CBase { public: virtual void Load(); ~CItem() noexcept(false); CItem* iNext; };',
    '#include "log.h"\nclass CItem { void Load(TInt aMode = 0); };\ntypedef CItem CAlias;',
  ],
  'log.h': [
    '#define LOG(x)',
    '#define LOG(x) WriteL(x)',
    '#define LOG(x) throw Error()\nconst int KSize = 9000;',
    'struct Error : std::exception {};',
  ],
  'item.cpp': [
    '#include "item.h"\nvoid CItem::Load() { ReadL(); }\nCItem* CItem::MakeL() { return new (ELeave) CItem; }',
    '#include "item.h"\nvoid CItem::Load() { Help(); }\nCItem* CItem::MakeL() { return iNext; }\nCItem::~CItem() { delete iNext; Load(); }',
    '#include "item.h"\nvoid CItem::Load() { if (iNext) throw Error(); }\nvoid CItem::Load(',
  ],
  'special.cpp': [
    '#include "item.h"\nclass CSpecial : public CItem { void Load() { User::Leave(1); } };',
    'namespace io { void Help() { throw 1; } }',
  ],
  'help.cpp': [
    'void Help() {}',
    'void Help() { Work(0); }',
    '#include "log.h"\nvoid Help() { char big[KSize]; LOG(big); }',
    'void Help() { ExitThread(0); }',
  ],
  'start.cpp': [
    'void Start() { std::thread(Work, 1); }',
    'void Start() { Work(1); }',
    'void Start(RThread t) { t.Create(KName, Work, 8192, 0, 0); }',
  ],
  'user.cpp': [
    '#include "item.h"\nvoid Work(int) { CItem* item = CItem::MakeL(); item->Load(); LOG(1); delete item; }',
    '#include "item.h"\n#include "log.h"\nvoid Work(int) { std::string s; LOG(1); Help(); }\nvoid Safe(CAlias& a) noexcept { try { a.Load(); } catch (std::exception&) {} }',
    'using namespace io;\nvoid Work(int) { Help(); }\nvoid CItem::SetL() { delete iNext; iNext = MakeL(); }',
  ],
};

const anEdit = fc.constantFrom(...Object.keys(VERSIONS)).chain((name) =>
  fc.record({
    name: fc.constant(name),
    text: fc.constantFrom(...VERSIONS[name], undefined),
    isMoved: fc.boolean(),
    isChecked: fc.boolean(),
  }),
);

const described = (project) =>
  findingsIn(project).map(({ file, span, rule, message, related }) => [
    file.path,
    span.start,
    rule,
    message,
    related.map((step) => [step.file.path, step.span.start, step.message]),
  ]);

describe('after any series of edits', () => {
  it('the findings are those of a fresh check', async () => {
    const rulesSeen = new Set();
    const property = fc.asyncProperty(fc.array(anEdit, { minLength: 4, maxLength: 14 }), async (edits) => {
      const sources = Object.fromEntries(Object.entries(VERSIONS).map(([name, [first]]) => [name, first]));
      const project = await projectOf(sources, { dialect: 'auto' });
      findingsIn(project);
      for (const [index, { name, text, isMoved, isChecked }] of edits.entries()) {
        if (text === undefined) {
          delete sources[name];
          project.remove(pathOf(name));
        } else {
          project.setText(pathOf(name), (sources[name] = isMoved ? `\n\n${text}` : text));
        }
        if (!isChecked && index < edits.length - 1) continue;
        const fresh = described(await projectOf(sources, { dialect: 'auto' }));
        assert.deepEqual(described(project), fresh);
        for (const [, , rule] of fresh) rulesSeen.add(rule);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
    assert.ok(rulesSeen.size >= 6, [...rulesSeen].join());
  });
});
