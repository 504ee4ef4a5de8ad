import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

const CLEAN = 'int zero() { return 0; }\n';
const filesWithFindings = (cwd, ...args) => checkIn(cwd, ...args).report.findings.map(({ file }) => file);
const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' });

describe('the sources of a check', () => {
  it('are of every kind that holds C++, but not C', () => {
    const names = ['a.C', 'a.IPP', 'a.cppm', 'a.tcc', 'a.tpp'];
    const cwd = scratchFolder(Object.fromEntries([...names, 'b.c', 'b.inc'].map((name) => [name, LEAK])));
    assert.deepEqual(filesWithFindings(cwd), names);
  });

  it('take in what a source includes, at any depth and under any name', () => {
    const cwd = scratchFolder({
      'landingpad.json': '{ "exclude": ["vendor"] }',
      '.gitignore': 'gen\n',
      'src/a.cpp': ['<Store.PAN>', '"../gen/table.h"', '"lib.inc"', '<version>', '<memory>', '<Core>']
        .map((name) => `#include ${name}\n`)
        .join(''),
      'inc/store.pan': `#include "parts\\more.def"\n${LEAK}`,
      'inc/parts/more.def': LEAK,
      'inc/Core': LEAK,
      'gen/table.h': LEAK,
      'gen/unused.h': LEAK,
      'vendor/lib.inc': LEAK,
      VERSION: LEAK,
      memory: new Uint8Array(100),
    });
    const included = ['inc/Core', 'inc/parts/more.def', 'inc/store.pan'];
    assert.deepEqual(filesWithFindings(cwd), ['gen/table.h', ...included]);
    assert.deepEqual(checkIn(cwd).report.unreadable, []);
    assert.deepEqual(filesWithFindings(cwd, 'inc'), included);
  });

  it('count once where a link gives one a second name', () => {
    const cwd = scratchFolder({ 'src/a.cpp': LEAK, 'port/notes.txt': '' });
    symlinkSync('../src/a.cpp', path.join(cwd, 'port/a.cpp'));
    assert.deepEqual(filesWithFindings(cwd), ['src/a.cpp']);
  });

  it('follow the nearest .gitignore that says anything, also one above the folder', () => {
    const names = ['lib/a.gen.cpp', 'lib/b.cpp', 'lib/own/c.gen.cpp', 'lib/own/out/d.cpp', 'lib/out/e.cpp'];
    const cwd = scratchFolder({
      '.gitignore': '*.gen.cpp\r\n',
      'lib/own/.gitignore': '!c.gen.cpp\n/out/\n',
      ...Object.fromEntries(names.map((name) => [name, LEAK])),
    });
    git(cwd, 'init');
    assert.deepEqual(filesWithFindings(path.join(cwd, 'lib')), ['b.cpp', 'out/e.cpp', 'own/c.gen.cpp']);
  });

  it('take in what git tracks although .gitignore matches it, and run nothing that the repository names', () => {
    const cwd = scratchFolder({ 'build/kept.cpp': LEAK, 'build/gone.cpp': LEAK, 'build/made.cpp': LEAK });
    git(cwd, 'init');
    git(cwd, 'add', 'build/kept.cpp', 'build/gone.cpp');
    git(cwd, 'config', 'core.fsmonitor', 'touch ran');
    rmSync(path.join(cwd, 'build/gone.cpp'));
    writeFileSync(path.join(cwd, '.gitignore'), 'build\n');
    assert.deepEqual(filesWithFindings(cwd), ['build/kept.cpp']);
    assert.deepEqual(checkIn(cwd).report.unreadable, []);
    assert.equal(existsSync(path.join(cwd, 'ran')), false);

    const withoutGit = landingpad(['check'], { cwd, env: { ...process.env, PATH: scratchFolder() } });
    assert.match(withoutGit.stderr, /tracked files that \.gitignore matches are left out, since git failed/);
  });
});

