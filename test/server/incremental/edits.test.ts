import assert from 'node:assert/strict';
import fc from 'fast-check';
import { reportOn } from '../../../server/src/batch/results';
import { resume } from '../../../server/src/batch/resume';
import { snapshotOf } from '../../../server/src/incremental/snapshot';
import { Baseline } from '../../../server/src/workspace/baseline';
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
    '#include "config.h"\n#if LEVEL\n#define LOG(x) STEP(Write)(x)\n#else\n#define LOG(x)\n#endif',
  ],
  'config.h': [
    '#define LEVEL 1\n#define STEP(name) name##L\n#define QUIET',
    '#define LEVEL 0\n#define QUIET noexcept',
    '#ifdef _DEBUG\n#define LEVEL 1\n#include "item.h"\n#endif\n#define STEP(name) Help\n#define Flush Exit',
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
    '#include "config.h"\n#include "log.h"\nvoid Help() QUIET { LOG(1); Flush(); throw 1; }',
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

const anyVersion = fc.record(
  Object.fromEntries(Object.entries(VERSIONS).map(([name, texts]) => [name, fc.constantFrom(...texts)])),
);

function reportsOf(project, files = [...project.files.keys()]) {
  const workspace = new Workspace(project, Baseline.empty(pathOf('baseline.json')));
  return new Map(files.map((file) => [file, reportOn(workspace, file)]));
}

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

describe('a check of one file', () => {
  it('gives the report that it has when every function is analysed, for less work', async () => {
    let [reported, onDemand, whole] = [0, 0, 0];
    const property = fc.asyncProperty(anyVersion, async (sources) => {
      const everything = await projectOf(sources, { dialect: 'auto' });
      for (const { definitions } of [...everything.files.values()].reverse())
        for (const { id } of definitions) everything.program.summaryOf(id);
      for (const [file, report] of reportsOf(everything)) {
        if (everything.files.get(file).definitions.length === 0) continue;
        const alone = await projectOf(sources, { dialect: 'auto' });
        assert.deepEqual(reportsOf(alone, [file]).get(file), report);
        reported += report.findings.length;
        onDemand += alone.program.analysisCount;
        whole += everything.program.analysisCount;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
    assert.ok(reported > 50 && onDemand < whole / 2, `${reported} findings; ${onDemand} analyses against ${whole}`);
  });
});

describe('a check that goes on from an earlier one', () => {
  /** A copy, as the cache would give it back. */
  const saved = (project) =>
    structuredClone({
      texts: new Map([...project.files.values()].map((file) => [file.path, file.text])),
      snapshot: snapshotOf(project.database),
    });

  it('says what a fresh one does, fixes included, and checks fewer files', async () => {
    let [kept, checkedAgain] = [0, 0];
    const edits = fc.array(anEdit, { minLength: 2, maxLength: 6 });
    const property = fc.asyncProperty(anyVersion, edits, async (first, later) => {
      const sources = { ...first };
      let project = await projectOf(sources, { dialect: 'auto' });
      reportsOf(project);
      for (const { name, text, isMoved } of later) {
        const { texts, snapshot } = saved(project);
        if (text === undefined) delete sources[name];
        else sources[name] = isMoved ? `\n\n${text}` : text;
        project = await projectOf(sources, { dialect: 'auto' });
        resume(project, texts, snapshot);
        const reports = reportsOf(project);
        assert.deepEqual(reports, reportsOf(await projectOf(sources, { dialect: 'auto' })));

        const restored = new Set(snapshot.values.values());
        for (const report of [...reports.values()].filter(({ findings }) => findings.length > 0))
          if (restored.has(report)) kept++;
          else checkedAgain++;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
    assert.ok(kept > checkedAgain / 2 && checkedAgain > 100, `${kept} kept, ${checkedAgain} checked again`);
  });

  it('keeps a report that only looked for its callers in the file that has changed', async () => {
    const sources = { 'a.cpp': 'TInt E32Main() { RunL(); return 0; }', 'b.cpp': 'TInt E32Main() { return 0; }' };
    const before = await projectOf(sources);
    assert.equal(reportsOf(before).get(pathOf('a.cpp')).findings.length, 1);
    const { texts, snapshot } = saved(before);
    const after = await projectOf({ ...sources, 'b.cpp': `void Idle() {}\n${sources['b.cpp']}` });
    resume(after, texts, snapshot);
    assert.ok([...snapshot.values.values()].includes(reportsOf(after).get(pathOf('a.cpp'))));
  });

  const chain = {
    'a.cpp': 'void Top() { Middle(); }',
    'b.cpp': 'void Middle() { Bottom(); }\nvoid Other() {}',
    'c.cpp': 'void Bottom() { Tick(); }',
  };
  const changes = {
    'an edit': { 'c.cpp': 'void Bottom() { Tock(); }' },
    'a new file': { 'd.cpp': 'void Apart() {}' },
  };
  for (const [what, change] of Object.entries(changes))
    it(`analyses only what ${what} bears on`, async () => {
      const before = await projectOf(chain);
      findingsIn(before);
      const { texts, snapshot } = saved(before);
      const after = await projectOf({ ...chain, ...change });
      resume(after, texts, snapshot);
      assert.deepEqual(findingsIn(after), []);
      assert.equal(after.program.analysisCount, 1);
    });
});
