/** What a recording must say of clauses, borders and destructors, whichever compiler made the program. */
import assert from 'node:assert/strict';
import { landingpad } from '../../support/cli';
import { bareName, compile, lineOf, programSource, record } from '../../support/recording';

export const landings = programSource('landings.cpp');
export const compileLandings = (compiler: string[], source = landings) =>
  compile(source, [...compiler, '-g', '-std=c++14', '-w']);

const ownName = (name: string) => bareName(name.replace(/<.*>/, ''))!.replace(/.*::/, '');
export const destructorsOf = ({ cleanups }) => cleanups.map((cleanup) => ownName(cleanup.function));
export const isIncomplete = ({ steps }) => steps.some(({ incomplete }) => incomplete);
const printedDestructors = (stdout: string) => stdout.split('\n').filter((line) => line.startsWith('~'));

/** The last step of each unwind, as in "terminated: terminate flush". */
const endingsOf = ({ unwinds }) =>
  unwinds.map(({ outcome, steps, stack }) => {
    const { action, depth } = steps.at(-1);
    return `${outcome}: ${action} ${ownName(stack[depth].function)}`;
  });

export function itFindsLandings(compiler: () => string[]) {
  const scenario = (...args: string[]) => record([compileLandings(compiler()), ...args]);

  it('lands on the clause that ran, and names its type', () => {
    for (const [name, clause, mark] of [
      ['later-clause', 'std::overflow_error', '// the third clause'],
      ['same-bodies', 'std::runtime_error', '// the twin of the first'],
      ['clause-in-macro', '...', '// hides a try'],
    ]) {
      const [{ handler }] = scenario(name).shown.unwinds;
      assert.deepEqual([handler.clause, handler.line, handler.inferred], [clause, lineOf(landings, mark), false]);
    }
  });

  it('gives a catch and each destructor to the inlined function that has it', () => {
    const [{ handler, cleanups, stack }] = scenario('inlined-handler').shown.unwinds;
    assert.deepEqual([ownName(handler.function), handler.line], ['middle', lineOf(landings, '// the inlined handler')]);
    assert.deepEqual(
      cleanups.map((cleanup) => `${ownName(cleanup.function)} in ${ownName(stack[cleanup.depth].function)}`),
      ['~Ticket in innermost', '~Crate in middle'],
    );
  });

  it('lists the destructors that arrays and conditional temporaries print', () => {
    for (const [name, count] of [
      ['array', 5],
      ['half-built-array', 2],
      ['temporary', 3],
    ] as const) {
      const { shown, stdout } = scenario(name, '2');
      assert.equal(printedDestructors(stdout).length, count);
      assert.deepEqual(shown.unwinds.flatMap(destructorsOf), printedDestructors(stdout));
    }
  });

  it("keeps the library's inlined destructors in order", () => {
    const [unwind] = scenario('library').shown.unwinds;
    assert.deepEqual(destructorsOf(unwind), ['~vector', '~unique_ptr', '~Receipt', '~lock_guard']);
  });

  it('names the inlined function whose promise was broken, in one event', () => {
    for (const [name, border] of [
      ['destructor', '~Pipe'],
      ['noexcept', 'promised'],
      ['noexcept-around-try', 'promisedAroundTry'],
      ['empty-specification', 'throwsNothing'],
      ['specification', 'throwsInts'],
    ]) {
      const { shown } = scenario(name);
      assert.deepEqual(endingsOf(shown), [`terminated: terminate ${border}`]);
      assert.ok(shown.unwinds[0].steps.some(({ action }) => action === 'find-border'));
    }
  });

  it('ends the list at a destructor that terminates', () => {
    const { unwinds } = scenario('joinable-thread').shown;
    assert.deepEqual(unwinds.map(destructorsOf), [['~Label', '~thread']]);
  });
}

export function itReadsUnclearSource(compiler: string[]) {
  const run = (...args: string[]) => record([compileLandings(compiler, programSource('unclear-source.cpp')), ...args]);

  it('names the clause that ran, though an #if, an alias, a macro or a shared line offers another', () => {
    const { shown, stdout } = run();
    const handlers = shown.unwinds.map(({ handler }) => handler);
    assert.deepEqual(
      handlers.map(({ line }) => line),
      stdout.trim().split('\n').map(Number),
    );
    // Handlers that are spelled alike may have been merged, and the last try block is not in the source at all.
    assert.deepEqual(
      handlers.map(({ inferred }) => inferred),
      [false, false, true, false, false, true, true],
    );
  });

  it('does not blame an inlined function that only seems to be noexcept', () => {
    for (const name of ['member', 'base', 'branch', 'overloads', 'lambdas'])
      assert.deepEqual(endingsOf(run(name).shown), [`terminated: terminate ${name}`]);
  });

  it('says that a destructor which may throw is a border because another unwind runs it', () => {
    const { stdout } = landingpad(['show', run('twice').trace]);
    assert.match(stdout, /~Roller.*no exception may leave \(a destructor that another unwind runs\)/);
  });
}

/** With libc++, these crash even without the recorder. */
export function itFollowsThreadExits(compiler: () => string[]) {
  const scenario = (name: string) => record([compileLandings(compiler()), name]);

  it('stops a swallowed thread exit at the clause where glibc aborts', () => {
    const { shown, stderr } = scenario('swallowed-exit');
    assert.match(stderr, /exception not rethrown/);
    assert.deepEqual(endingsOf(shown), ['terminated: catch swallowsExit']);
    const [{ handler }] = shown.unwinds;
    assert.deepEqual([handler.clause, handler.line], ['...', lineOf(landings, '// keeps the exit')]);
  });

  it('follows a thread exit through a handler that passes it on', () => {
    const { shown, stdout } = scenario('rethrown-exit');
    const [exit, ...others] = shown.unwinds;
    assert.deepEqual([exit.outcome, exit.handler, others], ['ended', null, []]);
    assert.deepEqual(destructorsOf(exit), printedDestructors(stdout));
  });

  it('stops a thread exit at a noexcept border', () => {
    assert.deepEqual(endingsOf(scenario('forbidden-exit').shown), ['terminated: terminate forbidsExit']);
  });
}
