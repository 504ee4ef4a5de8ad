import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { programSource } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { eventually } from '../editor';
import { describeInEditor } from '../suite';

const source = readFileSync(programSource('server.cpp'), 'utf8');
const launch = { name: 'Server', type: 'landingpad', request: 'launch', program: './server', preLaunchTask: 'Build' };
const build = { label: 'Build', type: 'process', command: 'g++', args: ['-g', 'server.cpp', '-o', 'server'] };

describeInEditor('recording a server in VS Code', (editor) => {
  const seeCount = () => editor.seeNotification(/^Recording server: 3 unwinds/);
  const seeReplayIn = (name: RegExp) => eventually(async () => assert.match((await editor.callStack())[0], name));

  it('shows a count, replays at Stop or Pause, and at Restart records what has been built since', async () => {
    const folder = scratchFolder({
      'server.cpp': source,
      '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
      '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks: [build] }),
    });
    const restartWith = async (name: string) => {
      writeFileSync(path.join(folder, 'server.cpp'), source.replaceAll('serve()', `${name}()`));
      await editor.pressDebugButton('Restart');
      await seeCount();
    };
    await editor.open(folder, 'server.cpp');
    await editor.startDebugging('Server');
    await seeCount();
    await editor.pressDebugButton('Pause');
    await seeReplayIn(/^serve\(/);

    for (const name of ['answer', 'reply']) {
      await restartWith(name);
      await editor.pressDebugButton('Stop');
      await seeReplayIn(new RegExp(`^${name}\\(`));
    }
    await editor.pressDebugButton('Stop');
    await eventually(async () => assert.deepEqual(await editor.texts('.debug-toolbar'), []));
  });
});
