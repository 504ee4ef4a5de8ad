import assert from 'node:assert/strict';
import { scratchFolder } from '../../support/scratch';
import { eventually } from '../editor';
import { describeInEditor } from '../suite';

const shelf = `#include <e32base.h>
void CShelf::SortL()
    {
    HBufC* first = HBufC::NewLC(8);
    HBufC* second = HBufC::NewLC(8);
    CleanupStack::PopAndDestroy(first);
    CleanupStack::PopAndDestroy(second);
    }
void CShelf::DustL()
    {
    HBufC* cloth = HBufC::NewLC(8);
    }
`;

const report = String.raw`ErrorCode: C0000005
CallStack:
CShelf::SortL() : [shelf] (File: D:\build\src\Shelf.cpp @Line 5)
CShelf::DustL() : [shelf] (File: N/A @Line N/A)
`;

describeInEditor('crash logs in VS Code', (editor) => {
  const seeCallStack = (...expected: string[]) =>
    eventually(async () => assert.deepEqual(await editor.callStack(), expected));
  const seeCursor = (expected: string) => eventually(async () => assert.equal(await editor.cursor(), expected));

  before(() => editor.open(scratchFolder({ 'src/shelf.cpp': shelf, 'report.txt': report }), 'src/shelf.cpp'));

  it("opens a file, and leads from another machine's paths into the workspace", async () => {
    await editor.openFile('report.txt');
    await editor.runCommand('Landingpad: Open as a Crash Log');
    await seeCallStack('CShelf::SortL', 'CShelf::DustL (found by name)');
    await seeCursor('shelf.cpp 5');
    await editor.pressDebugButton('Stop');

    await editor.openFile('report.txt');
    await editor.goTo(4);
    await editor.page.keyboard.press('Shift+End');
    await editor.runCommand('Landingpad: Open the Selection as a Crash Log');
    await seeCallStack('CShelf::DustL (found by name)');
    await seeCursor('shelf.cpp 9');
    await editor.pressDebugButton('Stop');
    await editor.openFile('report.txt');
  });

  it('opens a panic from the clipboard, and offers the findings that would cause it', async () => {
    await editor.page.evaluate("navigator.clipboard.writeText('Thread Shelf::Main Panic E32USER-CBase 71')");
    await editor.runCommand('Landingpad: Open the Clipboard as a Crash Log');
    await editor.seeNotification(/^1 finding in the workspace would cause E32USER-CBase 71/);
    await editor.pressButton('Show');
    await eventually(async () =>
      assert.match((await editor.choices()).join('|'), /^CShelf::DustL\|[^|]*'cloth'[^|]*$/),
    );
    await editor.pick('CShelf::DustL');
    await eventually(async () => assert.match(await editor.cursor(), /^shelf.cpp (9|11|12)$/));
  });
});
