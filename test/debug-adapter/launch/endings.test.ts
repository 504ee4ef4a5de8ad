import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { foldStack } from '../../../debug-adapter/src/raw-log/fold';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { digestOfSource } from '../../../debug-adapter/src/trace/source-digest';
import { cliPath, landingpad } from '../../support/cli';
import { Debugger } from '../../support/debugger';
import { bareName, compile, lineOf, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { compileCxx20, coroutines, endings, itRecordsEndings, recordUndisturbed } from './ending-behaviours';

const scenario = (name: string) => recordUndisturbed(compileCxx20(endings), name);
const summary = (name: string) =>
  scenario(name).unwinds.map(({ cause, outcome, handler }) => [cause, outcome, bareName(handler?.function)]);
const told = (source: string, name: string) =>
  landingpad(['show', record([compileCxx20(source), name]).trace], { env: recorderEnv }).stdout;

describe('the ends of a stack', () => {
  itRecordsEndings(['g++', '-g']);

  it('include the cancellation of a thread that has nothing to clean up', () => {
    const [{ cause, stack }] = scenario('bare-cancellation').unwinds;
    assert.equal(cause, 'cancellation');
    assert.ok(stack.some((frame) => frame.function === 'cancelSelf()'));
  });

  it('come with the digests of their sources', () => {
    const trace = openTrace(record([compileCxx20(endings), 'null']).trace);
    const source = trace.sources().find(({ file }) => file === endings);
    trace.close();
    const text = readFileSync(endings, 'utf8');
    assert.equal(source.digest, digestOfSource(Buffer.from(text.replaceAll('\n', '\r\n'))));
    assert.notEqual(source.digest, digestOfSource(Buffer.from(`\n${text}`)));
  });
});

describe('a fault', () => {
  it('has its cause', () => {
    assert.deepEqual(
      ['divide', 'abort', 'terminate'].flatMap((name) =>
        scenario(name).unwinds.map(({ type, cause }) => `${type} ${cause}`),
      ),
      ['SIGFPE divide-by-zero', 'SIGABRT abort', 'SIGABRT abort'],
    );
  });

  it('is an overflow even when a large frame steps far over the guard', () => {
    assert.equal(scenario('large-frames').unwinds[0].cause, 'stack-overflow');
  });

  it('in a call through null shows the caller', () => {
    const [{ cause, stack }] = scenario('call-null').unwinds;
    assert.deepEqual([cause, stack[1].line], ['null-pointer', lineOf(endings, '// calls null')]);
  });

  it('is walked through a realigned frame, and as far as a smashed stack allows', () => {
    const functions = (name) => scenario(name).unwinds[0].stack.map((frame) => bareName(frame.function));
    assert.match(functions('realigned').join(), /^store,realigned,.*,main,/);
    assert.deepEqual(functions('smashed'), ['store', 'smashStack', undefined]);
  });

  it('is recorded in a C program, which has no unwinder', () => {
    const source = path.join(
      scratchFolder({ 'crash.c': 'int main(void) { return *(volatile int *)0; }\n' }),
      'crash.c',
    );
    const [{ cause, stack }] = recordUndisturbed(compile(source, ['cc', '-g'])).unwinds;
    assert.deepEqual([cause, stack[0].function], ['null-pointer', 'main']);
  });

  describe("reaches the program's own handler", () => {
    it('which may return or jump out, and sees nothing of the recorder', () => {
      assert.deepEqual(summary('recovers'), [
        ['wild-pointer', 'caught', 'unlockPage'],
        ['null-pointer', 'caught', 'jumpOut'],
      ]);
    });

    it('which may exit, or pass the fault on', () => {
      assert.deepEqual(summary('exits-in-handler'), [['null-pointer', 'ended', 'exitInHandler']]);
      assert.deepEqual(summary('passes-on'), [['null-pointer', 'ended', 'passOn']]);
    });

    it('at an overflow only if that has a stack of its own, as it would unrecorded', () => {
      assert.deepEqual(summary('overflow-with-own-stack'), [['stack-overflow', 'ended', 'exitInHandler']]);
      assert.deepEqual(summary('overflow-without-own-stack'), [['stack-overflow', 'ended', undefined]]);
    });
  });

  it('is told in words', () => {
    assert.match(
      told(coroutines, 'overflow'),
      /fault SIGSEGV \(stack overflow\) .*coroutine 2[^]*… \d+ more frames, which repeat the one above[^]*all of 65,536 bytes .* bytes past the end/,
    );
  });

  it('is replayed with its repeated frames folded', async () => {
    const debug = new Debugger();
    const stop = await debug
      .begin({ trace: record([compileCxx20(endings), 'overflow']).trace }, ['panic'])
      .finally(() => debug.end());
    assert.match(stop, /^exception \| fault SIGSEGV \(stack overflow\) \| p[io]ng < p[io]ng/);
  });

  it('keeps both ends of a deep stack that has no pattern', () => {
    const { stack, folds } = foldStack(Array.from({ length: 1000 }, (_, index) => BigInt(index)));
    assert.deepEqual(
      [folds, stack[255], stack[256], stack.length],
      [[{ depth: 256, omitted: 616, period: 0 }], 255n, 872n, 384],
    );
  });
});

describe('coroutines', () => {
  const run = (name: string) => recordUndisturbed(compileCxx20(coroutines), name).unwinds;

  it("that switch inside a catch rethrow each other's exceptions, and the trace shows it", () => {
    assert.deepEqual(
      run('switch-in-catch').map(
        ({ kind, message, coroutine, origin }) => `${kind} ${message} in ${coroutine} from ${origin}`,
      ),
      [
        'throw first in 1 from null',
        'throw second in 2 from 1',
        'rethrow second in 1 from 2',
        'rethrow first in 2 from 1',
        'throw scheduler in null from null',
      ],
    );
  });

  it('that switch in the middle of their unwinds keep them apart', () => {
    const [first, second] = run('switch-in-destructor');
    assert.match(`${first.outcome} ${first.handler.function}`, /^caught .*yieldsInDestructor<0>/);
    assert.match(`${second.outcome} ${second.handler.function}`, /^caught .*yieldsInDestructor<1>/);
  });

  it('of another library stay the same when they move to a larger stack', () => {
    const unwinds = run('announced');
    assert.deepEqual(
      unwinds.map(({ coroutine, cause, stackUse }) => [coroutine, cause, stackUse.high - stackUse.low]),
      [
        [1, null, 65536],
        [1, null, 262144],
        [1, 'stack-overflow', 262144],
      ],
    );
    assert.deepEqual(unwinds[0].stack, unwinds[1].stack);
  });
});

describe('processes', () => {
  it('each have their exit status, which the child of a vfork does not disturb', () => {
    const { processes, unwinds } = scenario('children');
    assert.deepEqual(
      processes.map(({ exitCode, signal }) => exitCode ?? signal),
      ['SIGSEGV', 3, 4, 'SIGKILL'],
    );
    assert.equal(unwinds.at(-1).handler, null);
  });
});

describe('output', () => {
  const textOf = ({ output }) => output.map(({ text }) => text).join('');

  it('leaves out what goes down a pipeline or into a file', () => {
    const { shown } = record(['sh', '-c', 'echo hidden | wc -l; echo hidden > file; echo last >&2'], {
      cwd: scratchFolder(),
    });
    assert.equal(textOf(shown), '1\nlast\n');
  });

  it('to a terminal stays line-buffered', () => {
    const cwd = scratchFolder();
    const env = { ...recorderEnv, NODE: process.execPath, CLI: cliPath, PROGRAM: compileCxx20(endings) };
    spawnSync('script', ['-qc', '"$NODE" "$CLI" record -o run.unwind "$PROGRAM" prints', '/dev/null'], { cwd, env });
    const shown = JSON.parse(landingpad(['show', 'run.unwind', '--format', 'json'], { cwd }).stdout);
    assert.equal(textOf(shown), 'flushed é\nbuffered\nerror\ndirect\n');
  });

  it('is shown between the unwinds, and inferred destructors as such', () => {
    assert.match(told(endings, 'prints'), /│ flushed é\n\n#1 [^]*│ error\n\n#2 [^]*│ direct\n/);
    assert.match(
      told(endings, 'destructors'),
      /runs Called::~Called\(\) \(inferred\)[^]*a catch, but not for this type/,
    );
  });
});
