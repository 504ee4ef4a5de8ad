import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LEAK, RENAME, withLeakFixed } from '../../support/check';
import { LanguageClient } from '../../support/language-client';
import { scratchFolder } from '../../support/scratch';

// In the texts of these tests, each character stands for a byte.
const GBK = '// \xd6\xd0\xce\xc4\n';
const UTF_8 = '// \xc3\xa9\n';
const withTail = (files, name, tail) => ({ ...files, [name]: files[name] + tail });
const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));
const renamed = (files) => mapTexts(files, (text) => text.replace('Flush', 'FlushL'));
const reachesGbk = withTail(RENAME, 'src/app.cpp', GBK);

describe('a fix in an editor', () => {
  let editor;
  let names;
  afterEach(() => editor.stop());

  async function start(files, { opened = 'src/log.cpp', fileSettings = null, capabilities = {} } = {}) {
    names = Object.keys(files);
    editor = await LanguageClient.startWith(
      capabilities,
      scratchFolder(mapTexts(files, (text) => Buffer.from(text, 'latin1'))),
    );
    editor.fileSettings = fileSettings;
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    await editor.open(opened);
    await editor.settled();
  }
  const rename = async () => (await editor.actions('src/log.cpp', 1)).find(({ title }) => title.startsWith('Rename'));
  const pathOf = (name) => path.join(editor.root, name);
  function saved() {
    editor.saveAll();
    return Object.fromEntries(names.map((name) => [name, readFileSync(pathOf(name), 'latin1')]));
  }
  async function lastMessage(count = 1) {
    await editor.until(() => editor.messages.length, count);
    return editor.messages.at(-1);
  }

  for (const [kind, tail, fileSettings, route] of [
    ['ASCII', '', null, 'edit'],
    ['UTF-8, as the editor expects', UTF_8, { encoding: 'utf8' }, 'edit'],
    ['UTF-8, where the editor expects GBK', UTF_8, { encoding: 'gbk' }, 'command'],
    ['UTF-8, where the editor guesses', UTF_8, { encoding: 'utf8', autoGuessEncoding: true }, 'command'],
    ['ASCII, where the editor expects UTF-16', '', { encoding: 'utf16le' }, 'command'],
    ['GBK', GBK, { encoding: 'utf8' }, 'command'],
    ['Latin-1', '// caf\xe9\n', null, 'command'],
    ['of mixed line ends', '// DOS\r\n', null, 'command'],
  ]) {
    it(`changes no other byte of a closed file that is ${kind}`, async () => {
      const files = withTail(RENAME, 'src/app.cpp', tail);
      await start(files, { fileSettings });
      const action = await rename();
      assert.equal(action.edit ? 'edit' : 'command', route);
      await editor.take(action);
      assert.deepEqual(saved(), renamed(files));
      assert.equal((await editor.settled()).size, 0);
    });
  }

  for (const [kind, tail] of [
    ['could not decode', GBK],
    ['has given other line ends', '// DOS\r\n'],
  ]) {
    it(`goes round a buffer that the editor ${kind}`, async () => {
      await start({ 'a.cpp': LEAK + tail }, { opened: 'a.cpp' });
      assert.deepEqual(await editor.actions('a.cpp', 0, ['source.fixAll']), []);
      await editor.take((await editor.actions('a.cpp', 3))[0]);
      assert.deepEqual(saved(), { 'a.cpp': withLeakFixed(LEAK) + tail });
    });
  }

  it('is refused if a buffer has both lost bytes and been edited', async () => {
    await start(reachesGbk);
    await editor.open('src/app.cpp', `${RENAME['src/app.cpp']}// \ufffd, edited\n`);
    await editor.take(await rename());
    assert.match(await lastMessage(), /app\.cpp: the editor could not decode all of it.* No file was changed\.$/);
    assert.deepEqual(saved(), reachesGbk);
  });

  it('is refused if it reaches a read-only file', async () => {
    await start(RENAME);
    chmodSync(pathOf('inc/log.h'), 0o444);
    await editor.take(await rename());
    assert.match(await lastMessage(), /log\.h: it is read-only/);
    assert.deepEqual(saved(), RENAME);
  });

  it('writes every file itself for a client that takes no edits from a server', async () => {
    await start(reachesGbk, { capabilities: { applyEdit: false } });
    await editor.take(await rename());
    assert.deepEqual([editor.edits, saved()], [[], renamed(reachesGbk)]);
  });

  it('writes nothing if the editor refuses its part', async () => {
    await start(reachesGbk);
    editor.accepts = () => false;
    await editor.take(await rename());
    assert.deepEqual([editor.edits.length, saved()], [1, reachesGbk]);
  });

  it("takes back the editor's part if a file is saved during the preview", async () => {
    await start(reachesGbk);
    editor.accepts = () => {
      if (editor.edits.length === 1) appendFileSync(pathOf('src/app.cpp'), '// Mine.\n');
      return true;
    };
    await editor.take(await rename());
    assert.match(await lastMessage(), /app\.cpp: it has changed since it was read\. No file was changed/);
    assert.deepEqual(saved(), withTail(reachesGbk, 'src/app.cpp', '// Mine.\n'));
  });

  it('asks for a preview of a rename for review, and lists what it leaves, as the files now are', async () => {
    await start(RENAME);
    assert.equal((await rename()).edit.changeAnnotations, undefined);
    writeFileSync(pathOf('calls.txt'), '\nlog.Flush();\n');
    const action = await rename();
    assert.match(action.title, /^Rename to `FlushL`: .+ \(review it\)$/);
    const { review } = action.edit.changeAnnotations;
    assert.equal(review.needsConfirmation, true);
    assert.match(review.description, /^Review it: .+ The old name stays in 1 place: calls\.txt:2\.$/);
    assert.ok(action.edit.documentChanges.every(({ edits }) => edits[0].annotationId === 'review'));
    await editor.take(action);
    assert.match(await lastMessage(), /calls\.txt:2/);
  });

  it('names what it wrote on disk, and can undo all of it', async () => {
    await start(reachesGbk);
    await editor.take(await rename());
    assert.match(await lastMessage(), /Changed src.app\.cpp on disk/);
    await editor.shows('src/log.cpp', []);
    editor.pressButton('Undo the Fix');
    await editor.shows('src/log.cpp', ['missing-l']);
    assert.deepEqual(saved(), reachesGbk);
  });
});
