import assert from 'node:assert/strict';
import path from 'node:path';
import { itNamesFrames, itRecordsUnwinds } from '../debug-adapter/record/behaviours';
import { compile, programSource, record, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';

for (const compiler of ['g++ -O2', 'g++ -fsanitize=address', 'clang++ -O0', 'clang++ -O2 -stdlib=libc++']) {
  describe(`recording a program from ${compiler}`, () => {
    itRecordsUnwinds([...compiler.split(' '), '-g']);
  });
}

describe('symbols from llvm-symbolizer', () => {
  itNamesFrames('llvm-symbolizer');
});

describe('the recorder', () => {
  it('compiles with clang, free of warnings', () => {
    const env = { ...recorderEnv, CC: recorderEnv.CC.replace('cc', 'clang') };
    assert.equal(record([compile(programSource('inlined.cpp'))], { env }).shown.unwinds[0].outcome, 'caught');
  });

  it("sees the system's cmake catch a division by zero", () => {
    const script = path.join(scratchFolder({ 'divide.cmake': 'math(EXPR x "1/0")\n' }), 'divide.cmake');
    const { status, shown } = record(['cmake', '-P', script]);
    assert.equal(status, 1);
    assert.deepEqual(
      shown.unwinds.map(({ type, message, outcome }) => [type, message, outcome]),
      [['std::overflow_error', 'divide by zero', 'caught']],
    );
  });
});
