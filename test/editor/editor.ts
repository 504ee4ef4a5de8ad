/** Drives VS Code in Chromium, through the keys and the page that a person has. */
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Browser, type Page } from 'playwright-core';
import which from 'which';
import { installedPath } from '../../common/installation';
import { scratchFolder } from '../support/scratch';
import { startCodeServer } from './code-server';

/** How long one step may take on a busy machine, in milliseconds. */
const patience = 60_000;

/** Repeats a check until it passes, since everything in the editor happens a little later. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

/** A workspace with some of the examples, and the launch configurations of all. */
export function copyOfExamples(...examples: string[]) {
  const folder = path.join(scratchFolder(), 'examples');
  for (const part of ['.vscode', ...examples]) {
    cpSync(installedPath('examples', part), path.join(folder, part), { recursive: true });
  }
  return folder;
}

export class Editor {
  page!: Page;
  private server!: Awaited<ReturnType<typeof startCodeServer>>;
  private browser!: Browser;

  async start(options?: Parameters<typeof startCodeServer>[0]) {
    const executablePath = which.sync('chromium', { nothrow: true });
    assert.ok(executablePath, 'chromium is not on the path: run scripts/install-test-tools.sh');
    const offline = [
      '--disable-background-networking',
      '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ];
    this.browser = await chromium.launch({ executablePath, args: offline });
    this.server = await startCodeServer(options);
  }

  async stop() {
    this.server?.stop();
    await this.browser?.close();
  }

  /** Opens a new window on a folder, in place of the last one. */
  async open(folder: string, file?: string) {
    const { origin, password } = this.server;
    await this.page?.context().close();
    this.page = await this.browser.newPage({
      viewport: { width: 1280, height: 760 },
      permissions: ['clipboard-read', 'clipboard-write'],
      // Compressing the editor's scripts would cost the server seconds.
      extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
    });
    this.page.setDefaultTimeout(patience);
    await this.page.request.post(`${origin}/login`, { form: { password } });
    if (file === undefined) {
      await this.page.goto(`${origin}/?${new URLSearchParams({ folder })}`);
      await this.page.locator('.explorer-item').first().waitFor();
      return;
    }
    const payload = JSON.stringify([['openFile', `vscode-remote://${new URL(origin).host}${path.join(folder, file)}`]]);
    await this.page.goto(`${origin}/?${new URLSearchParams({ folder, payload })}`);
    // Keywords get their colour once the extensions are known.
    await this.page.locator('.editor-instance .view-line [class^=mtk]:not(.mtk1)').first().waitFor();
  }

  /** VS Code begins to watch a folder seconds after it has opened it, and never learns what changed until then. */
  async waitUntilWatched(folder: string) {
    await this.page.locator('.explorer-item').first().waitFor();
    let markers = 0;
    await eventually(async () => {
      writeFileSync(path.join(folder, `marker-${++markers}`), '');
      await this.page.locator('.explorer-item', { hasText: 'marker-' }).first().waitFor({ timeout: 2000 });
    });
  }

  async screenshot(file: string) {
    mkdirSync(path.dirname(file), { recursive: true });
    await this.page.screenshot({ path: file });
  }

  /** What the matching elements say, from the top of the window down. A list's rows are in no order in the page. */
  async texts(selector: string) {
    const texts = await this.page.locator(selector).evaluateAll((elements) => {
      return elements
        .filter((element) => element.checkVisibility())
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((element) => (element as HTMLElement).innerText);
    });
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }

  /** Chooses from the quick pick that is open. */
  async pick(label: string, timeout = patience) {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click({ timeout });
  }

  private async typeInQuickOpen(text: string) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(text, { timeout: 3000 });
  }

  /** Begins again if the box closes, as it does when a debugger that has just stopped takes the focus. */
  private quickOpen(text: string, label: string) {
    return eventually(async () => {
      await this.typeInQuickOpen(text);
      await this.pick(label, 10_000);
    });
  }

