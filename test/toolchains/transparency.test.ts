import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { assertUndisturbed } from '../debug-adapter/launch/transparency';
import { compile, programSource, record } from '../support/recording';

const everything = 'terminal, descriptors, bytes, ignored, limits';

describe('a program cannot tell that it is recorded', () => {
  for (const compiler of ['g++ -O2', 'clang++ -O2 -stdlib=libc++']) {
    it(`from ${compiler}`, () => assertUndisturbed({ surroundings: everything, compiler: compiler.split(' ') }));
  }

  for (const name of ['libjemalloc.so.2', 'libtcmalloc_minimal.so.4']) {
    it(`with ${name}, preloaded or linked`, () => {
      const library = execFileSync('cc', [`-print-file-name=${name}`], { encoding: 'utf8' }).trim();
      assert.ok(existsSync(library), `${name} is missing: run scripts/install-test-tools.sh`);
      assertUndisturbed({ surroundings: 'pipes', env: { LD_PRELOAD: library } });
      assertUndisturbed({ surroundings: everything, compiler: ['g++', '-Wl,--no-as-needed', library] });
    });
  }
});

describe("the messages of libraries' exceptions", () => {
  it('are those that the program itself gets', () => {
    const { stdout, shown } = record([compile(programSource('libraries.cpp'))]);
    assert.equal(shown.unwinds.length, 12);
    assert.equal(shown.unwinds.map(({ message }) => `${message}\n`).join(''), stdout);
  });
});
