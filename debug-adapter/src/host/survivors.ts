/** Finds the processes of a run that outlive its first, such as a daemon, even if they have logged nothing yet. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** A process that keeps forking and exiting could be chased for ever. */
const mostListings = 10;

function readAbout(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    // It has ended, or is another user's.
    return '';
  }
}

/** The fields of its `stat` that follow its name. */
const statusOf = (pid: string): string[] =>
  readAbout(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');

const startTimeOf = (pid: string): number => Number(statusOf(pid)[19]);

export const isRunning = (pid: number): boolean => /^[^ZX]/.test(statusOf(String(pid))[0] ?? '');

/** A process of the run has a log mapped, if only its parent's, or has the log folder in its environment. */
export function survivorsOf(logFolder: string): number[] {
  if (process.platform !== 'linux') return [];
  const [mark, earliest] = [path.basename(logFolder), startTimeOf('self')];
  const isOfRun = (pid: string): boolean =>
    startTimeOf(pid) >= earliest && ['maps', 'environ'].some((file) => readAbout(pid, file).includes(mark));
  const seen = new Set<string>();
  const survivors: number[] = [];
  // A daemon may hand over to a child between the listing and the look at it.
  for (let listing = 0; listing < mostListings; listing++) {
    const news = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !seen.has(name));
    if (news.length === 0) break;
    for (const pid of news) seen.add(pid);
    survivors.push(...news.filter(isOfRun).map(Number));
  }
  return survivors;
}
