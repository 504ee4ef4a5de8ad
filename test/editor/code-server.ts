/** VS Code, as a server on the loopback address, with the built extension installed in a profile of its own. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { installedPath } from '../../common/installation';
import { scratchFolder } from '../support/scratch';

const { LANDINGPAD_CODE_SERVER, XDG_CACHE_HOME = path.join(homedir(), '.cache'), PATH } = process.env;
const prefix = LANDINGPAD_CODE_SERVER ?? path.join(XDG_CACHE_HOME, 'landingpad-tools', 'code-server');

export function codeServerPath(...segments: string[]) {
  assert.ok(existsSync(prefix), `code-server is not in ${prefix}: run scripts/install-test-tools.sh`);
  return path.join(prefix, 'share', 'code-server', ...segments);
}

const settings = {
  'chat.disableAIFeatures': true,
  'debug.openDebug': 'openOnSessionStart',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'window.commandCenter': false,
  'window.title': '${activeEditorShort}${separator}${rootName}',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export async function startCodeServer({ trustsEverything = true } = {}) {
  const home = scratchFolder({ 'profile/User/settings.json': JSON.stringify(settings) });
  const password = randomUUID();
  // Nothing else is inherited, since variables such as PORT override the options.
  const env = { PATH, HOME: home, TMPDIR: home, SHELL: '/bin/sh', PASSWORD: password, EXTENSIONS_GALLERY: '{}' };
  // The `code-server` script would take whichever Node is first on the path.
  const node = path.join(prefix, 'bin', 'node');
  const entry = [codeServerPath('out', 'node', 'entry.js'), '--user-data-dir', path.join(home, 'profile')];

  execFileSync(node, [...entry, '--install-extension', installedPath('landingpad.vsix')], { env, stdio: 'pipe' });

  const options = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  if (trustsEverything) options.push('--disable-workspace-trust');
  const server = spawn(node, [...entry, ...options], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => {
    process.off('exit', stop);
    if (server.exitCode === null) process.kill(-server.pid!, 'SIGKILL');
  };
  process.prependListener('exit', stop);

  const origin = await new Promise<string>((resolve, reject) => {
    server.on('exit', () => reject(new Error('code-server ended before it listened')));
    createInterface(server.stdout).on('line', (line) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
  });
  return { origin, password, stop };
}