describe('a check that could not read everything', () => {
  const sarifIn = (cwd) => JSON.parse(landingpad(['check', '--format', 'sarif'], { cwd }).stdout).runs[0];

  it('is no success, and names the file in every format', () => {
    const cwd = scratchFolder({ 'ok.cpp': CLEAN, 'wide.cpp': Buffer.from(LEAK, 'utf16le') });
    const { status, report } = checkIn(cwd);
    assert.equal(status, 2);
    assert.deepEqual(
      report.unreadable.map(({ file }) => file),
      ['wide.cpp'],
    );
    const [{ executionSuccessful, toolExecutionNotifications }] = sarifIn(cwd).invocations;
    assert.equal(executionSuccessful, false);
    assert.equal(toolExecutionNotifications[0].locations[0].physicalLocation.artifactLocation.uri, 'wide.cpp');
    assert.match(landingpad(['check', '--format', 'carbide'], { cwd }).stdout, /^wide\.cpp\(1\) : error: Not checked/);
    assert.match(landingpad(['check'], { cwd }).stdout, /1 file or folder could not be read/);
    for (const option of ['--fix', '--diff', '--update-baseline'])
      assert.equal(landingpad(['check', option], { cwd }).status, 2, option);

    rmSync(path.join(cwd, 'wide.cpp'));
    assert.equal(sarifIn(cwd).invocations[0].executionSuccessful, true);
  });

  it('still gives a report when no file could be read', () => {
    const cwd = scratchFolder();
    symlinkSync('nowhere.cpp', path.join(cwd, 'a.cpp'));
    const { status, report } = checkIn(cwd);
    assert.deepEqual([status, report.unreadable], [2, [{ file: 'a.cpp', reason: 'no such file or directory' }]]);
  });

  it('names a folder that it may not look into', () => {
    const cwd = scratchFolder({ 'ok.cpp': CLEAN, 'closed/a.cpp': LEAK });
    chmodSync(path.join(cwd, 'closed'), 0);
    const { report } = checkIn(cwd);
    chmodSync(path.join(cwd, 'closed'), 0o700);
    // Nothing is closed to root.
    const expected = process.getuid() === 0 ? [1, []] : [0, [{ file: 'closed', reason: 'permission denied' }]];
    assert.deepEqual([report.findings.length, report.unreadable], expected);
  });

  it('is no success in a folder with no sources', () => {
    const { status, report } = checkIn(scratchFolder({ 'notes.txt': LEAK }));
    assert.deepEqual([status, report.unreadable], [2, [{ file: '.', reason: 'there are no C++ sources in it' }]]);
  });

  it('lets a named file pass that the settings exclude, and says so', () => {
    const cwd = scratchFolder({ 'landingpad.json': '{ "exclude": ["a.cpp"] }', 'a.cpp': LEAK });
    const { status, stderr } = checkIn(cwd, 'a.cpp');
    assert.deepEqual([status, stderr], [0, 'landingpad: a.cpp is excluded, and was not checked\n']);
  });
});

describe('a backslash after bytes that did not decode', () => {
  const withLine = (line) => Buffer.from(LEAK.replace('    SaveL', `${line}\n    SaveL`), 'latin1');

  const ambiguous = {
    'ends a comment in Shift-JIS': ['// \x89\xc2\x94\\', 'shift_jis'],
    'ends a comment in Big5, before CR LF': ['// \xa5\\\r', 'big5'],
    'ends a directive in GBK': ['#pragma mark \xd5\\', 'gbk'],
    'ends a string': ['Print("\x95\\"); Print("");', 'shift_jis'],
  };
  for (const [what, [line, encoding]] of Object.entries(ambiguous)) {
    it(`keeps a file from being judged or fixed where it ${what}, until the encoding is set`, () => {
      const cwd = scratchFolder({ 'a.cpp': withLine(line) });
      const { status, report } = checkIn(cwd, '--fix');
      assert.deepEqual([status, report.findings], [2, []]);
      assert.match(report.unreadable[0].reason, /^line 5 .* set "encoding"/);
      assert.deepEqual(readFileSync(path.join(cwd, 'a.cpp')), withLine(line));

      writeFileSync(path.join(cwd, 'landingpad.json'), JSON.stringify({ encoding }));
      assert.deepEqual(checkIn(cwd).places, ['a.cpp:4 unpushed-allocation']);
    });
  }

  it('does no harm where both readings agree', () => {
    const lines = ['/* \x94\\\n */', '// \x94\\ more', 'Print("caf\xe9\\n");', '#define A /* \xe9 */ \\\n 1'];
    const cwd = scratchFolder(Object.fromEntries(lines.map((line, index) => [`${index}.cpp`, withLine(line)])));
    assert.equal(checkIn(cwd).report.findings.length, lines.length);
  });
});
