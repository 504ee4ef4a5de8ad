import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { compile } from '../support/recording';
import { scratchFolder } from '../support/scratch';
import { copyOfExamples, eventually } from './editor';
import { allocationLine, assertPushed, notes, notesLaunch, pushFix } from './notes-example';
import { describeInEditor } from './suite';

const sweepCommand = 'Landingpad: Sweep a Program';

/** Says who it is, then waits longer than any test. */
const sleeper = `#include <fstream>
#include <unistd.h>
int main() { std::ofstream("pid") << getpid() << std::endl; sleep(300); }
`;

function folderWithSleeper() {
  const folder = scratchFolder({ 'sleeper.cpp': sleeper });
  copyFileSync(compile(path.join(folder, 'sleeper.cpp')), path.join(folder, 'sleeper'));
  return folder;
}

describeInEditor('leaks in VS Code', (editor) => {
  const seeLinesFrom = (source: string, expected: number[]) =>
    eventually(async () => {
      // A replay's timeline may take the panel at any moment.
      await editor.showProblems();
      const lineOf = (row: string) => new RegExp(`landingpad ${source} \\[Ln (\\d+)`).exec(row)?.[1] ?? [];
      assert.deepEqual((await editor.problems()).flatMap(lineOf).map(Number), expected);
    });

  it('leads from a replayed leak to its fix', async () => {
    const folder = copyOfExamples('leak');
    await editor.open(folder, notes);
    await editor.startDebugging(notesLaunch);
    await eventually(async () => assert.match((await editor.callStack())[0], /^CNotebook::StoreL/));
    await seeLinesFrom('replay', [allocationLine]);

    await editor.goToProblem('landingpad replay');
    await editor.applyFix(pushFix);
    await seeLinesFrom('replay', []);
    await editor.save();
    assertPushed(folder);
  });

  it("shows a sweep's leak on its line, replays it, and forgets it when the file changes", async () => {
    const folder = copyOfExamples('leak');
    await editor.open(folder, notes);
    await editor.runCommand(sweepCommand);
    await editor.pick(notesLaunch);
    await editor.seeNotification(/^The sweep found 1 failure in \d+ runs/);
    await seeLinesFrom('sweep', [allocationLine]);

    await editor.goToProblem('landingpad sweep');
    await editor.applyFix('Replay the leak');
    await eventually(async () => assert.match((await editor.callStack())[0], /^CNotebook::StoreL/));

    await seeLinesFrom('sweep', [allocationLine]);
    appendFileSync(path.join(folder, notes), '\n');
    await seeLinesFrom('sweep', []);
  });

  it('ends the program when a sweep is cancelled, and says why it cannot sweep another', async () => {
    const folder = folderWithSleeper();
    copyFileSync(compile(path.join(folder, 'sleeper.cpp'), ['g++', '-static']), path.join(folder, 'static'));
    await editor.open(folder, 'sleeper.cpp');
    await editor.runCommand(sweepCommand);
    await editor.pick('sleeper');
    const pid = await eventually(() => /^(\d+)\n/.exec(readFileSync(path.join(folder, 'pid'), 'utf8'))![1]);
    assert.ok(existsSync(`/proc/${pid}`));
    await editor.pressButton('Cancel');
    await eventually(() => assert.ok(!existsSync(`/proc/${pid}`)));

    await editor.runCommand(sweepCommand);
    await editor.pick('static');
    await editor.seeNotification(/^Landingpad: .*statically linked/);
  });
});
