import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Batch, readMmp } from '../../../server/src';
import { scratchFolder } from '../../support/scratch';

async function checkIn(root, paths = ['.']) {
  const warnings = [];
  const terminal = { warn: (line) => warnings.push(line), withProgress: (_, files, work) => files.map(work) };
  const targets = paths.map((each) => path.join(root, each));
  const batch = await Batch.open(targets, { usesBaseline: true, showsFixes: false }, terminal);
  const { findings, leftOut } = await batch.check({ usesCache: false, threads: 1 });
  const left = leftOut.map(({ file, reason }) => `${path.relative(root, file)}: ${reason}`);
  return { found: findings.map((finding) => finding.function), left, warnings };
}
const project = (files, settings = {}) => scratchFolder({ 'landingpad.json': JSON.stringify(settings), ...files });

describe('a Symbian project', () => {
  const APP = {
    'group/bld.inf': 'PRJ_EXPORTS\n..\\api\\Notes.h\nPRJ_MMPFILES\nAPP\n',
    'group/app.mmp': 'TARGET app.exe\nMACRO USE_CACHE\nUSERINCLUDE ..\\INC\\v2\nSOURCEPATH ..\\src\nSOURCE App.cpp\n',
    'api/notes.h': '',
    'inc/v2/cfg.h': '#define REFILL() RefillL()',
    'src/legacy/cfg.h': '#define REFILL() Refill()',
    'src/app.cpp':
      '#include <e32base.h>\n#include "cfg.h"\nvoid Tick() { REFILL(); }\nvoid Load() {\n#ifndef USE_CACHE\nReadL();\n#endif\n}',
    'src/unbuilt.cpp': 'void Dead() { User::LeaveIfError(-1); }',
  };

  it('is checked with the sources, include paths and macros of its .mmp', async () => {
    const root = project(APP);
    const { found, left } = await checkIn(root);
    assert.deepEqual([found, left], [['Tick'], ['src/unbuilt.cpp: no .mmp builds it']]);
    assert.deepEqual((await checkIn(root, ['src/unbuilt.cpp'])).found, ['Dead']);
  });

  const builders = {
    'a build of the .mmp': { 'group/app.mmp': `${APP['group/app.mmp']}#ifdef WINS\nSOURCE unbuilt.cpp\n#endif` },
    'a file that the .mmp lacks': { 'group/app.mmp': `${APP['group/app.mmp']}#include "more.mmh"` },
    qmake: { 'app.pro': 'SOURCES += src/unbuilt.cpp' },
    'an #include': { 'src/app.cpp': `${APP['src/app.cpp']}\n#include "Unbuilt.cpp"` },
  };
  for (const [what, files] of Object.entries(builders))
    it(`reports on a source that ${what} may build`, async () => {
      assert.deepEqual((await checkIn(project({ ...APP, ...files }))).found, ['Tick', 'Dead']);
    });

  it('takes a macro that only some builds have for unknown, unless bld.inf leaves those out', async () => {
    const other = { ...APP, 'group/lite.mmp': APP['group/app.mmp'].replace('MACRO USE_CACHE', '') };
    assert.deepEqual((await checkIn(project(other))).found, ['Tick']);
    const both = { ...other, 'group/bld.inf': 'PRJ_MMPFILES\napp.mmp\nlite.mmp' };
    assert.deepEqual((await checkIn(project(both))).found, ['Tick', 'Load']);
  });

  it('gives one build of an .mmp, however it was saved', () => {
    const mmp = `/* A comment
      SOURCE commented.cpp */
      #include <platform_paths.hrh>
      #include "..\\Common\\paths.mmh"
      APP_LAYER_SYSTEMINCLUDE
      target "notes.dll" // The engine.
      systeminclude \\epoc32\\include /INC/v2
      START BITMAP icons.mbm
      SOURCEPATH ..\\gfx
      SOURCE c12 icon.bmp
      END
      source MAIN \\
        gone.cpp
      #ifdef WINSCW
      MACRO ON_EMULATOR
      SOURCEPATH ../src/legacy
      #else
      MACRO LEVEL=2 ON_DEVICE
      #endif
      SOURCE unbuilt.cpp
      LIBRARY EUser.lib efsrv.lib`;
    const files = { ...APP, 'common/paths.mmh': '#define MAIN app.CPP\nSOURCEPATH ../SRC\nUSERINCLUDE .' };
    for (const saved of [
      mmp,
      mmp.replaceAll('\n', '\r'),
      `\ufeff${mmp.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\ufeff${mmp}`, 'utf16le'),
    ]) {
      const root = project({ ...files, 'group/app.mmp': saved });
      const inRoot = (...names) => names.map((name) => path.join(root, name));
      assert.deepEqual(readMmp(path.join(root, 'group/app.mmp')), {
        target: 'notes.dll',
        sources: inRoot('src/app.cpp', 'src/unbuilt.cpp'),
        includePaths: inRoot('common', 'inc/v2', 'api'),
        defines: { LEVEL: '2', ON_DEVICE: '1' },
        libraries: ['euser.lib', 'efsrv.lib'],
        missing: ['gone.cpp'],
      });
    }
  });

  it('refuses build files that include each other without end', () => {
    const levels = Array.from({ length: 30 }, (_, n) => [`${n}.mmh`, `#include "${n + 1}.mmh"\n`.repeat(2)]);
    const root = project({ 'a.mmp': '#include "a.mmp"\n#include "0.mmh"', ...Object.fromEntries(levels) });
    assert.throws(() => readMmp(path.join(root, 'a.mmp')), /a\.mmp: it includes more than 1000 files/);
  });
});

