import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK, withLeakFixed } from '../../support/check';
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
    assert.deepEqual(
      Object.fromEntries(names.map((name) => [name, readFileSync(path.join(cwd, name))])),
      saved(withLeakFixed(LEAK)),
    );
  });

  it('are left alone, and the setting is named, if a fix would move bytes that were not understood', () => {
    const latePush = (text) =>
      Buffer.from(
        `void RunL() {\nCItem* item = CItem::NewL();\n${text}\nCleanupStack::PopAndDestroy(item);\n}`,
        'latin1',
      );
    const original = latePush('WaitL();\nCleanupStack::PushL(/* \xe9 */ item);');
    const cwd = scratchFolder({ 'a.cpp': original });
    assert.match(checkIn(cwd, '--fix').stderr, /did not fix a.cpp: .*"encoding"/);
    assert.deepEqual(readFileSync(path.join(cwd, 'a.cpp')), original);
  });

  it('are read in the encoding that the settings name', () => {
    const files = { 'a.cpp': Buffer.from(LEAK, 'utf16le') };
    assert.match(checkIn(scratchFolder(files)).stderr, /UTF-16 with no byte order mark, set "encoding"/);
    assert.deepEqual(checkIn(scratchFolder({ ...files, 'landingpad.json': '{ "encoding": "utf-16le" }' })).places, [
      'a.cpp:4 unpushed-allocation',
    ]);
  });
});
