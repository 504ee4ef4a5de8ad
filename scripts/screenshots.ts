// Remakes docs/images/ in a real VS Code, from the packaged extension.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { installedPath } from '../common/installation';
import { copyOfExamples, Editor } from '../test/editor/editor';
import { allocationLine, notes, notesLaunch, pushFix } from '../test/editor/notes-example';
import { lineOf } from '../test/support/recording';
import { scratchFolder } from '../test/support/scratch';
import { crashes, sanitizerLog } from '../test/toolchains/crashes/logs';

const editor = new Editor();

async function shoot(name: string): Promise<void> {
  await editor.page.mouse.move(300, 15);
  // Lets the colours and the animations settle.
  await setTimeout(2000);
  await editor.screenshot(installedPath('docs', 'images', `${name}.png`));
}

/** Gives the room of the empty panes and of the console to the call stack and the source. */
async function awaitStop(): Promise<void> {
  await editor.page.locator('.debug-call-stack .stack-frame').first().waitFor();
  for (const pane of ['Watch', 'Breakpoints']) await editor.page.locator('.pane-header', { hasText: pane }).click();
  await widenSideBar();
  await editor.runCommand('View: Toggle Panel Visibility');
}

async function widenSideBar(): Promise<void> {
  const { mouse } = editor.page;
  const sideBar = await editor.page.locator('.part.sidebar').boundingBox();
  await mouse.move((sideBar?.x ?? 0) + (sideBar?.width ?? 0), 300);
  await mouse.down();
  await mouse.move(480, 300, { steps: 4 });
  await mouse.up();
}

async function shootFindings(): Promise<void> {
  await editor.open(copyOfExamples('leak'), notes);
  await editor.showProblems();
  await editor.goTo(allocationLine, 13);
  await editor.page.locator('.squiggly-warning').first().waitFor();
  await editor.showHover('Quick Fix...');
  await shoot('squiggle');
  await editor.page.keyboard.press('Escape');
  await editor.showFix(pushFix);
  await shoot('quick-fix');
  await editor.page.keyboard.press('Escape');
  await editor.runCommand('View: Toggle Panel Visibility');
}

async function shootFailurePaths(): Promise<void> {
  await editor.goTo(lineOf(installedPath('examples', notes), 'notebook->AddL('), 16);
  await editor.showHover('Lands at');
  await shoot('hover');
  await editor.page.keyboard.press('Escape');
  await editor.runCommand('Landingpad: Show Exception Flow');
  await editor.clickRow('User::Leave');
  await widenSideBar();
  await shoot('exception-flow');
}

async function shootReplay(): Promise<void> {
  await editor.open(copyOfExamples('unwind'), 'unwind/orders.cpp');
  await editor.startDebugging('Orders: follow an exception');
  await awaitStop();
  await editor.pressDebugButton('Step Over');
  await shoot('replay');
}

async function shootLeak(): Promise<void> {
  await editor.open(copyOfExamples('leak'), notes);
  await editor.startDebugging(notesLaunch);
  await awaitStop();
  await editor.showProblems();
  await editor.goToProblem('landingpad replay');
  await editor.showFix(pushFix);
  await shoot('replayed-leak');
}

async function shootCrashLog(): Promise<void> {
  const folder = scratchFolder({ 'shop/crashes.cpp': readFileSync(crashes), 'shop/report.log': sanitizerLog('freed') });
  await editor.open(path.join(folder, 'shop'), 'crashes.cpp');
  await editor.openFile('report.log');
  await editor.runCommand('Landingpad: Open as a Crash Log');
  await awaitStop();
  await shoot('crash-log');
}

async function main(): Promise<void> {
  await editor.start();
  await shootFindings();
  await shootFailurePaths();
  await shootReplay();
  await shootLeak();
  await shootCrashLog();
}

void main().finally(() => editor.stop());
