/** Compiles the preloaded recorder on first use, and caches it. */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';
import { describeError, UserError } from '../../../common/errors';
import { installedPath } from '../../../common/installation';
import { findTool, runTool, toolFailure } from './tools';

const sourceFolders = ['linux', 'log'];
const compileFlags = [
  '-std=gnu11',
  '-O2',
  '-shared',
  '-fPIC',
  '-fvisibility=hidden',
  '-ftls-model=initial-exec',
  // Exceptions unwind through the hooks.
  '-fasynchronous-unwind-tables',
  '-pthread',
];

async function listSources(): Promise<string[]> {
  const folders = sourceFolders.map((name) => installedPath('debug-adapter', 'native', name));
  const listings = folders.map(async (folder) => (await readdir(folder)).map((name) => path.join(folder, name)));
  return (await Promise.all(listings)).flat().sort();
}

/** As for make, CC may be a program followed by its options. */
function findCompiler(): { compiler: string; options: string[] } {
  const setting = process.env.CC?.trim() || 'cc';
  const [name = setting, ...options] = findTool(setting) ? [setting] : setting.split(/\s+/);
  const compiler = findTool(name);
  if (!compiler) throw new UserError(`cannot build the recorder: no C compiler "${name}" (install one, or set CC)`);
  return { compiler, options };
}

async function cacheKey(compiler: string, args: readonly string[], sources: readonly string[]): Promise<string> {
  const { size, mtimeMs } = await stat(compiler);
  const hash = createHash('sha256').update(
    JSON.stringify([await realpath(compiler), size, mtimeMs, process.arch, args]),
  );
  for (const source of sources) hash.update(await readFile(source));
  return hash.digest('hex').slice(0, 16);
}

/** Returns the library's path. */
export async function buildRecorder(): Promise<string> {
  const { compiler, options } = findCompiler();
  const sources = await listSources();
  const args = [...options, ...compileFlags];
  const folder = path.resolve(envPaths('landingpad', { suffix: '' }).cache, 'recorder');
  const library = path.join(folder, `liblandingpad-${await cacheKey(compiler, args, sources)}.so`);
  if (existsSync(library)) return library;

  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new UserError(`cannot create ${folder}: ${describeError(error)} (set XDG_CACHE_HOME to a writable folder)`);
  });
  // Two first uses may race. Each builds a file of its own, and the rename is atomic.
  const draft = `${library}.${randomUUID()}`;
  try {
    await runTool(compiler, [...args, ...sources.filter((file) => file.endsWith('.c')), '-ldl', '-o', draft]);
    await rename(draft, library);
  } catch (error) {
    await rm(draft, { force: true });
    throw new UserError(`cannot build the recorder with ${compiler}: ${toolFailure(error)}`);
  }
  return library;
}
