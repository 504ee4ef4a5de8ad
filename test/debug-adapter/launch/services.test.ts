/** Recording where there is no wrapper, no room, or no dynamic loader. */
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { inspectElf } from '../../../debug-adapter/src/symbols/elf';
import { importRawLogs, isRawLog } from '../../../debug-adapter/src/convert/raw-import';
import { cliPath, landingpad } from '../../support/cli';
import { assertRefused, compile, flags, programSource, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { itRecordsUnwinds } from './behaviours';
import { compileCxx20, endings, recordUndisturbed } from './ending-behaviours';

const small = programSource('inlined.cpp');
const show = (trace: string) => JSON.parse(landingpad(['show', trace, '--format', 'json']).stdout);
const logsIn = (folder: string) => readdirSync(folder).map((name) => path.join(folder, name));

function alone(folder: string, more = {}) {
  const [name, library] = flags('preload')[0].split('=');
  return { [name]: library, LANDINGPAD_LOG_DIR: folder, ...more };
}

async function imported(paths: string[], options = {}) {
  const trace = path.join(scratchFolder(), 'run.unwind');
  const { warnings } = await importRawLogs(paths, trace, options);
  return { ...show(trace), warnings };
}

describe('the library alone', () => {
  it('gives each start a log of its own, in a folder that it makes', async () => {
    const cwd = scratchFolder();
    for (const name of ['nested', 'null']) spawnSync(compileCxx20(endings), [name], { cwd, env: alone('logs') });
    const folder = path.join(cwd, 'logs');
    assert.deepEqual([isRawLog(folder), ...logsIn(folder).map(isRawLog), isRawLog(endings)], [true, true, true, false]);
    const { processes, unwinds, complete } = await imported([folder]);
    assert.deepEqual(
      [processes.map(({ exitCode, signal }) => exitCode ?? signal), unwinds.length, complete],
      [[0, 'SIGSEGV'], 4, true],
    );
  });

  for (const limit of ['1G', '256K']) {
    it(`leaves a log that can be imported while it is being written, under a limit of ${limit}`, async () => {
      const folder = scratchFolder();
      const service = spawn(compileCxx20(endings), ['serves', '3000'], {
        env: alone(folder, { LANDINGPAD_MAX_SIZE: limit }),
      });
      await once(service.stdout, 'data');
      const { unwinds, gaps } = await imported([folder]).finally(() => service.kill());
      assert.match(gaps[0], /still running/);
      assert.ok(unwinds.length > (limit === '1G' ? 3000 : 1000));
      assert.ok(unwinds.every(({ stack }) => stack[0].function === 'fail(char const*)'));
      assert.ok(unwinds.filter(({ outcome }) => outcome !== 'caught').length <= 2);
    });
  }

  it('is imported elsewhere with a sysroot, which may hold debug files, and a different binary is refused', async () => {
    const [logs, sysroot] = [scratchFolder(), scratchFolder()];
    const binary = path.join(scratchFolder(), 'app');
    const built = compile(small, ['g++', '-g', '-Wl,--build-id']);
    execFileSync('strip', [built, '-o', binary]);
    spawnSync(binary, { env: alone(logs) });
    cpSync(binary, path.join(sysroot, binary));
    rmSync(binary);
    const id = inspectElf(built, (elf) => elf.buildId);
    const debugFolder = path.join(sysroot, 'usr/lib/debug/.build-id', id.slice(0, 2));
    mkdirSync(debugFolder, { recursive: true });
    execFileSync('objcopy', ['--only-keep-debug', built, path.join(debugFolder, `${id.slice(2)}.debug`)]);
    assert.equal((await imported([logs], { sysroot })).unwinds[0].stack[0].file, small);

    copyFileSync(compileCxx20(endings), path.join(sysroot, binary));
    const trace = path.join(scratchFolder(), 'run.unwind');
    const command = ['import', logs, '--sysroot', sysroot, '-o', trace];
    assertRefused(landingpad(command), /cannot use .*app: its build id differs .*--allow-mismatch/);
    assert.ok(!existsSync(trace));
    assert.match(landingpad([...command, '--allow-mismatch']).stderr, /app have no names: its build id differs/);
    const { unwinds } = show(trace);
    assert.deepEqual([unwinds[0].stack[0].function, unwinds[0].stack[0].module], [null, binary]);
  });

  it('leaves a log that survives a cut, and whose damage is refused or survived', async () => {
    const folder = scratchFolder();
    spawnSync(compileCxx20(endings), ['nested'], { env: alone(folder) });
    const [log] = logsIn(folder);
    const whole = readFileSync(log);
    writeFileSync(log, whole.subarray(0, whole.length - 100));
    assert.match((await imported([log])).gaps[0], /cut short/);
    for (let at = 8192; at < 8192 + 640; at += 44) {
      writeFileSync(log, Buffer.from(whole).fill(at % 251, at, at + 2));
      await importRawLogs([log], path.join(folder, 'out')).catch((error) =>
        assert.ok(error instanceof UserError, error),
      );
    }
  });
});

describe('a recording', () => {
  it('can be imported after `record` itself was killed, which the program survives', async () => {
    const env = { ...recorderEnv, TMPDIR: scratchFolder() };
    const command = [cliPath, 'record', '-o', path.join(scratchFolder(), 'a'), compileCxx20(endings), 'serves', '10'];
    const recording = spawn(process.execPath, command, { env });
    const pid = Number(String(await once(recording.stdout, 'data')));
    recording.kill('SIGKILL');
    await once(recording, 'exit');
    process.kill(pid, 'SIGKILL');
    assert.ok((await imported(logsIn(env.TMPDIR))).unwinds.length > 10);
  });

  it('at its size limit keeps the newest events and the first throws of live exceptions, and counts the rest', async () => {
    const folder = scratchFolder();
    spawnSync(compileCxx20(endings), ['keeps-one', '20000'], { env: alone(folder, { LANDINGPAD_MAX_SIZE: '256K' }) });
    assert.ok(statSync(logsIn(folder)[0]).size <= 256 << 10);
    const { unwinds, gaps, complete } = await imported([folder]);
    const dropped = Number(/dropped (\d+) unwinds/.exec(gaps.join())[1]);
    assert.deepEqual([complete, gaps.length, unwinds.length + dropped], [false, 1, 60_004]);
    assert.deepEqual(
      unwinds.slice(-2).map(({ kind, outcome, origin }) => [kind, outcome, unwinds[origin - 1].message]),
      [
        ['rethrow', 'caught', 'handled'],
        ['rethrow', 'uncaught', 'kept'],
      ],
    );
  });

  for (const scenario of ['loses-first-throw', 'loses-catch']) {
    it(`that ${scenario} at its size limit links the rethrow to no other exception`, async () => {
      const folder = scratchFolder();
      spawnSync(compileCxx20(endings), [scenario, '20000'], { env: alone(folder, { LANDINGPAD_MAX_SIZE: '256K' }) });
      const { unwinds } = await imported([folder]);
      assert.deepEqual(
        unwinds.filter(({ kind }) => kind === 'rethrow').map(({ origin }) => origin),
        [null],
      );
    });
  }

  it('names frames from a debug file that the binary links to', () => {
    const cwd = scratchFolder();
    execFileSync('objcopy', ['--only-keep-debug', compile(small), 'app.debug'], { cwd });
    execFileSync('objcopy', ['--strip-all', '--add-gnu-debuglink=app.debug', compile(small), 'app'], { cwd });
    assert.equal(record(['./app'], { cwd }).shown.unwinds[0].stack[0].file, small);
  });
});

describe('a program with the recorder linked in', () => {
  describe('statically', () => {
    itRecordsUnwinds(['g++', '-g', '-static'], () => flags('link'));

    it('gives its threads, faults and output too', () => {
      const run = (name) => recordUndisturbed(compileCxx20(endings, ['g++', '-g', '-static', ...flags('link')]), name);
      assert.deepEqual(
        ['pthread-exit', 'overflow-in-thread'].map((name) => run(name).unwinds[0].cause),
        ['pthread-exit', 'stack-overflow'],
      );
      assert.equal(run('prints').output.length, 4);
    });
  });

  for (const runtime of [['-static-libstdc++', '-static-libgcc'], []]) {
    it(`is recorded once with a ${runtime.length > 0 ? 'static' : 'shared'} runtime`, () => {
      const { complete, processes, unwinds } = record([
        compile(small, ['g++', '-g', ...runtime, ...flags('link')]),
      ]).shown;
      assert.deepEqual([complete, processes.length, unwinds.map(({ outcome }) => outcome)], [true, 1, ['caught']]);
    });
  }
});
