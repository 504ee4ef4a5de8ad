import assert from 'node:assert/strict';
import { execFileSync, type SpawnSyncOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { landingpad } from './cli';
import { scratchFolder } from './scratch';

export const example = installedPath('examples', 'unwind', 'orders.cpp');
export const programSource = (name: string) => installedPath('test', 'debug-adapter', 'programs', name);

/** Native builds are kept by their content, so all test files and runs can share them. */
export const nativeCache = installedPath('build', 'test-cache');

/** Keeps the recorder out of the user's cache, and makes its warnings errors. */
export const recorderEnv = {
  ...process.env,
  XDG_CACHE_HOME: nativeCache,
  CC: 'cc -Wall -Wextra -Wshadow -Werror',
  MINGW_CC: 'x86_64-w64-mingw32-gcc -Wall -Wextra -Wshadow -Werror',
  NO_COLOR: '1',
};

const printedFlags = new Map<string, string[]>();

/** What `landingpad flags` prints, split as a shell would. */
export function flags(target: string) {
  if (!printedFlags.has(target)) {
    const { stdout, stderr } = landingpad(['flags', target], { env: recorderEnv });
    assert.equal(stderr, '');
    printedFlags.set(target, stdout.trim().split(' '));
  }
  return printedFlags.get(target)!;
}

const binaries = new Map<string, string>();

/** Compiles a source file once for each command line. */
export function compile(source: string, [compiler, ...flags] = ['g++', '-g']) {
  const key = JSON.stringify([source, compiler, flags]);
  if (!binaries.has(key)) {
    const binary = path.join(scratchFolder(), path.parse(source).name);
    execFileSync(compiler, [source, '-pthread', ...flags, '-o', binary]);
    binaries.set(key, binary);
  }
  return binaries.get(key)!;
}

/** Records a command. `shown` is what `show` then prints as JSON. */
export function record(command: string[], options: SpawnSyncOptions = {}, recordFlags: string[] = []) {
  const trace = path.join(scratchFolder(), 'run.unwind');
  const run = landingpad(['record', ...recordFlags, '-o', trace, '--', ...command], { env: recorderEnv, ...options });
  assert.match(run.stderr, /landingpad: recorded [\d,]+ unwind/);
  let shown;
  return {
    ...run,
    trace,
    get shown() {
      return (shown ??= JSON.parse(landingpad(['show', trace, '--format', 'json']).stdout));
    },
  };
}

/** Puts before a command what gives it a disk of 256 KB at `folder`. What it leaves there is copied to `copy`. */
export function onSmallDisk(folder: string, copy: string, command: string[]) {
  const script = 'disk=$0 copy=$1; shift; mount -t tmpfs -o size=256k none "$disk" && "$@" && cp "$disk"/* "$copy"';
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, folder, copy, ...command];
}

/** The number of the line that holds a text. */
export function lineOf(source: string, text: string) {
  const lines = readFileSync(source, 'utf8').split('\n');
  assert.equal(lines.filter((line) => line.includes(text)).length, 1, `one line should hold ${text}`);
  return lines.findIndex((line) => line.includes(text)) + 1;
}

export const bareName = (name: string | null) => name?.replace(/[([].*/, '');

/** The steps of a shown unwind that happen in a source file, as in "search reserve". */
export function stepsIn(source: string, { steps, stack }) {
  return steps
    .filter(({ depth }) => stack[depth].file === source)
    .map(({ action, depth }) => `${action} ${bareName(stack[depth].function)}`);
}

export function assertRefused({ status, stderr }: { status: number | null; stderr: string }, cause: RegExp) {
  assert.match(stderr, /^landingpad: .*\n$/);
  assert.match(stderr, cause);
  assert.equal(status, 2);
}
