import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { compareValues } from '../../cross-check/values/compare';
import { landingpad } from '../../support/cli';
import { compileE32 } from '../../support/e32';
import { compile, flags, programSource, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { envWithoutGdb, variablesIn } from '../../support/values';

const source = programSource('variables.cpp');
const build = (compiler = 'g++', ...options: string[]) => compile(source, [compiler, '-g', '-std=c++17', ...options]);
const withValues = (...command: string[]) => record(command, {}, ['--values']);
const row = '{key = "secret plum", sizes = std::vector of length 2, capacity 2 = {777, 2}, next = 0x0}';

describe('the variables at a throw', () => {
  it("are a live gdb's, in generated programs", async () => {
    const { faults, shares } = await compareValues(1, 4);
    assert.deepEqual(faults, []);
    for (const [name, { known, whole }] of shares)
      assert.ok(known > 0 && whole >= (name.endsWith('-O0') ? known : 1), `${name}: ${whole} of ${known}`);
  });

  it('are in the report: arguments of own frames, locals of the innermost, and what the library was given', () => {
    const { stdout } = landingpad(['show', withValues(build(), 'rows').trace]);
    const lines = stdout.split('\n').filter((line) => /^ {12}\w+ = /.test(line));
    assert.deepEqual(lines.map((line) => line.trim()).slice(0, 6), [
      '__k = "secret plum"',
      `row = ${row}`,
      'attempt = 3',
      'note = "a note that is too long for a short string"',
      'count = 1000',
      'bad = 777',
    ]);
  });

  it('leave out a local whose declaration is still to come', () => {
    const [unwind] = withValues(build(), 'rows').shown.unwinds;
    assert.deepEqual(variablesIn(unwind, 'importRows'), { count: '1000', bad: '777', index: '777', row });
  });

  for (const compiler of ['g++', 'clang++'])
    it(`mark a local whose wrapped declaration is under way, and list bytes past a zero, with ${compiler}`, () => {
      const { variables } = withValues(build(compiler), 'wrapped').shown.unwinds[0].stack.find(
        ({ file }) => file === source,
      );
      assert.deepEqual(
        variables.map(({ name, maybeUnset }) => [name, maybeUnset]),
        [
          ['bytes', false],
          ['before', false],
          ['result', true],
        ],
      );
      assert.equal(variables[0].value, String.raw`{1 '\001', 0 '\000', 3 '\003'}`);
    });

  it('show a string that clang only declares', () => {
    const code = '#include <string>\nvoid f(const std::string& text) { throw 1; }\nint main() { f("one"); }\n';
    const program = compile(path.join(scratchFolder({ 'a.cpp': code }), 'a.cpp'), ['clang++', '-g']);
    assert.deepEqual(variablesIn(withValues(program).shown.unwinds[0], 'f'), { text: '"one"' });
  });

  it('are read in the child of a fork under ThreadSanitizer, which reports nothing', () => {
    const { stderr, shown } = withValues(build('g++', '-fsanitize=thread'), 'fork');
    assert.doesNotMatch(stderr, /ThreadSanitizer/);
    assert.equal(shown.unwinds.filter((unwind) => variablesIn(unwind, 'check')).length, 5);
  });

  it('include the fields of the thrown object, and the name of an enumerator with no option', () => {
    assert.equal(withValues(build(), 'routine', '1').shown.unwinds[0].value, '{belt = 1}');
    assert.equal(record([build(), 'scalars']).shown.unwinds.at(-1).value, 'Belt::Right');
  });

  for (const scenario of ['thread', 'coroutine'])
    it(`are read in a ${scenario}`, () => {
      const [unwind] = withValues(build(), scenario).shown.unwinds;
      assert.deepEqual(variablesIn(unwind, 'routine'), { count: '1', number: '1' });
    });

  it('are read at the last throws of a route, when they are asked for', () => {
    const { unwinds } = withValues(build(), 'routine', '500').shown;
    assert.deepEqual(
      [498, 250].map((id) => variablesIn(unwinds[id], 'check')),
      [{ number: '499' }, null],
    );
  });

  it('are read from the registers at a fault in optimized code', () => {
    const [fault] = withValues(build('g++', '-O2'), 'fault').shown.unwinds;
    assert.deepEqual(variablesIn(fault, 'scale'), { factor: '0x0', amount: '2.25' });
  });

  const builds = {
    'clang, which does not describe std::string': () => build('clang++'),
    'libc++': () => build('clang++', '-stdlib=libc++'),
    'a static program with no build id': () => build('g++', '-static', '-Wl,--build-id=none', ...flags('link')),
    AddressSanitizer: () => build('g++', '-fsanitize=address'),
  };
  for (const [name, make] of Object.entries(builds))
    it(`show a string with ${name}`, () => {
      const { note } = variablesIn(withValues(make(), 'rows').shown.unwinds[0], 'price');
      assert.equal(note, '"a note that is too long for a short string"');
    });

  it("use the user's pretty-printers", () => {
    const printer = `python
class RowPrinter:
    def __init__(self, value): self.value = value
    def to_string(self): return "the row of " + str(self.value["key"])
gdb.pretty_printers.append(lambda value: RowPrinter(value) if value.type.unqualified().tag == "Row" else None)
print("noise")
end
set print pretty on
set output-radix 16
`;
    const env = { ...recorderEnv, HOME: scratchFolder({ '.gdbinit': printer }) };
    const { row: printed, attempt } = variablesIn(
      record([build(), 'rows'], { env }, ['--values']).shown.unwinds[0],
      'price',
    );
    assert.deepEqual([printed, attempt], ['the row of "secret plum"', '3']);
  });
});

describe('a trace with values', () => {
  for (const options of [[], ['-Wl,--build-id=none']])
    it(`keeps the first of each group after a rebuild, and reads no other with the new binary ${options}`, () => {
      const program = path.join(scratchFolder(), 'my "program"');
      copyFileSync(build('g++', ...options), program);
      const run = withValues(program, 'routine', '9');
      copyFileSync(build('g++', '-O1', ...options), program);
      const { stdout, stderr } = landingpad(['show', run.trace, '--format', 'json']);
      const { unwinds } = JSON.parse(stdout);
      assert.deepEqual(
        [0, 8].map((id) => variablesIn(unwinds[id], 'check')),
        [{ number: '1' }, null],
      );
      assert.match(stderr, /my "program" is missing or has changed since the run/);
    });

  it('keeps the failure and its origin on a machine with no gdb', () => {
    const { stdout } = landingpad(['show', withValues(build(), 'stored').trace], { env: envWithoutGdb() });
    assert.match(stdout, /#13 throw Jam[^#]*value +\{belt = 25\}[^#]*number = 25/);
  });
});

describe('Symbian values', () => {
  const leaving = `#include <e32base.h>
_LIT(KName, "Zo\\u00eb");
void StoreL(const TDesC& aName, TInt aRow) {
  TBuf8<8> narrow(_L8("bytes"));
  TPtrC tail = aName.Mid(1);
  RBuf owned; owned.CreateL(aName); owned.CleanupClosePushL();
  HBufC* heap = aName.AllocLC();
  TPtr writer = heap->Des();
  RArray<TInt> numbers; CleanupClosePushL(numbers); numbers.AppendL(4); numbers.AppendL(5);
  RPointerArray<HBufC> names; CleanupClosePushL(names); names.AppendL(heap);
  TInt* lost = new (ELeave) TInt(aRow);
  HBufC::NewLC(1);
  delete lost;
  User::Leave(KErrNotFound);
}
TInt E32Main() {
  CTrapCleanup* cleanup = CTrapCleanup::New();
  if (cleanup) { TRAP_IGNORE(StoreL(KName, 41)); }
  delete cleanup;
  return 0;
}
`;
  const program = () => {
    const file = path.join(scratchFolder(), 'store.cpp');
    writeFileSync(file, leaving);
    return compileE32([file]);
  };

  it('print descriptors as text, and arrays as lists', () => {
    const { lost, ...variables } = variablesIn(withValues(program()).shown.unwinds[0], 'StoreL');
    assert.match(lost, /^0x/);
    assert.deepEqual(variables, {
      ...{
        aName: '"Zoë"',
        aRow: '41',
        narrow: '"bytes"',
        tail: '"oë"',
        owned: '"Zoë"',
        heap: '"Zoë"',
        writer: '"Zoë"',
      },
      ...{ numbers: 'RArray of length 2 = {4, 5}', names: 'RPointerArray of length 1 = {"Zoë"}' },
    });
  });

  it("are in the trace of a sweep's failure, if they are asked for", () => {
    const binary = program();
    const reportOf = (...options: string[]) => {
      const sweep = ['sweep', ...options, '-o', scratchFolder(), '--format', 'json', binary];
      const [failure, ...others] = JSON.parse(landingpad(sweep, { env: recorderEnv }).stdout).failures;
      assert.deepEqual([failure.kind, others], ['leak', []]);
      return landingpad(['show', failure.trace]).stdout;
    };
    assert.match(reportOf('--values'), /aRow = 41[^]*lost = 0x\w+ → 41/);
    assert.doesNotMatch(reportOf(), /aRow/);
  });
});
