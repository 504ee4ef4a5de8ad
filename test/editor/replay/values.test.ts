import assert from 'node:assert/strict';
import { eventually } from '../editor';
import { importExample } from '../import-example';
import { describeInEditor } from '../suite';

describeInEditor('variables in VS Code', (editor) => {
  it('give the bad key and its row, after F5', async () => {
    await editor.open(importExample(), 'import.cpp');
    await editor.pressF5();
    await eventually(async () => assert.match((await editor.callStack())[0], /^total/));
    await eventually(async () => {
      const variables = (await editor.variables()).join('\n');
      assert.match(variables, /^Locals at the throw/);
      assert.match(variables, /index\W+73421/);
      assert.match(variables, /row\W+sku = "quince", quantity = 5/);
    });

    await editor.goTo(12, 23);
    await editor.runCommand('Debug: Show Hover');
    await eventually(async () =>
      assert.match((await editor.texts('.debug-hover-widget')).join(), /quince.*at the throw/s),
    );
    await editor.pressDebugButton('Stop');
  });
});
