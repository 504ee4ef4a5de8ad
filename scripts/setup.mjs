// Installs the dependencies if they are missing or stale, then builds. It runs before any of them exists.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // No install script is needed: the grammar is used as WebAssembly, not as a native addon.
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', '--ignore-scripts'], { stdio: 'inherit' });
}
await import('./build.mjs');
