import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { compile, example, record } from '../support/recording';
import { scratchFolder } from '../support/scratch';
import { copyOfExamples, eventually } from './editor';
import { describeInEditor } from './suite';

describeInEditor('replay in VS Code', (editor) => {
  const seeCallStack = (...expected: string[]) =>
    eventually(async () => {
      const names = (await editor.callStack()).map((frame) => frame.replace(/\(.*/, ''));
      assert.deepEqual(names.filter((name) => name !== 'catch').slice(0, expected.length), expected);
    });

  it('builds and records on F5, then steps to the handler and back', async () => {
    await editor.open(copyOfExamples('unwind'), 'unwind/orders.cpp');
    await editor.page.keyboard.press('F5');
    await seeCallStack('reserve', 'importOrders', 'main');

    await editor.pressDebugButton('Step Over');
    await seeCallStack('search → reserve', 'reserve', 'importOrders');
    await editor.pressDebugButton('Step Back');
    await seeCallStack('reserve', 'importOrders', 'main');

    await editor.pressDebugButton('Step Out');
    await seeCallStack('importOrders', 'main');
    await editor.pressDebugButton('Reverse');
    await seeCallStack('reserve', 'importOrders', 'main');
  });

  it('offers the programs and traces of a folder that has no launch.json', async () => {
    const folder = scratchFolder({ 'orders.cpp': readFileSync(example), Makefile: 'orders:\n' });
    copyFileSync(record([compile(example)]).trace, path.join(folder, 'earlier.unwind'));
    copyFileSync(compile(example), path.join(folder, 'orders'));
    await editor.open(folder, 'orders.cpp');

    await editor.page.keyboard.press('F5');
    await eventually(async () => assert.deepEqual(await editor.choices(), ['orders', 'earlier.unwind', 'Browse…']));
    await editor.pick('earlier.unwind');
    await seeCallStack('reserve', 'importOrders', 'main');
  });

  it('takes a relative program from the workspace folder', async () => {
    const launch = { name: 'Relative', type: 'landingpad', request: 'launch', program: './orders' };
    const folder = scratchFolder({
      'orders.cpp': readFileSync(example),
      '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
    });
    copyFileSync(compile(example), path.join(folder, 'orders'));
    await editor.open(folder, 'orders.cpp');

    await editor.startDebugging('Relative');
    await seeCallStack('reserve', 'importOrders', 'main');
  });
});
