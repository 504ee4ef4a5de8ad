import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { compile, lineOf, record } from '../support/recording';
import { copyOfExamples, eventually } from './editor';
import { notes } from './notes-example';
import { describeInEditor } from './suite';

describeInEditor(
  'a workspace that is not trusted',
  (editor) => {
    it('is checked and its traces are read, but nothing is run', async () => {
      const folder = copyOfExamples('leak', 'unwind');
      const orders = path.join(folder, 'unwind', 'orders.cpp');
      copyFileSync(record([compile(orders)]).trace, path.join(folder, 'orders.unwind'));
      await editor.open(folder, notes);
      await editor.page.locator('.squiggly-warning').first().waitFor();

      await editor.runCommand('Landingpad: Show a Trace or Log as Text');
      await editor.pick('orders.unwind');
      const line = lineOf(orders, 'throw OutOfStock');
      await eventually(async () => {
        const link = editor.page.locator('.detected-link', { hasText: `unwind/orders.cpp:${line}` }).first();
        await link.click({ modifiers: ['Control'], timeout: 3000 });
      });
      await eventually(async () => assert.equal(await editor.cursor(), `orders.cpp ${line}`));

      await editor.runCommand('Landingpad: Sweep a Program');
      await editor.seeNotification(/nothing is run in a workspace that is not trusted/);
    });
  },
  { trustsEverything: false },
);
