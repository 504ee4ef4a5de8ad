import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { installedPath } from '../../common/installation';
import { contributes, icon, main, version } from '../../package.json';
import { preferencesSchema } from '../../server/src/lsp/preferences';
import { landingpad } from '../support/cli';
import { scratchFolder } from '../support/scratch';

describe('the extension package', () => {
  let files: string[];
  before(async () => {
    files = await listFiles({ cwd: installedPath(), packageManager: PackageManager.None });
  });

  it('holds every file that its manifest names', () => {
    const { grammars, debuggers, jsonValidation, viewsContainers, walkthroughs } = contributes;
    const named = [
      main,
      icon,
      ...grammars.map((grammar) => grammar.path),
      ...debuggers.map(({ program }) => program),
      ...jsonValidation.map(({ url }) => url),
      ...viewsContainers.activitybar.map((container) => container.icon),
      ...walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown)),
    ];
    for (const file of named) assert.ok(files.includes(path.normalize(file)), `${file} is missing`);
  });

  it("declares each of the server's preferences, with the server's default", () => {
    const { inlayHints, ...others } = preferencesSchema.parse({});
    const hints = Object.entries(inlayHints).map(([name, value]) => [`inlayHints.${name}`, value]);
    for (const [name, value] of [...Object.entries(others), ...hints]) {
      assert.equal(contributes.configuration.properties[`landingpad.${name}`]?.default, value, name);
    }
  });

  it('leaves out TypeScript, tests and screenshots', () => {
    const unwanted = files.filter((file) => /\.ts$|^(test|examples\/build|docs\/images)\//.test(file));
    assert.deepEqual(unwanted, []);
  });

  it('gives the licences of the libraries in both bundles, and of the grammar', () => {
    assert.ok(files.includes('dist/THIRD-PARTY-NOTICES.txt'));
    const notices = readFileSync(installedPath('dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const library of ['commander', 'vscode-languageclient', 'tree-sitter-cpp']) {
      assert.match(notices, new RegExp(`^${library} [\\d.]+ \\(MIT\\)\\n-+\\n\\n[^]{0,400}Permission is hereby`, 'm'));
    }
  });

  // Argument parsers look for Electron, and then expect no script among the arguments.
  it('has a command that works when Node says that it is Electron, as in the desktop editor', () => {
    const preload = path.join(scratchFolder({ 'electron.cjs': "process.versions.electron = '30';" }), 'electron.cjs');
    const env = { ...process.env, NODE_OPTIONS: `--require "${preload}"` };
    assert.match(landingpad(['help', 'dap'], { env }).stdout, /^Usage: landingpad dap/);
  });
});

describe('the npm package', () => {
  it('installs with no other package, and checks a source', () => {
    const folder = scratchFolder({ 'package.json': '{}' });
    const npm = (...args: string[]) => execFileSync('npm', [...args, '--silent', '--offline'], { cwd: folder });
    npm('pack', installedPath());
    npm('install', `./landingpad-${version}.tgz`);

    const command = path.join(folder, 'node_modules', '.bin', 'landingpad');
    const { status, stdout } = spawnSync(command, ['check', installedPath('examples', 'leak')], { encoding: 'utf8' });
    assert.match(stdout, /unpushed-allocation/);
    assert.equal(status, 1);
    assert.ok(existsSync(path.join(folder, 'node_modules', 'landingpad', 'debug-adapter', 'native', 'linux')));
  });
});
