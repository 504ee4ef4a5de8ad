import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { copyOfExamples, eventually } from './editor';
import { allocationLine } from './notes-example';
import { describeInEditor } from './suite';

describeInEditor('tasks in VS Code', (editor) => {
  const seeProblem = (expected: RegExp) =>
    eventually(async () => {
      await editor.showProblems();
      assert.match((await editor.problems()).join('\n'), expected);
    });

  it('check and sweep, and their matchers put what they find on its line', async () => {
    const folder = copyOfExamples('leak');
    // So that nothing but the tasks reports on the source.
    writeFileSync(path.join(folder, '.vscode', 'settings.json'), '{ "landingpad.diagnostics": "openFiles" }');
    await editor.open(folder, '.vscode/tasks.json');

    await editor.runTask('landingpad', 'landingpad: check');
    await seeProblem(new RegExp(`leaks if .* landingpad ?\\(?unpushed-allocation\\)? \\[Ln ${allocationLine}, Col 12`));
    await editor.runTask('Sweep notes');
    await seeProblem(new RegExp(`bytes is lost .* landingpad sweep ?\\(?leak\\)? \\[Ln ${allocationLine},`));
  });
});
