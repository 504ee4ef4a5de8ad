// Remakes docs/images/ in a real VS Code, from the packaged extension.
import { setTimeout } from 'node:timers/promises';
import { installedPath } from '../common/installation';
import { copyOfExamples, Editor } from '../test/editor/editor';
import { allocationLine, notes, notesLaunch, pushFix } from '../test/editor/notes-example';

async function shoot(editor: Editor, name: string): Promise<void> {
  // Lets the colours and the animations settle.
  await setTimeout(2000);
  await editor.screenshot(installedPath('docs', 'images', `${name}.png`));
}

async function main(editor: Editor): Promise<void> {
  await editor.start();
  await editor.open(copyOfExamples('leak'), notes);
  await editor.showProblems();
  await editor.goTo(allocationLine, 14);
  await editor.showFix(pushFix);
  await shoot(editor, 'quick-fix');
  await editor.page.keyboard.press('Escape');

  await editor.startDebugging(notesLaunch);
  await editor.page.locator('.debug-call-stack .stack-frame').first().waitFor();
  await editor.page.locator('.pane-header', { hasText: 'Watch' }).click();
  await editor.pressDebugButton('Step Over');
  await editor.showProblems();
  await shoot(editor, 'replay');
}

const editor = new Editor();
void main(editor).finally(() => editor.stop());
