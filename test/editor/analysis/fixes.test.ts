import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { LEAK, RENAME, withLeakFixed } from '../../support/check';
import { scratchFolder } from '../../support/scratch';
import { eventually } from '../editor';
import { describeInEditor } from '../suite';

// In the texts of these tests, each character stands for a byte.
const GBK = '// \xd6\xd0\xce\xc4\n';

describeInEditor('fixes in VS Code, with no settings', (editor) => {
  const files = {
    ...RENAME,
    'inc/log.h': RENAME['inc/log.h'] + GBK,
    'src/app.cpp': RENAME['src/app.cpp'] + GBK,
    'src/store.cpp': LEAK + GBK,
    'src/view.cpp': 'class TView { public: virtual void Draw(); };\nvoid TView::Draw() { User::Leave(KErrGeneral); }\n',
    'src/binary.cpp': '\0'.repeat(100),
    'src/calls.txt': 'view.Draw();\n',
  };
  let folder: string;
  const seeOnDisk = (name: string, text: string) =>
    eventually(() => assert.equal(readFileSync(path.join(folder, name), 'latin1'), text));

  before(async () => {
    folder = scratchFolder(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text, 'latin1')])),
    );
    await editor.open(folder);
  });

  it('fills Problems while no file is open, and names a file that it could not read', async () => {
    await editor.showProblems();
    await eventually(async () => {
      const problems = await editor.problems();
      assert.equal(problems.length, 4);
      assert.equal(problems.filter((row) => row.startsWith('Not checked: it is not text')).length, 1);
    });
    assert.deepEqual(await editor.texts('.tab'), []);
  });

  it('changes no other byte of a closed GBK file that a rename reaches', async () => {
    await editor.openFile('log.cpp');
    await editor.goTo(2);
    await editor.applyFix(/Rename to 'FlushL'/);
    await editor.seeNotification(/Changed .*src\/app\.cpp on disk/);
    for (const name of Object.keys(RENAME)) await seeOnDisk(name, files[name].replace('Flush', 'FlushL'));
  });

  it('changes no other byte of an open GBK file, and shows the fix', async () => {
    await editor.waitUntilWatched(folder);
    await editor.openFile('store.cpp');
    await editor.goTo(4);
    await editor.applyFix(/Push 'name'/);
    await eventually(async () => assert.ok((await editor.lines()).includes('CleanupStack::PushL(name);')));
    await editor.save();
    await seeOnDisk('src/store.cpp', withLeakFixed(LEAK) + GBK);
  });

  it('previews a rename for review, with its reason and the places that it leaves', async () => {
    await editor.openFile('view.cpp');
    await editor.goTo(2);
    await editor.applyFix(/Rename to 'DrawL': .+ \(review it\)/);
    await editor.seeNotification(/Review it: it is virtual.* src\/calls\.txt:1/);
    await eventually(async () => assert.match((await editor.preview()).join(), /view\.cpp.*DrawL.*DrawL/));
    await editor.applyPreview();
    await editor.seeNotification(/^Landingpad: The old name stays in 1 place: src\/calls\.txt:1/);
    await editor.save();
    await seeOnDisk('src/view.cpp', files['src/view.cpp'].replaceAll('Draw', 'DrawL'));
  });
});
