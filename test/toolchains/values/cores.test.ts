import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { landingpad } from '../../support/cli';
import { Debugger } from '../../support/debugger';
import { assertRefused, compile, lineOf, programSource } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { envWithoutGdb, variablesIn } from '../../support/values';

const source = programSource('variables.cpp');
const build = (compiler = 'g++', ...options: string[]) => compile(source, [compiler, '-g', '-std=c++17', ...options]);

function dumpWithGdb(command: string[], ...before: string[]) {
  const core = path.join(scratchFolder(), 'my "core"');
  const steps = [...before, 'run', 'gcore core'].flatMap((step) => ['-ex', step]);
  spawnSync('gdb', ['-nx', '-batch', ...steps, '--args', ...command], { cwd: path.dirname(core) });
  copyFileSync(path.join(path.dirname(core), 'core'), core);
  return core;
}

/** Where the kernel hands its dumps to a program, or may write none, gdb takes the dump in its place. */
function dump(command: string[]) {
  const cwd = scratchFolder();
  spawnSync('sh', ['-c', 'ulimit -c unlimited && exec "$@"', 'sh', ...command], { cwd });
  const [written] = readdirSync(cwd);
  return written ? path.join(cwd, written) : dumpWithGdb(command);
}

function shown(core: string, ...args: string[]) {
  const { stdout, stderr } = landingpad(['show', core, '--format', 'json', ...args]);
  assert.equal(stderr, '');
  return JSON.parse(stdout).unwinds;
}

const told = ({ kind, type, message, outcome }) => [kind, type, message, outcome];

describe('a core dump', () => {
  for (const [name, take] of Object.entries({ 'the kernel': dump, gcore: dumpWithGdb }))
    it(`from ${name} gives the uncaught exception, every thread, and their variables`, () => {
      const [thrown, other, ...rest] = shown(take([build(), 'crowd']), '--symbols', build());
      assert.deepEqual(told(thrown), ['throw', 'std::out_of_range', 'map::at', 'uncaught']);
      assert.equal(thrown.stack.find(({ file }) => file === source).line, lineOf(source, '// look up'));
      assert.equal(variablesIn(thrown, 'importRows').index, '2');
      assert.deepEqual([other.kind, variablesIn(other, 'waitForever'), rest], ['snapshot', { ticket: '55' }, []]);
    });

  for (const compiler of [['g++'], ['clang++', '-stdlib=libc++']]) {
    it(`from ${compiler.join(' ')} gives an exception that met a noexcept border, with its fields`, () => {
      const [thrown] = shown(dump([build(...compiler), 'noexcept']));
      assert.deepEqual([...told(thrown), thrown.value], ['throw', 'Jam', 'jammed', 'terminated', '{belt = 7}']);
    });

    it(`from ${compiler.join(' ')} gives an exception that was stored and rethrown`, () => {
      const [thrown] = shown(dump([build(...compiler), 'stored']));
      assert.deepEqual([...told(thrown), thrown.value], ['rethrow', 'Jam', 'jammed', 'uncaught', '{belt = 25}']);
    });
  }

  it('gives a fault', () => {
    const [fault] = shown(dump([build(), 'fault']));
    assert.deepEqual([fault.type, fault.cause], ['SIGSEGV', 'null-pointer']);
    assert.deepEqual(variablesIn(fault, 'scale'), { factor: '0x0', amount: '2.25' });
  });

  it('gives a thrown number, and knows a stack overflow', () => {
    assert.equal(shown(dump([build(), 'number']))[0].value, '42');
    assert.equal(shown(dump([build(), 'overflow']))[0].cause, 'stack-overflow');
  });

  it('does not blame an exception that was only being handled', () => {
    assert.deepEqual(told(shown(dump([build(), 'terminate']))[0]), ['fault', 'SIGABRT', null, 'ended']);
    assert.deepEqual(told(shown(dump([build(), 'handler']))[0]), ['throw', null, null, 'uncaught']);
  });

  it('of a program that was only stopped claims no failure', () => {
    const [thread] = shown(dumpWithGdb([build(), 'rows'], 'break importRows'));
    assert.deepEqual([thread.kind, variablesIn(thread, 'importRows').bad], ['snapshot', '777']);
  });

  it('opens in the debugger, where every thread has its variables', async () => {
    const client = new Debugger();
    try {
      await client.begin({ trace: dump([build(), 'crowd']), symbols: build() });
      const [, { id: threadId }] = (await client.threadsRequest()).body.threads;
      const { id: frameId } = (await client.frames({ threadId })).find(({ name }) => name.startsWith('waitForever'))!;
      assert.deepEqual(await client.scope('Arguments in the dump', frameId), { ticket: '55' });
      const { result } = (await client.evaluateRequest({ expression: 'faraway.total', frameId, context: 'watch' }))
        .body;
      assert.equal(result, '6  (in the dump)');
    } finally {
      await client.end();
    }
  });

  it('gives its variables to a trace that is kept only if they are asked for', () => {
    const [core, trace] = [dump([build(), 'fault']), path.join(scratchFolder(), 'kept.unwind')];
    const imported = (...options: string[]) => {
      assert.equal(landingpad(['import', core, '-o', trace, ...options]).status, 0);
      return variablesIn(shown(trace)[0], 'scale');
    };
    assert.deepEqual([imported(), imported('--values').amount], [null, '2.25']);
  });

  it('is refused if it does not match its program, is damaged, or there is no gdb', () => {
    for (const options of [[], ['-Wl,--build-id=none']]) {
      const core = dump([build('g++', ...options), 'fault']);
      assert.equal(shown(core).length, 1);
      assertRefused(
        landingpad(['show', core, '--symbols', build('g++', '-O1', ...options)]),
        /does not match .*another build/,
      );
    }
    const core = dump([build(), 'fault']);
    assertRefused(landingpad(['show', core], { env: envWithoutGdb() }), /needs gdb/);
    const bytes = readFileSync(core);
    truncateSync(core, statSync(core).size >> 1);
    assertRefused(landingpad(['show', core]), /damaged core dump: it is cut short/);
    writeFileSync(core, bytes.fill(0xff, 64, 4096));
    assertRefused(landingpad(['show', core]), /damaged core dump/);
  });
});
