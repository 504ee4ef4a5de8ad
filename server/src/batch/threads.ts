// Checks files in several threads. Each has the whole project, and works out the summaries that its own files need.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { installedPath } from '../../../common/installation';
import { restore, type Snapshot } from '../incremental/snapshot';
import type { SourceFile } from '../semantics/source-file';
import type { Settings } from '../settings/schema';
import type { Baseline } from '../workspace/baseline';
import type { Workspace } from '../workspace/workspace';
import { reportOn, type PlainReport } from './results';
import type { Terminal } from './terminal';

/** A thread must first compile the analysis and take in the project, which less source does not repay. */
const CHARACTERS_PER_THREAD = 3_000_000;
/** Each thread holds a copy of the project. */
const MAX_USUAL_THREADS = 4;

/** The files that all threads draw from. */
export interface Queue {
  readonly files: readonly string[];
  /** Whether some thread has taken each. */
  readonly claims: Int32Array;
  /** Neighbouring files call the same functions, so each thread starts at a place of its own. */
  readonly first: number;
}

/** What a worker is started with. It answers with a snapshot of its database. */
export interface Job extends Queue {
  readonly root: string;
  readonly settings: Settings;
  readonly baseline: Pick<Baseline, 'file' | 'entries'>;
  readonly isWhole: boolean;
  readonly onlyRules?: readonly string[];
  readonly sources: readonly Pick<SourceFile, 'path' | 'text' | 'model'>[];
}

/** A thread keeps two cores busy, since V8 compiles and collects beside it. */
export function usualThreads({ project }: Workspace, files: readonly string[]): number {
  const characters = files.reduce((sum, file) => sum + (project.files.get(file)?.text.length ?? 0), 0);
  const limits = [MAX_USUAL_THREADS, availableParallelism() / 2, characters / CHARACTERS_PER_THREAD];
  return Math.max(1, Math.floor(Math.min(...limits)));
}

/** The reports are the same for any number of threads. */
export async function reportOnAll(
  workspace: Workspace,
  files: readonly string[],
  threads: number,
  terminal: Terminal,
): Promise<PlainReport[]> {
  const { root, settings, isWhole, database } = workspace.project;
  const claims = new Int32Array(new SharedArrayBuffer(files.length * Int32Array.BYTES_PER_ELEMENT));
  const sources = [...workspace.project.files.values()].map(({ path, text, model }) => ({ path, text, model }));
  const baseline = { file: workspace.baseline.file, entries: workspace.baseline.entries };
  const { onlyRules } = workspace;
  const firsts = Array.from({ length: threads }, (_, thread) => Math.floor((thread * files.length) / threads));
  const workers = [...new Set(firsts)].slice(1).map((first) => {
    // A worker's first file is its own, so that none is started in vain.
    claims[first] = 1;
    return runWorker({ files, claims, first, root, settings, baseline, isWhole, onlyRules, sources });
  });

  let index = 0;
  terminal.withProgress('Checking', files, (file) => claim(claims, index++) && reportOn(workspace, file));
  for (const snapshot of await Promise.all(workers)) restore(database, snapshot);
  return files.map((file) => reportOn(workspace, file));
}

/** The files that a worker gets, as it comes to need them. */
export function* drawFrom({ files, claims, first }: Queue): Generator<string> {
  const entries = [...files.entries()];
  for (const [index, file] of [...entries.slice(first), ...entries.slice(0, first)])
    if (index === first || claim(claims, index)) yield file;
}

function claim(claims: Int32Array, index: number): boolean {
  return Atomics.exchange(claims, index, 1) === 0;
}

function runWorker(job: Job): Promise<Snapshot> {
  return new Promise((resolve, reject) => {
    new Worker(installedPath('dist', 'check-job.js'), { workerData: job })
      .once('message', resolve)
      .once('error', reject);
  });
}
