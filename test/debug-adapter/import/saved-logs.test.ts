import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { UserError } from '../../../common/errors';
import { openTraceOrLog } from '../../../debug-adapter/src/import/import';
import { linesOf } from '../../../debug-adapter/src/host/text-file';
import { landingpad } from '../../support/cli';
import { Debugger } from '../../support/debugger';
import { assertSurvivesSaving, readLog, savedLog } from '../../support/logs';
import { hunt } from '../../support/mangling';
import { assertRefused } from '../../support/recording';
import { useWhole } from '../../support/traces';
import { dExcStack, notesMap, samples } from './samples';

const beside = { 'd_exc_412.stk': dExcStack, 'notes.exe.map': notesMap };
const everything = Object.values(samples).join('\n');

describe('logs as people save them', () => {
  for (const [name, log] of Object.entries(samples)) it(`reads ${name} alike`, () => assertSurvivesSaving(log, beside));

  it('reads several formats in one file, in order', async () => {
    const apart = await Promise.all(Object.values(samples).map((log) => readLog(log, beside)));
    const outline = ({ kind, type, stack }) => [kind, type, stack];
    assert.deepEqual(
      (await readLog(everything, beside)).events.map(outline as never),
      apart.flatMap(({ events }) => events.map(outline as never)),
    );
  });

  it('streams a log whose events are too many to keep', async () => {
    const { events } = await readLog(samples.dbgHelp.repeat(26_000));
    assert.deepEqual([events.length, events.at(-1)], [26_000, (await readLog(samples.dbgHelp)).events[0]]);
  });

  it('splits lines and characters rightly at the edge of a block', () => {
    for (const [before, tail, expected] of [
      [1, '\r\nb', 'b'],
      [1, '\rb', 'b'],
      [2, '\n篮b', '篮b'],
    ] as const) {
      const text = '\n'.repeat((1 << 20) - before - 1) + 'a' + tail;
      assert.deepEqual([...linesOf(savedLog(text))].slice(-2), ['a', expected]);
    }
  });

  it('asks for the encoding of a log that is not UTF-8, and takes it', async () => {
    const [head, tail] = 'f() : [m] (File: d:\\|.cpp @Line 3)'.split('|');
    const gbk = Buffer.concat([Buffer.from(head), Buffer.from('cfeec4bf', 'hex'), Buffer.from(tail)]);
    assert.match((await readLog(gbk)).gaps[0], /Give the encoding/);
    assert.match(landingpad(['show', savedLog(gbk), '--encoding', 'gbk']).stdout, /f at d:\\项目\.cpp:3/);
    assertRefused(landingpad(['show', savedLog(gbk), '--encoding', 'chinese?']), /not the name of an encoding/);
    assertRefused(landingpad(['show', savedLog(Buffer.from(samples.dExc, 'utf16le'))]), /no byte order mark.*utf-16le/);
  });

  it('refuses anything else with the list of formats', () => {
    const other = [
      '#1 fix the till (soon)',
      '#0 /srv/app.php(12): run()',
      'ErrorCode: 80070005',
      'Thread 3',
      ' 2  eggs!',
      '',
    ];
    assertRefused(
      landingpad(['show', savedLog(other.join('\n'))]),
      /gdb.*sanitizer.*DbgHelp.*WinDbg.*EKA2L1.*D_EXC.*minidump/,
    );
  });

  it('reads a log from a pipe', () => {
    const { stdout } = landingpad(['show', '-'], { input: samples.sanitizer });
    assert.match(stdout, /^standard input.*#1 fault double-free/s);
    assertRefused(landingpad(['show', '-'], { input: 'hello' }), /^landingpad: standard input is not/);
  });

  const deepFrames = {
    gdb: (depth) => `#${depth}  0x0000555555555149 in recurse (n=1) at deep.cpp:3`,
    'a sanitizer': (depth) => `    #${depth} 0x555555555149 in recurse(int) /src/deep.cpp:3:5`,
    DbgHelp: () => 'recurse() : [deep] (File: deep.cpp @Line 3)',
  };
  for (const [printer, frameAt] of Object.entries(deepFrames)) {
    it(`cuts a stack from ${printer} at the limit, and says so`, async () => {
      const { events, gaps } = await readLog(
        Array.from({ length: 10_001 }, (_, depth) => frameAt(depth)).join('\n') + '\nDone.',
      );
      assert.deepEqual(
        [events.map(({ stack }) => stack.length), gaps],
        [[10_000], ['A stack in crash.log is cut at the limit of 10,000 frames.']],
      );
    });
  }

  it('cuts a long line, and says so if the line was wanted', async () => {
    const long = 'x'.repeat(3 << 20);
    assert.deepEqual((await readLog(`${long}\n${deepFrames.gdb(0)}\nDone.`)).gaps, []);
    assert.deepEqual((await readLog(`#0  parse (text="${long}") at parse.cpp:3\nDone.`)).gaps, [
      'A line of crash.log is cut at the limit of 65,536 characters.',
    ]);
  });

  it('survives any mangling', async () => {
    const lines = everything.split('\n');
    const piece = fc.oneof(
      fc.string({ unit: fc.constantFrom(...'0f9 -:#()[]!+@\n\\`x') }),
      fc.constantFrom('9'.repeat(400), '__proto__', 'constructor', '\0', '\ud800'),
      fc.constantFrom(...lines).map((line) => `\n${line}\n`),
    );
    const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(30), piece), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(fc.constantFrom(...Object.values(samples)), edits, async (log, list) => {
      const mangled = list.reduce((text, [far, length, noise]) => {
        const at = far % (text.length + 1);
        return text.slice(0, at) + noise + text.slice(at + length);
      }, log);
      const trace = await openTraceOrLog(savedLog(mangled, beside), {}).catch((error) => {
        assert.ok(error instanceof UserError && /nor a log that can be read|is empty$/.test(error.message), error);
      });
      if (!trace) return;
      useWhole(trace);
      trace.close();
    });
    await fc.assert(property, hunt(600));
  });
});

describe('a log in the debugger', () => {
  it('shows the related stacks under labels, and the frames that have no source', async () => {
    const trace = savedLog(samples.sanitizer, { 'till.cpp': 'void Till::close(int) const {}' });
    const debug = new Debugger();
    try {
      assert.match(
        await debug.begin({ trace, cwd: path.dirname(trace) }, ['panic']),
        /^exception \| fault double-free/,
      );
      const frames = await debug.frames();
      assert.deepEqual(
        frames.map(({ name, presentationHint }) => (presentationHint === 'label' ? `-- ${name}` : name)),
        ['free', 'Till::close(int) const', 'make<int, Till>', '0x7ff61b00', '-- freed by thread T0', 'close_all'],
      );
      assert.equal(frames[1].source.path, path.join(path.dirname(trace), 'till.cpp'));
    } finally {
      await debug.end();
    }
  });

  it('explains a panic that has no stack', async () => {
    const debug = new Debugger();
    try {
      await debug.begin({ trace: savedLog(samples.kernelTrace) }, ['panic']);
      const [frame] = await debug.frames();
      assert.match((await debug.scope('Exception', frame.id)).meaning, /^A TRAP ended normally/);
      assert.match(debug.output, /has no stack/);
    } finally {
      await debug.end();
    }
  });
});
