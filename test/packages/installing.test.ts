import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { installedPath } from '../../common/installation';
import { bin, version } from '../../package.json';
import { installExtension } from '../editor/code-server';
import { LEAK } from '../support/check';
import { Debugger } from '../support/debugger';
import { compile, example, lineOf, programSource, recorderEnv } from '../support/recording';
import { scratchFolder } from '../support/scratch';

// npm passes its own options on to the tests, and this one would keep it from building the package.
const npmEnv = { ...process.env, npm_config_ignore_scripts: undefined };
const run = (cwd: string, program: string, ...args: string[]) =>
  promisify(execFile)(program, args, { cwd, env: npmEnv });

function spacedFolder(files: Record<string, string>) {
  const inside = Object.entries(files).map(([name, text]) => [`my files/${name}`, text]);
  return path.join(scratchFolder(Object.fromEntries(inside)), 'my files');
}

/** Gives the command that npm links. */
async function npmInstall(source: string, ...options: string[]) {
  const project = spacedFolder({ 'package.json': '{}' });
  await run(project, 'npm', 'install', '--no-audit', '--no-fund', ...options, source);
  const packages = readdirSync(path.join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(packages, ['landingpad']);
  return [path.join(project, 'node_modules', '.bin', 'landingpad')];
}

async function copyOfWorkingTree() {
  const folder = scratchFolder();
  const { stdout } = await run(installedPath(), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const name of stdout.split('\0'))
    if (name !== '' && existsSync(installedPath(name))) cpSync(installedPath(name), path.join(folder, name));
  return folder;
}

/** The checkout's own lacks what is not yet committed. */
async function repository() {
  const folder = await copyOfWorkingTree();
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=', 'commit', '--message', 'Test');
  return folder;
}

const installers = {
  async 'the .vsix'() {
    const home = spacedFolder({ '.profile': '' });
    const extensions = path.join(installExtension(home).profile, 'extensions');
    const name = readdirSync(extensions).find((entry) => entry.startsWith(`landingpad.landingpad-${version}`));
    return [process.execPath, path.join(extensions, name, bin.landingpad)];
  },
  async 'the tarball'() {
    // Packing rebuilds dist/, which other tests may be running.
    const folder = await copyOfWorkingTree();
    symlinkSync(installedPath('node_modules'), path.join(folder, 'node_modules'));
    await run(folder, 'npm', 'pack', '--offline');
    return npmInstall(path.join(folder, `landingpad-${version}.tgz`), '--offline');
  },
  async 'a git URL'() {
    return npmInstall(`git+${pathToFileURL(await repository()).href}`, '--prefer-offline');
  },
};

describe('installed in a path with a space', () => {
  const commands: Record<string, string[]> = {};
  // The recorder is cached by the content of its sources, so a package that lacks one gets no help from the others.
  const env = { ...recorderEnv, XDG_CACHE_HOME: spacedFolder({ '.keep': '' }) };

  before(async function () {
    // From git, npm first installs all that the build needs.
    this.timeout(300_000);
    await Promise.all(
      Object.entries(installers).map(async ([origin, install]) => (commands[origin] = await install())),
    );
  });

  for (const origin of Object.keys(installers)) {
    describe(`from ${origin}`, () => {
      const allocations = programSource('allocations.cpp');
      const cwd = spacedFolder({ 'a.cpp': LEAK });

      function landingpad(...args: string[]) {
        const [program, ...script] = commands[origin];
        return spawnSync(program, [...script, ...args], { cwd, env, encoding: 'utf8' });
      }

      it('checks', () => {
        const { status, stdout } = landingpad('check');
        assert.match(stdout, /^a\.cpp:4:12: .* \[unpushed-allocation\]/);
        assert.equal(status, 1);
      });

      it('records and replays', async () => {
        assert.match(landingpad('record', '-o', 'my run.unwind', compile(example)).stderr, /recorded 2 unwinds/);
        const debug = new Debugger(realpathSync(commands[origin].at(-1)));
        try {
          assert.equal(
            await debug.begin({ trace: path.join(cwd, 'my run.unwind') }),
            'exception | throw OutOfStock: not enough nuts | reserve < importOrders < main',
          );
        } finally {
          await debug.end();
        }
      });

      if (origin !== 'the .vsix') {
        it('records a program that keeps the signals which were ignored for it', () => {
          const command = [...commands[origin], 'record', '-o', 'nohup.unwind', 'sh', '-c', 'kill -HUP $$; echo alive'];
          assert.equal(spawnSync('nohup', command, { cwd, env, encoding: 'utf8' }).stdout, 'alive\n');
        });
      }

      it('sweeps', () => {
        const { stdout, stderr } = landingpad(
          'sweep',
          '--format',
          'json',
          '-o',
          'my traces',
          compile(allocations),
          'leak',
        );
        assert.notEqual(stdout, '', stderr);
        assert.deepEqual(
          JSON.parse(stdout).failures.map(({ kind, line }) => [kind, line]),
          [['leak', lineOf(allocations, 'first of two')]],
        );
      });
    });
  }
});
