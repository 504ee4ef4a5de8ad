import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { itNamesFrames, itRecordsUnwinds } from '../debug-adapter/launch/behaviours';
import { compileCxx20, endings, itRecordsEndings } from '../debug-adapter/launch/ending-behaviours';
import { landingpad } from '../support/cli';
import { compile, flags, onSmallDisk, programSource, record, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';

for (const compiler of ['g++ -O2', 'g++ -fsanitize=address', 'clang++ -O0', 'clang++ -O2 -stdlib=libc++']) {
  describe(`recording a program from ${compiler}`, () => {
    itRecordsUnwinds([...compiler.split(' '), '-g']);
  });
}

for (const compiler of ['g++ -O2', 'clang++ -O0', 'clang++ -O2 -stdlib=libc++']) {
  describe(`the ends of a stack from ${compiler}`, () => {
    itRecordsEndings([...compiler.split(' '), '-g']);
  });
}

describe('recording a static program from clang++ with libc++', () => {
  itRecordsUnwinds(['clang++', '-g', '-static', '-stdlib=libc++'], () => flags('link'));
});

describe('a program with AddressSanitizer', () => {
  it('still gets its report of a fault, in any thread', () => {
    const { stderr, status, shown } = record([
      compileCxx20(endings, ['g++', '-g', '-fsanitize=address']),
      'overflow-in-thread',
    ]);
    assert.match(stderr, /AddressSanitizer: stack-overflow/);
    assert.deepEqual(
      [status, shown.unwinds.map(({ cause, outcome }) => `${cause} ${outcome}`)],
      [1, ['stack-overflow ended']],
    );
  });
});

describe('symbols from llvm-symbolizer', () => {
  itNamesFrames('llvm-symbolizer');
});

describe('the recorder', () => {
  it('compiles with clang, free of warnings', () => {
    const env = { ...recorderEnv, CC: recorderEnv.CC.replace('cc', 'clang') };
    assert.equal(record([compile(programSource('inlined.cpp'))], { env }).shown.unwinds[0].outcome, 'caught');
  });

  it('lets the program run on when the disk is full, and the trace says so', () => {
    const [disk, logs] = [scratchFolder(), scratchFolder()];
    const program = [compile(programSource('scenarios.cpp'), ['g++', '-O2', '-g']), 'repeat', '20000'];
    const [tool, ...args] = onSmallDisk(disk, logs, [
      'env',
      ...flags('preload'),
      `LANDINGPAD_LOG_DIR=${disk}`,
      ...program,
    ]);
    execFileSync(tool, args);
    const { gaps, unwinds } = JSON.parse(landingpad(['show', logs, '--format', 'json']).stdout);
    assert.match(gaps.join(), /could not extend its log/);
    assert.ok(unwinds.length > 100 && unwinds.length < 20000);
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
