// Remakes the timeline's pictures in docs/images/, in a real VS Code. Run `npm run package` first.
import { readFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { installedPath } from '../common/installation';
import { Editor } from '../test/editor/editor';
import { timelineOf } from '../test/editor/timeline';
import { compile, record } from '../test/support/recording';
import { scratchFolder } from '../test/support/scratch';
import { service } from '../test/support/service';

const editor = new Editor();
const themes = { dark: 'Default Dark Modern', light: 'Default Light Modern' };

async function drag(from: [number, number], to: [number, number]): Promise<void> {
  const { mouse } = editor.page;
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 4 });
  await mouse.up();
}

async function shoot(name: string, theme: string): Promise<void> {
  const settings = JSON.stringify({
    'workbench.colorTheme': theme,
    'editor.minimap.enabled': false,
    'editor.codeLens': false,
  });
  const files = { 'service/service.cpp': readFileSync(service), 'service/.vscode/settings.json': settings };
  const folder = path.join(scratchFolder(files), 'service');
  const { trace } = record([compile(path.join(folder, 'service.cpp')), '1200']);
  await copyFile(trace, path.join(folder, 'run.unwind'));
  await editor.open(folder, 'service.cpp');
  await editor.page.setViewportSize({ width: 1500, height: 860 });
  await editor.page.locator('.explorer-item', { hasText: 'run.unwind' }).click();

  const timeline = timelineOf(editor);
  await timeline.clickMark(/^#\d+ throw std::runtime_error/);
  await timeline.clickButton(/^Cleanup in store/);
  for (const pane of ['Watch', 'Breakpoints']) await editor.page.locator('.pane-header', { hasText: pane }).click();
  const panel = await editor.page.locator('.part.panel').boundingBox();
  await drag([800, panel?.y ?? 0], [800, 420]);
  await drag([panel?.x ?? 0, 200], [400, 200]);
  await editor.page.mouse.move(300, 15);
  // Lets the colours and the animations settle.
  await setTimeout(2500);
  await editor.screenshot(installedPath('docs', 'images', `timeline-${name}.png`));
}

async function main(): Promise<void> {
  await editor.start();
  for (const [name, theme] of Object.entries(themes)) await shoot(name, theme);
}

void main().finally(() => editor.stop());
