import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { compile, record } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { eventually } from '../editor';
import { describeInEditor } from '../suite';

const program = `#include <initializer_list>
void often() { throw 1; }
void once() { throw 'c'; }
int main() {
  for (auto call : {often, often, often, once}) {
    try { call(); } catch (...) {}
  }
}
`;

describeInEditor("a replay's counts in VS Code", (editor) => {
  const seeCounts = (...expected: string[]) =>
    eventually(async () => {
      const counts = (await editor.lenses()).filter((title) => title.includes('unwind'));
      assert.deepEqual(counts, expected);
    });
  const seeTopFrame = (name: RegExp) => eventually(async () => assert.match((await editor.callStack())[0], name));

  it('stand on their lines until the replay ends, and a click replays one', async () => {
    const launch = { name: 'Counted', type: 'landingpad', request: 'launch', trace: 'run.unwind' };
    const folder = scratchFolder({
      'main.cpp': program,
      '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
    });
    copyFileSync(record([compile(path.join(folder, 'main.cpp'))]).trace, path.join(folder, 'run.unwind'));
    await editor.open(folder, 'main.cpp');
    await editor.startDebugging('Counted');
    await seeTopFrame(/^often/);
    await seeCounts('3 unwinds began here', '1 unwind began here', '4 unwinds landed here');

    await editor.clickLens('1 unwind began');
    await seeTopFrame(/^once/);
    await editor.clickLens('4 unwinds landed');
    await editor.pick('throw int');
    await seeTopFrame(/^often/);

    await editor.pressDebugButton('Stop');
    await seeCounts();
  });
});
