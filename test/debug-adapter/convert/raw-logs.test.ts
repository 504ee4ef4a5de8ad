import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { landingpad } from '../../support/cli';
import { compile, example, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

describe("a folder of the recorder's raw logs", () => {
  it('is imported with a warning where its binary is gone, and shown with names from a sysroot', () => {
    const [logs, sysroot] = [scratchFolder(), scratchFolder()];
    const program = path.join(scratchFolder(), 'orders');
    for (const copy of [program, path.join(sysroot, program)]) cpSync(compile(example), copy);
    const library = landingpad(['flags', 'preload'], { env: recorderEnv }).stdout.trim().replace('LD_PRELOAD=', '');
    spawnSync(program, { env: { LD_PRELOAD: library, LANDINGPAD_LOG_DIR: logs } });
    rmSync(program);

    const { status, stderr } = landingpad(['import', logs, '-o', path.join(scratchFolder(), 'run.unwind')]);
    assert.equal(status, 0);
    assert.match(stderr, /^landingpad: .*orders have no names/m);
    assert.match(landingpad(['show', logs, '--sysroot', sysroot]).stdout, /reserve.* at .*orders\.cpp:\d+/);
  });
});
