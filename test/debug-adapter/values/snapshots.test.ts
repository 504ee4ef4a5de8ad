// What the recorder keeps. None of this needs gdb, so it runs with none on the path.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { landingpad } from '../../support/cli';
import { assertRefused, compile, flags, programSource, record } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { envWithoutGdb } from '../../support/values';

const program = () => compile(programSource('variables.cpp'), ['g++', '-g', '-std=c++17']);
const recorded = (args: string[], ...recordFlags: string[]) =>
  record([program(), ...args], { env: envWithoutGdb() }, recordFlags);

function snapshotsIn(file: string) {
  const trace = openTrace(file);
  const snapshots = new Map([...trace.unwindsWithValues].map((id) => [id, trace.snapshot(id)!]));
  trace.close();
  return snapshots;
}

const idsIn = ({ trace }: { trace: string }) => [...snapshotsIn(trace).keys()];

describe('a thrown number or string', () => {
  it('is shown with no options and no gdb', () => {
    assert.deepEqual(
      recorded(['scalars']).shown.unwinds.map(({ value }) => value),
      [
        ...['-42', '18446744073709551615', '0.1', '-2.5', '3e+700', '-0', "120 'x'", 'true'],
        ...['"a \\"literal\\"\\n"', '"short"', `"${'y'.repeat(512)}"...`, '"a view"'],
        // A pointer to nothing, and an enumerator whose name and sign only gdb could tell.
        ...[null, '-56'],
      ],
    );
  });

  it('is not repeated at a rethrow, since the handler may have changed it', () => {
    assert.deepEqual(
      recorded(['changed']).shown.unwinds.map(({ value }) => value),
      ['1', null],
    );
  });
});

describe('snapshots', () => {
  it('are not in a trace unless they are asked for, and the report says how to ask', () => {
    const run = record([program(), 'rows'], { env: { ...envWithoutGdb(), LANDINGPAD_VALUES: '1' } });
    assert.deepEqual(idsIn(run), []);
    assert.match(landingpad(['show', run.trace]).stdout, /holds no variables.*record with --values/);
  });

  it('are kept with no gdb, and one line says what to install', () => {
    const run = recorded(['rows'], '--values');
    assert.equal(run.stderr.match(/needs gdb.*apt install gdb/g)?.length, 1);
    assert.match(run.stderr, /holds memory from 1 unwind, command lines/);
    assert.ok(Buffer.from(snapshotsIn(run.trace).get(1)!.memory!.pieces).includes('secret plum'));
  });

  it('are kept for the first two and the last four throws of each route', () => {
    assert.deepEqual(idsIn(recorded(['routine', '100'], '--values')), [1, 2, 10, 20, 70, 80, 90, 96, 97, 98, 99, 100]);
  });

  it('are kept for every throw that meets a condition', () => {
    const round = (...conditions: string[]) =>
      idsIn(recorded(['routine', '100'], ...conditions.flatMap((each) => ['--values-for', each]))).filter(
        (id) => id % 10 === 0,
      );
    assert.equal(round('type:std::Logic_Error').length, 10);
    assert.deepEqual(round('message:"Round 4"', 'type:Nothing'), [10, 20, 40, 70, 80, 90, 100]);
    assertRefused(landingpad(['record', '-o', 'x', '--values-for', 'thread:a', program()]), /only type:NAME/);
  });

  it('are kept for an exception that is stored, and rethrown much later', () => {
    const run = recorded(['stored'], '--values');
    assert.ok(idsIn(run).includes(run.shown.unwinds.at(-1).origin));
    assert.equal(run.shown.unwinds.at(-1).origin, 13);
  });

  it('are kept by each side of a fork', () => {
    assert.equal(idsIn(recorded(['fork'], '--values')).length, 5);
  });

  it('never fault, whatever the frames point to', () => {
    assert.equal(recorded(['holes'], '--values').status, 0);
  });

  it('use their slots again, so that 30,000 take the disk of a few', () => {
    const logs = scratchFolder();
    const settings = [...flags('preload'), `LANDINGPAD_LOG_DIR=${logs}`, 'LANDINGPAD_VALUES=1'];
    assert.equal(spawnSync('env', [...settings, program(), 'routine', '30000']).status, 0);
    const [file] = readdirSync(logs).filter((name) => name.endsWith('.values'));
    assert.ok(statSync(path.join(logs, file)).size < 8 << 20);
  });

  it('are left out of a redacted copy, with thrown values', () => {
    const copy = path.join(scratchFolder(), 'copy.unwind');
    assert.equal(landingpad(['import', recorded(['scalars'], '--values').trace, '--redact', '-o', copy]).status, 0);
    const { unwinds } = JSON.parse(landingpad(['show', copy, '--format', 'json']).stdout);
    assert.deepEqual(new Set(unwinds.map(({ value }) => value)), new Set([null]));
    assert.equal(snapshotsIn(copy).size, 0);
  });
});
