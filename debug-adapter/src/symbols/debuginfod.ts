/** Downloads debug files from the servers in DEBUGINFOD_URLS, into the cache that gdb and elfutils use. */
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { describeError } from '../../../common/errors';
import { remember } from '../../../common/remember';

/** These are the defaults of debuginfod-client-config(7). */
const defaultTimeoutSeconds = 90;
const cacheName = 'debuginfod_client';

const notFound = 404;

export interface Download {
  file?: string;
  /** Why a server gave no usable answer. One that merely lacks the file is no problem. */
  problem?: string;
}

function cacheFolder(): string {
  const { DEBUGINFOD_CACHE_PATH: chosen, XDG_CACHE_HOME: caches } = process.env;
  return chosen || path.join(caches || path.join(homedir(), '.cache'), cacheName);
}

/** Gives false if the server does not have it. A large file may take any time, as long as its bytes keep coming. */
async function save(url: string, file: string): Promise<boolean> {
  const seconds = Number(process.env.DEBUGINFOD_TIMEOUT || defaultTimeoutSeconds);
  const stalled = new AbortController();
  const giveUp = (): void => stalled.abort(new Error(`no answer in ${seconds} s`));
  const timer = seconds > 0 ? setTimeout(giveUp, seconds * 1000) : undefined;
  async function* pieces(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const piece of body) {
      timer?.refresh();
      yield piece;
    }
  }
  try {
    const { status, ok, body } = await fetch(url, { signal: stalled.signal });
    if (status === notFound) return false;
    if (!ok || !body) throw new Error(`HTTP status ${status}`);
    await writeFile(file, pieces(body));
    return true;
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}

/** Other programs read the cache too, so a file gets its name only once it is whole and known to be right. */
async function downloadFrom(url: string, file: string, isRight: (file: string) => boolean): Promise<boolean> {
  await mkdir(cacheFolder(), { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(path.join(cacheFolder(), 'download-'));
  try {
    const partial = path.join(scratch, 'debuginfo');
    if (!(await save(url, partial))) return false;
    if (!isRight(partial)) throw new Error('its answer is not the debug file of this build');
    await mkdir(path.dirname(file), { recursive: true });
    await rename(partial, file);
    return true;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function askServers(buildId: string, isRight: (file: string) => boolean): Promise<Download> {
  const servers = (process.env.DEBUGINFOD_URLS ?? '').split(/\s+/).filter((word) => /^https?:\/\//i.test(word));
  const file = path.join(cacheFolder(), buildId, 'debuginfo');
  if (isRight(file)) return { file };
  let problem: string | undefined;
  for (const server of servers) {
    try {
      const url = `${server.replace(/\/+$/, '')}/buildid/${buildId}/debuginfo`;
      if (await downloadFrom(url, file, isRight)) return { file };
    } catch (error) {
      // The error of `fetch` itself says only that it failed.
      problem ??= `cannot download from ${server}: ${describeError((error as Error).cause ?? error)}`;
    }
  }
  return { problem };
}

/** A sweep names the same binary many times, and should wait for a dead server only once. */
const downloads = new Map<string, Promise<Download>>();

export function downloadDebugFile(buildId: string, isRight: (file: string) => boolean): Promise<Download> {
  return remember(downloads, buildId, () => askServers(buildId, isRight));
}
