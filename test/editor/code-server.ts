/** VS Code, as a server on the loopback address, with the built extension installed in a profile of its own. */
import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { installedPath } from '../../common/installation';
import { scratchFolder } from '../support/scratch';
import { toolPath } from '../support/tools';

export function codeServerPath(...segments: string[]) {
  return toolPath('code-server', 'share', 'code-server', ...segments);
}

const settings = {
  'chat.disableAIFeatures': true,
  'debug.openDebug': 'openOnSessionStart',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'window.commandCenter': false,
  'window.title': '${activeEditorShort}${separator}${rootName}',
  'workbench.colorTheme': 'Dark Modern',
  // A tooltip that opens where the mouse was left may cover what is to be clicked next.
  'workbench.hover.delay': 600_000,
  // A walkthrough's step takes the focus when its animation ends, which closes a menu that was opened meanwhile.
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** Installs it in the profile under `home`, and gives what it takes to start the editor there. */
export function installExtension(home: string) {
  const profile = path.join(home, 'profile');
  const { PATH } = process.env;
  // Nothing else is inherited, since variables such as PORT override the options.
  const env = { PATH, HOME: home, TMPDIR: home, SHELL: '/bin/sh', EXTENSIONS_GALLERY: '{}' };
  // The `code-server` script would take whichever Node is first on the path.
  const node = toolPath('code-server', 'bin', 'node');
  const entry = [codeServerPath('out', 'node', 'entry.js'), '--user-data-dir', profile];

  execFileSync(node, [...entry, '--install-extension', installedPath('landingpad.vsix')], { env, stdio: 'pipe' });
  return { profile, node, entry, env };
}

export async function startCodeServer({ trustsEverything = true } = {}) {
  const home = scratchFolder({ 'profile/User/settings.json': JSON.stringify(settings) });
  const { node, entry, env } = installExtension(home);
  const password = randomUUID();

  const options = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  // The extension host of a closed window would otherwise wait for it for hours.
  options.push('--reconnection-grace-time', '1');
  if (trustsEverything) options.push('--disable-workspace-trust');
  const server = spawn(node, [...entry, ...options], {
    // Given the password itself, it would run argon2 for each request, which takes ten seconds a window.
    env: { ...env, HASHED_PASSWORD: createHash('sha256').update(password).digest('hex') },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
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
