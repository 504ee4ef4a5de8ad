import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK, RENAME, withLeakFixed } from '../../support/check';
import { cliPath } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

const withComment = (bytes) => (text) =>
  Buffer.concat([Buffer.from('/* '), Buffer.from(bytes), Buffer.from(` */ ${text}`)]);
const utf16 = (text) => Buffer.from(`\ufeff/* é */ ${text}`, 'utf16le');

const SAVINGS = {
  'crlf.cpp': (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'cr.cpp': (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'bom.cpp': (text) => Buffer.from(`\ufeff${text}`),
  'utf-16le.cpp': utf16,
  'utf-16be.cpp': (text) => utf16(text).swap16(),
  'windows-1252.cpp': withComment([0xa9, 0x20, 0xe9, 0x74, 0xe9]),
  'gbk.cpp': withComment([0xd6, 0xd0, 0xce, 0xc4, 0xb1, 0x5c]),
  'emoji.cpp': withComment(Buffer.from('😀')),
  'stray-nul.cpp': withComment([0]),
  'ctrl-z.cpp': (text) => Buffer.from(`${text}\x1a`),
  'no-final-newline.cpp': (text) => Buffer.from(text.trimEnd()),
  'odd "né"\t中.cpp': (text) => Buffer.from(text),
  'My Sources/UPPER.CPP': (text) => Buffer.from(text),
};

describe('files as people save them', () => {
  const names = Object.keys(SAVINGS).sort();
  const saved = (text) => Object.fromEntries(names.map((name) => [name, SAVINGS[name](text)]));

  it('give the same findings', () => {
    assert.deepEqual(
      checkIn(scratchFolder(saved(LEAK))).places,
      names.map((name) => `${name}:4 unpushed-allocation`),
    );
  });

  it('keep every byte outside a fix', () => {
    const cwd = scratchFolder(saved(LEAK));
    assert.equal(checkIn(cwd, '--fix').status, 0);
    assert.deepEqual(contentsOf(cwd, names), saved(withLeakFixed(LEAK)));
  });

  it('get a patch that git applies, to the same effect', () => {
    const cwd = scratchFolder(saved(LEAK));
    applyDiff(cwd);
    assert.deepEqual(contentsOf(cwd, names), saved(withLeakFixed(LEAK)));
  });

  const latePush = (wait, push) =>
    `void RunL() {\nCItem* item = CItem::NewL();\n${wait}\n${push}\nCleanupStack::PopAndDestroy(item);\n}\n`;

  it('keep the bytes of the text that a fix moves, understood or not', () => {
    const [wait, push] = ['WaitL(/* \xb1\xb2 */);', 'CleanupStack::PushL(/* \xd6\xd0 */ item);'];
    for (const encoding of ['utf-8', 'gbk', 'windows-1252']) {
      const cwd = scratchFolder({
        'a.cpp': Buffer.from(latePush(wait, push), 'latin1'),
        'landingpad.json': JSON.stringify({ encoding }),
      });
      checkIn(cwd, '--fix');
      assert.equal(readFileSync(path.join(cwd, 'a.cpp'), 'latin1'), latePush(push, wait), encoding);
    }
  });

  it('lose only that fix, and the setting is named, if the bytes that it would move cannot be told apart', () => {
    const unclear = latePush('WaitL();', 'CleanupStack::PushL(/* \xe9 */ item); // \xe8');
    const cwd = scratchFolder({ 'a.cpp': Buffer.from(LEAK + unclear, 'latin1') });
    assert.match(checkIn(cwd, '--fix').stderr, /did not fix a.cpp: .*"encoding"/);
    assert.equal(readFileSync(path.join(cwd, 'a.cpp'), 'latin1'), withLeakFixed(LEAK) + unclear);
  });

  it('are read in the encoding that the settings name', () => {
    const files = { 'a.cpp': Buffer.from(LEAK, 'utf16le') };
    assert.match(checkIn(scratchFolder(files)).stderr, /UTF-16 with no byte order mark, set "encoding"/);
    assert.deepEqual(checkIn(scratchFolder({ ...files, 'landingpad.json': '{ "encoding": "utf-16le" }' })).places, [
      'a.cpp:4 unpushed-allocation',
    ]);
  });
});

describe('the patch of --diff', () => {
  const renamed = Object.values(RENAME).map((text) => text.replace('Flush', 'FlushL'));
  const textsIn = (cwd) => Object.values(contentsOf(cwd, Object.keys(RENAME))).map(String);

  it('applies in the subfolder where it was made', () => {
    const root = repository({ 'src/a.cpp': LEAK });
    assert.equal(applyDiff(path.join(root, 'src')), '');
    assert.equal(readFileSync(path.join(root, 'src/a.cpp'), 'utf8'), withLeakFixed(LEAK));
  });

  it('names the folder to apply it in, if it reaches above the working folder', () => {
    const root = repository({ ...RENAME, 'landingpad.json': '{}' });
    assert.equal(applyDiff(path.join(root, 'src'), root), `Apply this patch in ${root}.\n`);
    assert.deepEqual(textsIn(root), renamed);
  });

  it('changes the file behind a symbolic link, once', () => {
    const root = repository({ 'b.cpp': LEAK });
    symlinkSync('b.cpp', path.join(root, 'a.cpp'));
    applyDiff(root);
    assert.equal(readFileSync(path.join(root, 'a.cpp'), 'utf8'), withLeakFixed(LEAK));
  });
});

function contentsOf(cwd, names) {
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(cwd, name))]));
}

function repository(files) {
  const cwd = scratchFolder(files);
  execFileSync('git', ['init', '--quiet'], { cwd });
  return cwd;
}

/** Returns what `check` said beside the patch. */
function applyDiff(cwd, applyIn = cwd) {
  const { stdout, stderr } = spawnSync(process.execPath, [cliPath, 'check', '--diff'], { cwd });
  execFileSync('git', ['apply'], { cwd: applyIn, input: stdout, stdio: 'pipe' });
  return String(stderr);
}
