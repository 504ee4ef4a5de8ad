import assert from 'node:assert/strict';
import fc from 'fast-check';
import { judge } from '../../../server/src/batch/results';
import { Baseline } from '../../../server/src/workspace/baseline';
import { resume } from '../../../server/src/program/resume';
import { Workspace } from '../../../server/src/workspace/workspace';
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
  'flush.cpp': ['void Flush() { WriteL(); }', 'void Flush() { Sync(); WriteL(); }', 'void Flush() {}'],
  'exit.cpp': ['void Exit() { Flush(); }', 'void Exit() {}', 'void Exit() { Register(&Flush); }', 'void FlushL() {}'],
  'start.cpp': [
    'void Start() { std::thread(Work, 1); }',
    'void Start() { Work(1); }',
    'void Start(std::thread& other) { Register(Work, 1); }',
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

describe('a check that goes on from an earlier one', () => {
  const judgeIn = (project, file) => judge(new Workspace(project, Baseline.empty(pathOf('baseline.json'))), file);
  const said = ({ findings, skipped }) => ({ findings, skipped });

  it('says what a fresh one does, fixes included, and judges fewer files', async () => {
    let [kept, judged] = [0, 0];
    const anyVersion = fc.record(
      Object.fromEntries(Object.entries(VERSIONS).map(([name, texts]) => [name, fc.constantFrom(...texts)])),
    );
    const edits = fc.array(
      anEdit.filter(({ text }) => text !== undefined),
      { minLength: 2, maxLength: 6 },
    );
    const property = fc.asyncProperty(anyVersion, edits, async (first, later) => {
      const sources = { ...first };
      let earlier;
      for (const edit of [undefined, ...later]) {
        if (edit) sources[edit.name] = edit.isMoved ? `\n\n${edit.text}` : edit.text;
        const project = await projectOf(sources, { dialect: 'auto' });
        const fresh = await projectOf(sources, { dialect: 'auto' });
        const stillHolds = earlier && resume(project, earlier);
        const verdicts = [...project.files.keys()].map((file, index) => {
          const old = earlier?.verdicts[index];
          const verdict = old && stillHolds(file, old.footprint) ? old : judgeIn(project, file);
          assert.deepEqual(said(verdict), said(judgeIn(fresh, file)), file);
          if (verdict.findings.length > 0 && verdict === old) kept++;
          else if (verdict.findings.length > 0 && old) judged++;
          return verdict;
        });
        const texts = new Map([...project.files].map(([file, { text }]) => [file, text]));
        earlier = structuredClone({ texts, knowledge: project.program.knowledge, verdicts });
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
    assert.ok(kept > judged / 2 && judged > 100, `${kept} kept, ${judged} judged again`);
  });

  it('analyses only what an edit bears on', async () => {
    const sources = {
      'a.cpp': 'void Top() { Middle(); }',
      'b.cpp': 'void Middle() { Bottom(); }\nvoid Other() {}',
      'c.cpp': 'void Bottom() { Tick(); }',
    };
    const before = await projectOf(sources);
    findingsIn(before);
    const texts = new Map([...before.files].map(([file, { text }]) => [file, text]));
    const after = await projectOf({ ...sources, 'c.cpp': 'void Bottom() { Tock(); }' });
    resume(after, structuredClone({ texts, knowledge: before.program.knowledge }));
    assert.deepEqual(findingsIn(after), []);
    assert.equal(after.program.analysisCount, 1);
  });
});
