import assert from 'node:assert/strict';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { landingpad } from '../support/cli';
import { compile, lineOf, record, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';

const suite = (name: string) => installedPath('test', 'toolchains', 'suites', `${name}.cpp`);
const suspects = ({ failures }) => failures.filter(({ inferred }) => inferred);
const suspectedTests = (shown) => suspects(shown).map(({ test }) => test);
const show = (...args: string[]) => JSON.parse(landingpad(['show', '--format', 'json', ...args]).stdout);

function withoutOutput(trace: string) {
  const copy = path.join(scratchFolder(), 'redacted.unwind');
  landingpad(['import', trace, '--redact', '-o', copy]);
  return show(copy);
}

for (const compiler of [
  ['g++', '-g'],
  ['clang++', '-g', '-O2'],
]) {
  describe(`a gtest suite from ${compiler.join(' ')}`, () => {
    const run = (...args: string[]) =>
      record([compile(suite('gtest'), [...compiler, '-lgtest_main', '-lgtest']), ...args]);
    const broken = [
      'Shelf.HasTea',
      'Shelf.ExpectsNoThrow',
      'Shelf.ExpectsAnotherType',
      'Cellar.Opens',
      'Goods/Stock_Room.Has_Some/1',
    ];

    it('has a suspect for each test that a throw broke, ahead of a death test that passed', () => {
      const { shown } = run('--gtest_color=yes', '--gtest_filter=-Rounds.*:Attic.*');
      assert.deepEqual(
        shown.failures.map(({ test }) => test),
        [...broken, 'Till.Dies'],
      );
      assert.match(shown.failures[0].reasons[0], /landed in gtest's last handler/);
      assert.match(
        shown.failures[1].reasons[0],
        new RegExp(`failed at gtest.cpp:${lineOf(suite('gtest'), 'NO_THROW')}$`),
      );
    });

    it('leads with the one broken test, and not with the throws that later tests expect', () => {
      const { trace } = run('--gtest_filter=*HasTea:*Refuses*');
      assert.deepEqual(
        show(trace, '--only', 'failure').unwinds.map(({ test }) => test),
        ['Shelf.HasTea'],
      );
      assert.match(
        landingpad(['show', trace]).stdout,
        /see\n.*out_of_range.*gtest's last handler.* in test Shelf\.HasTea\n/,
      );
      assert.equal(show(trace, '--where', 'test:Till.*').unwinds.length, 3);
      assert.deepEqual(suspectedTests(withoutOutput(trace)), ['Shelf.HasTea']);
    });

    it('does not blame the throws of an assertion that failed when nothing was thrown', () => {
      const { failures } = run('--gtest_filter=Rounds.*:Till.RefusesOnce:Goods*').shown;
      assert.equal(failures[0].test, 'Goods/Stock_Room.Has_Some/1');
      assert.doesNotMatch(failures.flatMap(({ reasons }) => reasons).join(), /inside the assertion/);
    });

    it('names the function that sets a suite up, which is no test', () => {
      const { trace } = run('--gtest_filter=Attic.*');
      assert.match(landingpad(['show', trace]).stdout, /suspect \(inferred\) in Attic::SetUpTestSuite\(\)/);
    });

    it('suspects no throw if only a comparison failed', () => {
      assert.deepEqual(run('--gtest_filter=*CountsWrongly:*Refuses*').shown.failures, []);
    });

    it('names the tests from their stacks if gtest announces none', () => {
      const { shown } = run('--gtest_brief=1', '--gtest_filter=-Cellar.*:Rounds.*:Attic.*');
      assert.deepEqual(suspectedTests(shown), [...broken.slice(0, 3), 'Stock_Room.Has_Some']);
    });
  });
}

for (const [name, ...flags] of [['catch2'], ['doctest'], ['doctest', '-O2']]) {
  describe(`a ${[name, ...flags].join(' ')} suite`, () => {
    const run = (env = {}) =>
      record([compile(suite(name), ['g++', '-g', ...flags])], { env: { ...recorderEnv, ...env } });

    it("has a suspect for each case that a throw broke, and none among the framework's own unwinds", () => {
      const { shown } = run();
      assert.deepEqual(suspectedTests(shown), ['has tea', 'throws in an assertion', 'expects another type']);
      for (const { unwind } of shown.failures) assert.equal(shown.unwinds[unwind - 1].kind, 'throw');
    });

    it('leads with the case that ended the run', () => {
      const [first] = run({ DIE: '1' }).shown.failures;
      assert.equal(first.inferred, false);
      assert.equal(first.test, 'dies');
    });

    it('gives the place of the case that threw if the trace holds no output', () => {
      const line = lineOf(suite(name), 'int stock =');
      assert.deepEqual(suspectedTests(withoutOutput(run().trace)), [`at ${name}.cpp:${line}`]);
    });
  });
}
