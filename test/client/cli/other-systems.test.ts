import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { LEAK } from '../../support/check';
import { cliPath, landingpad } from '../../support/cli';
import { assertRefused } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

/** Runs the command in a Node that claims to be on another system. */
function on(platform: string, args: string[], variables = {}) {
  const cwd = scratchFolder({
    'claim.cjs': `Object.defineProperty(process, 'platform', { value: '${platform}' });`,
    'a.cpp': LEAK,
    'crash.log': '#0  0x0000555555555149 in parse (text=0x0) at parse.cpp:3',
  });
  const env = { PATH: process.env.PATH, HOME: cwd, NODE_OPTIONS: '--require ./claim.cjs', ...variables };
  return landingpad(args, { cwd, env });
}

describe('on a system that is not Linux', () => {
  it('what cannot run says so', () => {
    const commands = [
      ['record', '-o', 'run.unwind', 'true'],
      ['sweep', 'true'],
      ...['e32', 'link', 'preload'].map((target) => ['flags', target]),
    ];
    for (const args of commands) assertRefused(on('darwin', args), /needs Linux/);
  });

  it('a log is shown, and its temporary trace is removed', () => {
    const TEMP = scratchFolder();
    assert.match(on('win32', ['show', 'crash.log'], { TEMP }).stdout, /parse at parse\.cpp:3/);
    assert.deepEqual(readdirSync(TEMP), []);
  });

  it('a report that goes to a file or a pipe has colours only on request', () => {
    assert.match(on('win32', ['check']).stdout, /^a\.cpp:4:12: warning: /);
    assert.ok(on('win32', ['check'], { FORCE_COLOR: '1' }).stdout.includes('\x1b[33mwarning'));
  });
});

describe('under a limit of address space', () => {
  it('check works', () => {
    const command = ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, cliPath, 'check', '-j8'];
    const { status, stdout } = spawnSync('sh', command, {
      cwd: scratchFolder({ 'a.cpp': LEAK, 'b.cpp': LEAK }),
      encoding: 'utf8',
    });
    assert.match(stdout, /\[unpushed-allocation\]/);
    assert.equal(status, 1);
  });
});
