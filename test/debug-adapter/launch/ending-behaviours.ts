/** What a recording must say of faults, threads, coroutines and output, whichever compiler and runtime made it. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { bareName, compile, lineOf, programSource, record, stepsIn } from '../../support/recording';

export const endings = programSource('endings.cpp');
export const coroutines = programSource('coroutines.cpp');
export const compileCxx20 = (source: string, compiler = ['g++', '-g']) => compile(source, [...compiler, '-std=c++20']);

/** Records a command, and checks that it behaves as it does unrecorded. */
export function recordUndisturbed(...command: string[]) {
  const plain = spawnSync(command[0], command.slice(1), { encoding: 'utf8' });
  const { stdout, stderr, status, shown } = record(command);
  assert.deepEqual(
    [stdout, stderr.replace(/^landingpad: .*\n/gm, ''), status],
    [plain.stdout, plain.stderr, plain.status ?? 128 + constants.signals[plain.signal]],
  );
  return shown;
}

const names = (frames) => frames.map((frame) => bareName(frame.function));
const cleanupsOf = ({ cleanups }) =>
  cleanups.map((cleanup) => `${cleanup.function.replace(/\(\)$/, '').replace(/^.*::/, '')} ${cleanup.inferred}`);

export function itRecordsEndings(compiler: string[]) {
  const scenario = (name: string) => recordUndisturbed(compileCxx20(endings, compiler), name);

  it('tells a catch of another type from no catch, and infers the destructors that really ran', () => {
    const { unwinds, output } = scenario('destructors');
    const [{ steps, stack, cleanups }] = unwinds;
    assert.deepEqual(names(steps.filter(({ mismatch }) => mismatch).map(({ depth }) => stack[depth])), ['catchesInt']);
    assert.equal(output[0].text, '3214\n');
    assert.deepEqual(
      cleanups.map((cleanup) => [cleanup.function, cleanup.inferred]),
      ['Called::~Called()', 'Local<2>::~Local()', 'Local<1>::~Local()', 'Local<4>::~Local()'].map((name) => [
        name,
        true,
      ]),
    );
  });

  it('links nested exceptions, futures and C++20 coroutines to the first throw', () => {
    const links = (name) => scenario(name).unwinds.map(({ message, origin, threadId }) => [message, origin, threadId]);
    assert.deepEqual(links('nested'), [
      ['inner', null, 1],
      ['outer', 1, 1],
      ['inner', 1, 1],
    ]);
    assert.deepEqual(links('future'), [
      ['async', null, 2],
      ['async', 1, 1],
    ]);
    assert.deepEqual(links('task'), [
      ['task', null, 2],
      ['task', 1, 1],
    ]);
  });

  // libc++ 14 crashes on these with no recorder at all.
  for (const cause of compiler.includes('-stdlib=libc++') ? [] : ['pthread-exit', 'cancellation']) {
    it(`follows the unwind of ${cause}`, () => {
      const [exit] = scenario(cause).unwinds;
      assert.deepEqual([exit.kind, exit.cause, exit.outcome, exit.thread], ['thread-exit', cause, 'ended', 'leaver']);
      assert.match(stepsIn(endings, exit).at(-1), /^clean-up .*holdsOne/);
      assert.deepEqual(cleanupsOf(exit), ['~Local true']);
    });
  }

  it('shows the frames that a raw exit abandons, and where the thread was created', () => {
    const { unwinds, threads } = scenario('raw-exit');
    const [{ kind, cause, stack, steps, cleanups, threadId }] = unwinds;
    assert.deepEqual([kind, cause, steps, cleanups], ['thread-exit', 'raw-exit', [], []]);
    assert.match(names(stack).join(), /holdsOne/);
    const { created } = threads.find(({ id }) => id === threadId);
    assert.deepEqual([created.threadId, created.stack[0].line], [1, lineOf(endings, '// creates the thread')]);
  });

  it('tells a null pointer from a wild one, whose address may not be canonical', () => {
    const faults = ['null', 'wild', 'non-canonical'].map((name) => scenario(name).unwinds[0]);
    assert.deepEqual(
      faults.map(({ cause, address }) => [cause, address]),
      [
        ['null-pointer', '0x8'],
        ['wild-pointer', '0x123456789000'],
        ['wild-pointer', null],
      ],
    );
    for (const { stack, outcome } of faults)
      assert.deepEqual([stack[0].line, outcome], [lineOf(endings, '// faults'), 'ended']);
  });

  it('folds a runaway recursion in any thread', () => {
    for (const name of ['overflow', 'overflow-in-thread']) {
      const [{ cause, stack, folds, stackUse }] = scenario(name).unwinds;
      assert.deepEqual([cause, folds.length, folds[0].period], ['stack-overflow', 1, 2]);
      assert.ok(folds[0].omitted > 10_000 && stack.length < 20 && stackUse.overrun > 0);
    }
  });

  it('says which coroutine overflowed, and by how much', () => {
    const { unwinds, coroutines: made } = recordUndisturbed(compileCxx20(coroutines, compiler), 'overflow');
    const [{ cause, coroutine, stackUse }] = unwinds;
    assert.deepEqual([cause, coroutine, stackUse.high - stackUse.low], ['stack-overflow', 2, 65536]);
    assert.ok(stackUse.overrun > 0 && stackUse.overrun < 256 && stackUse.used > 65000);
    assert.match(made[0].name, /recurse/);
    assert.equal(made[0].created.stack[0].function, 'make(int, void (*)())');
  });

  it('keeps the output in the order in which it was written, among the unwinds', () => {
    const { output } = scenario('prints');
    assert.deepEqual(
      output.map(({ unwindsBefore, stream, text }) => `${unwindsBefore} ${stream} ${text}`),
      ['0 stdout flushed é\n', '1 stderr error\n', '2 stdout direct\n', '2 stdout buffered\n'],
    );
  });
}
