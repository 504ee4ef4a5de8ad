import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { installedPath } from '../../common/installation';
import { contributes, icon, main } from '../../package.json';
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

  it('names Node in the first line of its command, from which npm makes the command on Windows', () => {
    assert.match(readFileSync(installedPath('dist', 'cli.js'), 'utf8'), /^#!\/usr\/bin\/env node\n/);
  });

  it('stays under 3 MB', () => {
    const { size } = statSync(installedPath('landingpad.vsix'));
    assert.ok(size < 3_000_000, `it has ${size} bytes`);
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