  async runCommand(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  /** Until the debuggers are known, F5 only opens their view, and the palette lacks its command. */
  async pressF5() {
    const command = 'Debug: Start Debugging';
    await eventually(async () => {
      await this.typeInQuickOpen(`>${command}`);
      await this.page
        .getByRole('option', { name: `${command}, F5` })
        .waitFor({ timeout: 3000 })
        .finally(() => this.page.keyboard.press('Escape'));
    });
    await this.page.keyboard.press('F5');
  }

  async startDebugging(configuration: string) {
    await this.quickOpen(`debug ${configuration}`, configuration);
  }

  async openFile(name: string) {
    await this.quickOpen(name, name);
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
  }

  async goTo(line: number, column = 1) {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
  }

  /** Opens the quick-fixes at the cursor, again and again until this one is among them. */
  async showFix(title: string | RegExp) {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await eventually(async () => {
      // Its key would accept the first fix of a menu that had opened late.
      await this.runCommand('Quick Fix...');
      await row.waitFor({ timeout: 3000 }).catch(async (error) => {
        await this.page.keyboard.press('Escape');
        throw error;
      });
    });
    return row;
  }

  async applyFix(title: string | RegExp) {
    const row = await this.showFix(title);
    // The menu ignores the mouse until it moves.
    await row.hover({ force: true });
    await row.click({ force: true });
  }

  async save() {
    await this.runCommand('File: Save All Files');
    await this.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  }

  /** The rows of the refactoring preview. */
  preview() {
    return this.texts('.bulk-edit-panel .monaco-list-row');
  }

  /** Its changes begin unticked. */
  async applyPreview() {
    const unticked = this.page.locator('.bulk-edit-panel input[type=checkbox]:not(:checked)');
    await unticked.first().waitFor();
    await eventually(async () => {
      if ((await unticked.count()) > 0) await unticked.first().click({ timeout: 3000 });
      assert.equal(await unticked.count(), 0);
    });
    await this.pressButton('Apply');
  }

  async pressButton(label: string) {
    await this.page.locator('.monaco-button', { hasText: label }).click();
  }

  async pressDebugButton(label: string) {
    await this.page.locator(`.debug-toolbar [aria-label^="${label}"]`).first().click();
  }

  /** Asks again if a task's terminal takes the panel meanwhile. */
  async showProblems() {
    await eventually(async () => {
      await this.runCommand('View: Focus Problems');
      await this.page.locator('.markers-panel').waitFor({ timeout: 3000 });
    });
  }

  /** Begins again if a replay's timeline takes the panel meanwhile. */
  async goToProblem(text: string) {
    await eventually(async () => {
      await this.showProblems();
      await this.page.locator('.markers-panel .monaco-list-row', { hasText: text }).first().dblclick({ timeout: 5000 });
    });
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  }

  problems() {
    return this.texts('.markers-panel .marker-message-details-container');
  }

  choices() {
    return this.texts('.quick-input-list .label-name');
  }

  /** As in "notes.cpp 24". */
  async cursor() {
    const [[tab], [position]] = await Promise.all([
      this.texts('.tab.active .label-name'),
      this.texts('[id="status.editor.selection"]'),
    ]);
    return `${tab} ${/\d+/.exec(position)}`;
  }

  callStack() {
    return this.texts('.debug-call-stack .stack-frame > .label');
  }

  /** Leaves out the threads above the one that has a reason to be stopped. */
  async stoppedStack() {
    const rows = await this.texts('.debug-call-stack :is(.stack-frame > .label, .thread > .state)');
    const states = await this.texts('.debug-call-stack .thread > .state');
    const reason = states.find((state) => !/^paused$/i.test(state));
    return rows.slice(rows.indexOf(reason!) + 1);
  }

  variables() {
    return this.texts('.debug-variables .monaco-list-row');
  }

  /** Gives their room to the other panes of the side bar. */
  async foldPanes(...titles: string[]) {
    for (const title of titles) await this.page.locator('.pane-header', { hasText: title }).click();
  }

  /** The rows of the view in the side bar, each indented by its depth. */
  async tree() {
    const rows = await this.page.locator('.part.sidebar .customview-tree .monaco-list-row').evaluateAll((elements) =>
      elements.map((row) => ({
        index: Number(row.dataset.index),
        text: '  '.repeat(Number(row.ariaLevel) - 1) + row.querySelector('.label-name')!.textContent,
      })),
    );
    return rows.sort((a, b) => a.index - b.index).map(({ text }) => text);
  }

  async clickRow(label: string) {
    await this.page.locator('.part.sidebar .monaco-list-row .label-name', { hasText: label }).first().click();
  }

  lenses() {
    return this.texts('.codelens-decoration a');
  }

  async clickLens(title: string) {
    await this.page.locator('.codelens-decoration a', { hasText: title }).first().click();
  }

  /** Asks for the hover at the cursor, again and again until it has this text. */
  async showHover(text: string) {
    const hover = this.page.locator('.monaco-hover', { hasText: text });
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.runCommand('Show or Focus Hover');
      await hover.waitFor({ timeout: 3000 });
    });
    return hover;
  }

  /** The lines in sight, with their inlay hints. */
  lines() {
    return this.texts('.editor-instance .view-line');
  }

  /** A task that an extension offers is one level down, under its type. Begins again if the list does not show. */
  async runTask(...labels: string[]) {
    const choices = this.page.locator('.quick-input-list .label-name');
    await eventually(async () => {
      await this.runCommand('Tasks: Run Task');
      for (const label of labels) await choices.getByText(label, { exact: true }).first().click({ timeout: 15_000 });
    });
  }

  async seeNotification(text: RegExp) {
    await this.page.locator('.notification-list-item-message', { hasText: text }).waitFor();
  }
}
