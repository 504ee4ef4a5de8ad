import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installedPath } from '../../../common/installation';
import { LEAK, withLeakFixed } from '../../support/check';
import { LanguageClient } from '../../support/language-client';
import { scratchFolder } from '../../support/scratch';

describe('the language server', () => {
  let editor;
  const start = async (files) => (editor = await LanguageClient.start(scratchFolder(files)));
  afterEach(() => editor.stop());

  const twoFiles = {
    'log.cpp': 'TInt Flush() { WriteL(); }',
    'app.cpp': 'TInt Flush();\nvoid Exit() { Flush(); }',
  };

  it('reports a finding with its path and a link to its entry in the manual', async () => {
    await start({ 'a.cpp': LEAK });
    await editor.open('a.cpp');
    const [{ range, message, relatedInformation, codeDescription }] = await editor.shows('a.cpp', [
      'unpushed-allocation',
    ]);
    assert.deepEqual(range, { start: { line: 3, character: 11 }, end: { line: 3, character: 15 } });
    assert.equal(message, '`name` leaks if `SaveL` leaves.');
    assert.deepEqual(
      relatedInformation.map(({ location }) => location.range.start.line),
      [4],
    );
    assert.ok(existsSync(fileURLToPath(codeDescription.href)));
  });

  it('offers the push, and is silent once it is made', async () => {
    await start({ 'a.cpp': LEAK });
    await editor.open('a.cpp');
    const [fix] = await editor.actions('a.cpp', 3);
    assert.equal(fix.isPreferred, true);
    assert.equal(editor.applied('a.cpp', fix), withLeakFixed(LEAK));
    await editor.type('a.cpp', withLeakFixed(LEAK));
    await editor.shows('a.cpp', []);
  });

  it('makes all the safe fixes on request, and no others', async () => {
    const unsafe = 'void CView::SizeChanged() { LayOutL(); }\n';
    const other = LEAK.replace('AddL', 'InsertL');
    await start({ 'a.cpp': LEAK + unsafe + other });
    await editor.open('a.cpp');
    const [action] = await editor.actions('a.cpp', 0, ['source.fixAll']);
    assert.equal(editor.applied('a.cpp', action), withLeakFixed(LEAK) + unsafe + withLeakFixed(other));
  });

  it('keeps reporting the other functions while one is half typed', async () => {
    await start({ 'a.cpp': '' });
    await editor.open('a.cpp', `void CStore::Clear()\n{\nif (iItems->\n${LEAK}`);
    await editor.shows('a.cpp', ['unpushed-allocation']);
  });

  it("follows an unsaved edit into the file's callers, and goes back to the disk when it is closed", async () => {
    await start(twoFiles);
    await editor.open('app.cpp');
    await editor.shows('app.cpp', ['missing-l']);
    await editor.open('log.cpp', 'TInt Flush() { TRAP_IGNORE(WriteL()); }');
    await editor.shows('app.cpp', []);
    await editor.close('log.cpp');
    await editor.shows('app.cpp', ['missing-l']);
  });

  it('follows files that go and come on disk', async () => {
    await start({ ...twoFiles, 'types.h': 'TInt Count();' });
    await editor.open('app.cpp');
    await editor.shows('app.cpp', ['missing-l']);
    rmSync(path.join(editor.root, 'log.cpp'));
    await editor.announce('log.cpp', 'deleted');
    await editor.shows('app.cpp', []);
    writeFileSync(path.join(editor.root, 'new.cpp'), twoFiles['log.cpp']);
    await editor.announce('new.cpp', 'created');
    await editor.shows('app.cpp', ['missing-l']);
  });

  it('follows the baseline and the settings, and says what is wrong with them', async () => {
    await start({ 'src/a.cpp': `${LEAK}void Stop() { StopL(); }` });
    const save = (name, text) => {
      writeFileSync(path.join(editor.root, name), text);
      return editor.announce(name, 'created');
    };
    await editor.open('src/a.cpp');
    await editor.shows('src/a.cpp', ['unpushed-allocation', 'missing-l']);
    await save('landingpad-baseline.json', readFileSync(installedPath('test/client/cli/stored/baseline-1.json')));
    await editor.shows('src/a.cpp', ['missing-l']);
    editor.settings = { dialect: 'standard' };
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    await editor.shows('src/a.cpp', []);
    await save('landingpad.json', '{ "dialect": "epoc" }');
    await editor.until(() => editor.messages.length, 1);
    assert.match(editor.messages[0], /landingpad.json: "dialect"/);
  });

  it('checks a file that lies outside every root folder', async () => {
    await start({});
    const stray = path.join(scratchFolder({ 'a b.cpp': LEAK }), 'a b.cpp');
    await editor.open(stray);
    await editor.shows(stray, ['unpushed-allocation']);
  });
});
