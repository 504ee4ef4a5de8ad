import assert from 'node:assert/strict';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LEAK } from '../../support/check';
import { LanguageClient } from '../../support/language-client';
import { scratchFolder } from '../../support/scratch';

describe('the diagnostics of a whole workspace', () => {
  let editor;
  afterEach(() => editor.stop());
  const reported = async () => [...(await editor.settled()).keys()].map((uri) => path.posix.basename(uri)).sort();

  it('cover files that are not open, in each root folder under its own settings', async () => {
    const quiet = scratchFolder({ 'off.cpp': LEAK, 'landingpad.json': '{ "dialect": "standard" }' });
    editor = await LanguageClient.start(scratchFolder({ 'a.cpp': LEAK }), scratchFolder({ 'b.cpp': LEAK }), quiet);
    assert.deepEqual(await reported(), ['a.cpp', 'b.cpp']);
    assert.deepEqual(editor.status, { state: 'ready', files: 3, findings: 2, isSymbian: true });
  });

  it('follow an edit into a closed file, a folder that is moved, and the choice of open files only', async () => {
    editor = await LanguageClient.start(
      scratchFolder({
        'log.cpp': 'TInt Flush() { return 0; }',
        'src/app.cpp': 'TInt Flush();\nvoid Exit() { Flush(); }',
      }),
    );
    assert.deepEqual(await reported(), []);
    await editor.open('log.cpp', 'TInt Flush() { WriteL(); }');
    assert.deepEqual(await reported(), ['app.cpp', 'log.cpp']);

    renameSync(path.join(editor.root, 'src'), path.join(scratchFolder(), 'src'));
    mkdirSync(path.join(editor.root, 'lib'));
    writeFileSync(path.join(editor.root, 'lib/new.cpp'), LEAK);
    await editor.announce('src', 'deleted');
    await editor.shows('lib/new.cpp', ['unpushed-allocation']);
    await editor.shows('src/app.cpp', []);

    editor.settings = { diagnostics: 'openFiles' };
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    assert.deepEqual(await reported(), ['log.cpp']);
  });

  it('take in a file whose creation was never announced, once it changes', async () => {
    editor = await LanguageClient.start(scratchFolder({ 'a.cpp': LEAK }));
    assert.deepEqual(await reported(), ['a.cpp']);
    writeFileSync(path.join(editor.root, 'early.cpp'), LEAK);
    await editor.announce('early.cpp', 'changed');
    await editor.shows('early.cpp', ['unpushed-allocation']);
  });
});
