import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { plainSource } from '../debug-adapter/sweep/behaviours';
import { cliPath } from '../support/cli';
import { assertRefused, compile, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';

const noNamespaces = 'for kind in user mnt; do echo 0 > /proc/sys/user/max_${kind}_namespaces; done; exec "$@"';
/** Each goes before a command. */
const systems = {
  'the rights of whoever runs the tests': ['env'],
  "a container's root": ['unshare', '--map-root-user'],
  'an ordinary user': ['unshare', '--map-user=1234', '--map-group=1234'],
  // The limits are those of the new user namespace alone.
  'no namespaces': ['unshare', '--map-root-user', 'sh', '-c', noNamespaces, 'sh'],
};

function sweepOn(system: keyof typeof systems, cwd: string, ...args: string[]) {
  return sweepUnder(systems[system], cwd, ...args);
}

function sweepUnder([tool, ...start]: string[], cwd: string, ...args: string[]) {
  const command = [process.execPath, cliPath, 'sweep', '-o', scratchFolder(), ...args];
  return spawnSync(tool, [...start, ...command], { cwd, env: recorderEnv, encoding: 'utf8' });
}

const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]));

describe("a sweep keeps away from the user's files", () => {
  const notes = { 'my, notes': 'precious\n' };
  const rewrite = (mark: string) => [compile(plainSource), 'rewrite', 'my, notes', mark];

  for (const system of ['the rights of whoever runs the tests', "a container's root", 'an ordinary user'] as const) {
    it(`with ${system}, by giving each run the same ones`, () => {
      const [cwd, elsewhere] = [scratchFolder(notes), `/dev/shm/landingpad-test-${process.pid}`];
      const { stdout } = sweepOn(system, cwd, ...rewrite(elsewhere));
      assert.match(stdout, /^leak in Pair::Pair[^]*\n\d+ runs, 1 failure\n$/);
      assert.deepEqual([contentsOf(cwd), existsSync(elsewhere)], [notes, false]);
    });

    it(`with ${system}, from what a script makes, moves and removes, even on a path of failure`, () => {
      const cwd = scratchFolder({ ...notes, old: 'old' });
      const script = 'set -e; mkdir -p a/b; mv old a/b; [ "$(cat a/b/old)" = old ]; "$0" careful 1 || rm my*';
      assert.match(sweepOn(system, cwd, 'sh', '-c', script, compile(plainSource)).stdout, /^\d+ runs, 0 failures\n$/);
      assert.deepEqual(contentsOf(cwd), { ...notes, old: 'old' });
    });
  }

  for (const system of ['the rights of whoever runs the tests', 'no namespaces'] as const) {
    it(`with ${system}, even from those that the shell has open`, () => {
      const cwd = scratchFolder({ notes: 'precious' });
      const shell = [...systems[system], 'bash', '-c', 'exec "$@" 200>>notes 100<notes 27<.', 'bash'];
      const script = 'echo >&200; echo > /dev/fd/100; echo > /dev/fd/27/notes; "$0" careful 1';
      const { stdout } = sweepUnder(shell, cwd, 'bash', '-c', script, compile(plainSource));
      assert.deepEqual(contentsOf(cwd), { notes: 'precious' });
      assert.match(stdout, /^\d+ runs, 0 failures\n$/);
    });
  }

  describe('by whichever way a run comes to them:', () => {
    const source = path.join(__dirname, 'fixtures', 'indirect-change.cpp');
    const statesIn = (folder: string) =>
      readdirSync(folder).map((name) => [name, lstatSync(path.join(folder, name)).ctimeMs]);
    const ways = [
      { args: ['reopen', 'notes'], changed: 'notes' },
      { args: ['lchmod', 'notes'], changed: 'notes' },
      { args: ['write', '/dev/fd/9/notes'], changed: 'notes' },
      { args: ['write', '/proc/self/cwd/new'], changed: 'new' },
      { args: ['write', '/proc/thread-self/cwd/notes'], changed: 'notes' },
      { args: ['write', 'to-descriptor'], changed: 'notes' },
      { args: ['write', 'dangling'], changed: 'absent' },
      { args: ['lutimes', 'dangling'], changed: 'dangling' },
    ];

    for (const { args, changed } of ways) {
      it(args.join(' '), () => {
        const cwd = scratchFolder({ notes: 'precious' });
        symlinkSync('/proc/self/fd/9/notes', path.join(cwd, 'to-descriptor'));
        symlinkSync('absent', path.join(cwd, 'dangling'));
        const before = statesIn(cwd);
        const command = [compile(source), ...args];
        assertRefused(sweepOn('no namespaces', cwd, ...command), new RegExp(`it changes \\S+/${changed}, and`));
        const { stdout, stderr } = sweepOn('an ordinary user', cwd, ...command);
        assert.match(stdout, /^\d+ runs, 0 failures\n$/, stderr);
        assert.deepEqual(statesIn(cwd), before);
      });
    }

    it('through a process that is not isolated', () => {
      const cwd = scratchFolder({ notes: 'precious' });
      const shell = [...systems["a container's root"], 'sh', '-c', '"$@" /proc/$$/cwd/notes', 'sh'];
      assertRefused(sweepUnder(shell, cwd, compile(source), 'write'), /it changes \S+\/notes, and/);
      assert.deepEqual(contentsOf(cwd), { notes: 'precious' });
    });

    it('but not from devices, pipes and files in memory', () => {
      const script = 'set -e; echo > /dev/stderr; echo > /proc/self/comm; "$0" write /dev/stdout | cat; "$0" memory -';
      const { stdout, stderr } = sweepOn('no namespaces', scratchFolder(), 'sh', '-c', script, compile(source));
      assert.match(stdout, /^\d+ runs, 0 failures\n$/, stderr);
    });
  });

  it('and still lets a run reach a socket that lies among them', async () => {
    const cwd = scratchFolder();
    const server = createServer().listen(path.join(cwd, 'socket'));
    await once(server, 'listening');
    const { stdout, stderr } = sweepOn('an ordinary user', cwd, compile(plainSource), 'connect', 'socket', 'mark');
    server.close();
    assert.match(stdout, /^\d+ runs, 0 failures\n$/, stderr);
  });

  describe('with no namespaces,', () => {
    it('by refusing a program that changes any, and naming them', () => {
      const cwd = scratchFolder(notes);
      assertRefused(
        sweepOn('no namespaces', cwd, ...rewrite('mark')),
        /it changes \S+\/mark, \S+\/my, notes, .*--allow-writes/,
      );
      assert.deepEqual(contentsOf(cwd), notes);
    });

    it('by stopping a change that only a failure leads to', () => {
      const cwd = scratchFolder(notes);
      const script = '"$0" careful 1 || rm my*';
      const { status, stderr } = sweepOn('no namespaces', cwd, 'sh', '-c', script, compile(plainSource));
      assert.match(stderr, /Some runs tried to change \S+\/my, notes/);
      assert.deepEqual([status, contentsOf(cwd)], [0, notes]);
    });

    it('unless the user says to go on', () => {
      const cwd = scratchFolder(notes);
      sweepOn('no namespaces', cwd, '--allow-writes', ...rewrite('mark'));
      assert.ok('mark' in contentsOf(cwd));
    });
  });
});
