/** Builds Windows programs with MinGW-w64, and runs them under Wine, in a prefix that lasts as long as the tests. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './scratch';

/** Debian's wine64 package puts nothing on the path. */
const wineFolder = '/usr/lib/wine';
export const wine = `${wineFolder}/wine64`;
let env: NodeJS.ProcessEnv | undefined;

export function wineEnv() {
  if (env) return env;
  assert.ok(existsSync(wine), 'Wine is not installed: run scripts/install-test-tools.sh');
  const home = scratchFolder();
  env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    WINEPREFIX: path.join(home, 'prefix'),
    WINESERVER: `${wineFolder}/wineserver64`,
    WINEDEBUG: '-all',
    // A new prefix would offer to download Mono and Gecko, and would add menus to the desktop. A crash would start a debugger.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
  };
  // Wine's services inherit the streams of the program that starts them, so the first has none to wait for.
  execFileSync(wine, ['wineboot', '--init'], { env, stdio: 'ignore' });
  process.prependListener('exit', stopWine);
  return env;
}

/** Ends this prefix's server, and with it the programs that still run. */
export function stopWine() {
  for (const option of ['--kill', '--wait']) spawnSync(`${wineFolder}/wineserver64`, [option], { env: wineEnv() });
}

/** Keeps a server with its services for the programs to come, so that they neither start it nor lend it their streams. */
export function startWine() {
  stopWine();
  execFileSync(`${wineFolder}/wineserver64`, ['--persistent=120'], { env: wineEnv(), stdio: 'ignore' });
  execFileSync(wine, ['cmd', '/c', 'exit'], { env: wineEnv(), stdio: 'ignore' });
}

/** Gives a 64-bit EXE that needs none of MinGW's DLLs. Wine's DbgHelp reads DWARF up to version 4. */
export function compileForWindows(sources: string[], flags: string[] = []) {
  const program = path.join(scratchFolder(), `${path.parse(sources[0]).name}.exe`);
  const options = ['-gdwarf-4', '-Wall', '-Wextra', '-Werror', '-static'];
  execFileSync('x86_64-w64-mingw32-g++', [...sources, ...options, ...flags, '-o', program]);
  return program;
}

export function runUnderWine(command: string[], options: SpawnSyncOptions = {}) {
  const variables = { ...wineEnv(), ...options.env };
  return spawnSync(wine, command, { timeout: 100_000, ...options, env: variables, encoding: 'utf8' });
}