describe('compile_commands.json', () => {
  const SOURCES = {
    'src/a.cpp': `#include <config.h>
      void byHeader() noexcept { FAIL(); }
      void byValue() noexcept {\n#if LEVEL > 1\nthrow 1;\n#endif\n}
      void byStandard() noexcept {\n#if __cplusplus < 201703L\nthrow 1;\n#endif\n}`,
    'src/config.h': '#define FAIL()',
    'my include/config.h': '#define FAIL() throw 1',
  };
  const withDatabase = (entriesIn, settings?) => {
    const root = project({ ...SOURCES, 'build/.keep': '', '.gitignore': 'build' }, settings);
    const entries = entriesIn(root);
    const text = typeof entries === 'string' ? entries : JSON.stringify(entries);
    writeFileSync(path.join(root, 'build/compile_commands.json'), text);
    return checkIn(root);
  };
  const entry = (root, level = 1) => ({
    directory: `${root}/build`,
    file: '../src/a.cpp',
    arguments: ['c++', '-I', '../my include', `-DLEVEL=${level}`, '-std=gnu++17', '-c', '../src/a.cpp'],
  });

  const forms = {
    'a list of arguments': (root) => [entry(root)],
    'a command, made in a container': () => [
      { directory: '/ci/build', file: '/ci/src/a.cpp', command: `g++ "-I/ci/my include" -D 'LEVEL=(1)' -std=c++20` },
    ],
    'a command of cl': () => [
      {
        directory: 'C:/w/build',
        file: 'C:\\w\\src\\a.cpp',
        command: 'C:\\vc\\cl.exe /I"C:\\w\\my include" /DLEVEL /D__cplusplus=201703L',
      },
    ],
  };
  for (const [what, entries] of Object.entries(forms))
    it(`gives include paths and defines from ${what}`, async () => {
      assert.deepEqual((await withDatabase(entries)).found, ['byHeader']);
    });

  it('leaves open a name on which two builds differ, and yields to the settings', async () => {
    const expected = ['byHeader', 'byValue'];
    assert.deepEqual((await withDatabase((root) => [entry(root), entry(root, 2)])).found, expected);
    assert.deepEqual((await withDatabase((root) => [entry(root)], { defines: { LEVEL: 3 } })).found, expected);
  });

  it('is found in a folder below the root, as where several projects lie together', async () => {
    const below = Object.entries(SOURCES).map(([name, text]) => [`app/${name}`, text]);
    const root = project({ ...Object.fromEntries(below), 'app/build/.keep': '' });
    writeFileSync(path.join(root, 'app/compile_commands.json'), JSON.stringify([entry(`${root}/app`)]));
    assert.deepEqual((await checkIn(root, ['app'])).found, ['byHeader']);
  });

  it('is never needed', async () => {
    const { found, warnings } = await withDatabase(() => '[{');
    assert.deepEqual(found, ['byValue', 'byStandard']);
    assert.match(warnings.join(), /going on without .*compile_commands\.json: it is not valid JSON/);
    assert.deepEqual((await withDatabase((root) => [entry(root)], { compileCommands: false })).found, found);
  });
});

