/** What a recording must say whichever compiler, runtime and symbolizer made it. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { bareName, compile, lineOf, programSource, record, recorderEnv, stepsIn } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { itGetsMessagesUnnoticed } from './message-behaviours';

const source = programSource('scenarios.cpp');
const ownSteps = (unwind) => stepsIn(source, unwind).filter((step) => / (fail|guarded|border|rethrow)$/.test(step));

export function itRecordsUnwinds(compiler: string[], moreFlags = (): string[] => []) {
  const binary = () => compile(source, [...compiler, ...moreFlags()]);
  const scenario = (name: string) => record([binary(), name]);

  it('records a throw, both phases and the catch', () => {
    const [caught] = scenario('translate').shown.unwinds;
    assert.deepEqual([caught.type, caught.message, caught.outcome], ['std::runtime_error', 'guarded', 'caught']);
    assert.equal(caught.stack[0].line, lineOf(source, 'throw std::runtime_error(message)'));
    assert.equal(bareName(caught.handler.function), 'rethrow');
    const search = ['search fail', 'search guarded', 'find-handler rethrow'];
    assert.deepEqual(ownSteps(caught), [...search, 'pass fail', 'clean-up guarded', 'catch rethrow']);
  });

  it('links a rethrow, and a throw inside a handler, to the first throw', () => {
    assert.deepEqual(
      scenario('translate').shown.unwinds.map(({ kind, type, origin }) => [kind, type, origin]),
      [
        ['throw', 'std::runtime_error', null],
        ['rethrow', 'std::runtime_error', 1],
        ['throw', 'int', 1],
      ],
    );
  });

  it('follows an exception_ptr to another thread', () => {
    const [first, second] = scenario('across-threads').shown.unwinds;
    assert.deepEqual([first.thread, second.thread], ['worker', 'scenarios']);
    assert.notEqual(first.threadId, second.threadId);
    assert.deepEqual([second.origin, second.message, second.outcome], [1, 'from the worker', 'caught']);
  });

  it('shows an uncaught exception once, with no cleanup, and leaves its report unchanged', () => {
    const plain = spawnSync(binary(), ['uncaught'], { encoding: 'utf8' });
    const { shown, stderr, status } = scenario('uncaught');
    assert.equal(stderr.replace(/^landingpad: .*\n/m, ''), plain.stderr);
    assert.deepEqual([status, shown.processes[0].signal], [134, 'SIGABRT']);
    assert.deepEqual(
      shown.unwinds.map((unwind) => [unwind.outcome, unwind.handler, ownSteps(unwind)]),
      [['uncaught', null, ['search fail', 'search guarded']]],
    );
  });

  it('names the noexcept border', () => {
    const { unwinds } = scenario('noexcept').shown;
    const search = ['search fail', 'search guarded', 'find-border border'];
    assert.deepEqual(
      unwinds.map((unwind) => [unwind.outcome, unwind.handler, ownSteps(unwind)]),
      [['terminated', null, [...search, 'pass fail', 'clean-up guarded', 'terminate border']]],
    );
  });

  it('names a noexcept border that lies around a try, and takes no other try for one', () => {
    const [{ outcome, steps, stack }] = scenario('noexcept-with-try').shown.unwinds;
    const { action, depth } = steps.at(-1);
    assert.deepEqual([outcome, action, bareName(stack[depth].function)], ['terminated', 'terminate', 'borderWithTry']);
    assert.equal(scenario('unmatched').shown.unwinds[0].outcome, 'uncaught');
  });

  it('keeps apart an exception inside a destructor and the one that runs the destructor', () => {
    const endings = (name) => scenario(name).shown.unwinds.map(({ message, outcome }) => `${message} ${outcome}`);
    assert.deepEqual(endings('catch-in-destructor'), ['outer caught', 'inner caught']);
    assert.deepEqual(endings('throw-from-destructor'), ['outer terminated', 'inner terminated']);
  });

  itGetsMessagesUnnoticed(compiler, moreFlags);

  it("keeps the message and the bases of a stream's failure", () => {
    const { shown, stdout } = scenario('stream');
    const { message, bases } = shown.unwinds[0];
    assert.deepEqual([message, bases.includes('std::runtime_error')], [stdout.trim(), true]);
  });

  it('finds what() through any bases, unnoticed by the program', () => {
    const { shown, stdout } = scenario('odd-types');
    assert.equal(stdout, 'errno 0\n');
    assert.deepEqual(
      shown.unwinds.map(({ type, message }) => [type, message]),
      [
        ['Diamond', 'line one\n\x1b[31mline two'],
        ['Tagged', null],
        ['char const*', null],
      ],
    );
  });
}

/** An environment in which the compiler works, and only the given tools are installed besides. */
export function envWithOnly(...tools: string[]) {
  const folder = scratchFolder();
  for (const tool of ['cc', 'as', 'ld', ...tools]) symlinkSync(which.sync(tool), path.join(folder, tool));
  return { ...recorderEnv, PATH: folder };
}

export function itNamesFrames(symbolizer: string) {
  const inlined = programSource('inlined.cpp');
  const unwindOf = (binary: string) => record([binary], { env: envWithOnly(symbolizer) }).shown.unwinds[0];

  it('shows inlined frames, and finds the handler among them', () => {
    const { stack, handler } = unwindOf(compile(inlined, ['g++', '-g', '-O2']));
    assert.deepEqual(
      stack.slice(0, 3).map((frame) => [bareName(frame.function), frame.line, frame.inlined]),
      [
        ['innermost', lineOf(inlined, 'throw 1'), true],
        ['catcher', lineOf(inlined, 'innermost();'), true],
        ['hidden', lineOf(inlined, 'catcher();'), false],
      ],
    );
    assert.deepEqual([bareName(handler.function), handler.line], ['catcher', lineOf(inlined, 'catch (int)')]);
  });

  it("gives a stripped function its module and offset, not a neighbour's name", () => {
    const binary = path.join(scratchFolder(), 'stripped');
    copyFileSync(compile(inlined, ['g++', '-s', '-rdynamic']), binary);
    const [hidden, main] = unwindOf(binary).stack;
    assert.deepEqual([hidden.function, hidden.file, hidden.module], [null, null, binary]);
    assert.ok(hidden.offset > 0);
    assert.equal(main.function, 'main');
  });
}