describe('vendored code', () => {
  const LIBRARY = 'void parse() { throw 1; }\nvoid theirs() noexcept { parse(); }';
  const OWN = { 'src/main.cpp': 'void parse();\nvoid ours() noexcept { parse(); }', LICENSE: 'Ours' };
  const evidence = {
    'src/Third-Party': [{}, /its name/],
    extern: [{}, /its name/],
    'src/json': [{ '.gitmodules': '[submodule "json"]\r\n\tpath = src/json\r\n' }, /submodule/],
    'src/lexer': [{ '.gitattributes': 'src/lexer/** -diff linguist-vendored' }, /gitattributes/],
    'src/zlib-1.3': [{ 'src/zlib-1.3/COPYING': 'Theirs' }, /licence/],
    'libs/xml': [{ 'libs/xml/LICENSE.txt': 'Theirs' }, /licence/],
    'src/http': [
      { 'src/http/LICENSE': 'The MIT License\r\n\r\nCopyright (c) 2014-2020 Another Project\r\n' },
      /licence/,
    ],
    'src/copied': [{ 'landingpad.json': '{ "vendored": ["src/copied"] }' }, /settings/],
  };
  for (const [folder, [files, reason]] of Object.entries(evidence))
    it(`in ${folder} is read, and is reported on only if it is named`, async () => {
      const root = project({ ...OWN, [`${folder}/parse.cpp`]: LIBRARY, ...files });
      const { found, left } = await checkIn(root);
      assert.deepEqual([found, left.map((line) => line.split(':')[0])], [['ours'], [folder]]);
      assert.match(left[0], reason);
      assert.deepEqual((await checkIn(root, [folder])).found, ['theirs']);
    });

  const own = {
    'a module that is named like it': { 'src/external/parse.cpp': LIBRARY },
    "a library with the project's licence": { 'libs/xml/parse.cpp': LIBRARY, 'libs/xml/LICENSE': 'Ours' },
    'a top folder that keeps an older licence': {
      'core/parse.cpp': LIBRARY,
      'core/LICENSE': 'Copyright 2011 Another Project',
    },
    'a part that is under other terms': {
      'src/core/parse.cpp': LIBRARY,
      'src/core/LICENSE': 'Copyright 2020 Ours\nFree to use',
    },
    'a part that is under a GNU licence': {
      'src/core/parse.cpp': LIBRARY,
      'src/core/COPYING': 'Copyright (C) 1991, 1999 Free Software Foundation, Inc.',
    },
    'what the settings ask for': { 'vendor/parse.cpp': LIBRARY, 'landingpad.json': '{ "reportOn": ["vendor"] }' },
    'what .gitattributes claims': { 'vendor/parse.cpp': LIBRARY, '.gitattributes': 'vendor/** -linguist-vendored' },
  };
  for (const [what, files] of Object.entries(own))
    it(`does not take in ${what}`, async () => {
      const { found, left } = await checkIn(project({ ...OWN, ...files }));
      assert.deepEqual([found.sort(), left], [['ours', 'theirs'], []]);
    });
});

describe('the template of a package', () => {
  const SOURCES = {
    'lib/load.cpp': 'void load(const char* text) { int* cells = new int[9]; use(std::stoi(text)); delete[] cells; }',
    'tool/main.cpp': 'int main() { load(next()); }',
  };
  const foundWith = async (template) => (await checkIn(project({ ...SOURCES, [template]: '' }))).found;

  it('shows that a leak matters to the users of a library, although its own tool would end', async () => {
    assert.deepEqual(await foundWith('load.pc.in'), ['load']);
    assert.deepEqual(await foundWith('cmake/LoadConfig.cmake.in'), ['load']);
  });

  it('does not count in a copy of another project', async () => {
    assert.deepEqual(await foundWith('deps/zip/zip.pc.in'), []);
  });
});

describe('a large source', () => {
  const notice = (holder) => `// Copyright (c) 2019-2024 ${holder}\n`;
  const large = (holder) =>
    `${notice(holder)}inline void fail() noexcept { throw 1; }\n${'// Filler.\n'.repeat(10_000)}`;
  const OWN = { 'src/main.cpp': `${notice('The Notes Project')}int main() {}` };

  it('is taken for a copy of a library if nothing else in the project has its authors', async () => {
    const { found, left } = await checkIn(project({ ...OWN, 'src/zip.hpp': large('The Zip Team') }));
    assert.deepEqual([found, left], [[], ['src/zip.hpp: it is a library in one file, by other authors']]);
  });

  it('is reported on if a smaller source or the licence has them', async () => {
    assert.deepEqual((await checkIn(project({ ...OWN, 'src/all.hpp': large('The Notes Project') }))).found, ['fail']);
    const licensed = { ...OWN, LICENSE: notice('The Zip Team'), 'src/zip.hpp': large('The Zip Team') };
    assert.deepEqual((await checkIn(project(licensed))).found, ['fail']);
  });
});
