// Checks files in several threads. Each has the whole project, and works out the summaries that its own files need.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { installedPath } from '../../../common/installation';
import { restore, type Snapshot } from '../incremental/snapshot';
import type { SourceFile } from '../semantics/source-file';
import type { Target } from '../semantics/targets';
import type { Settings } from '../settings/schema';
import type { Baseline } from '../workspace/baseline';
import type { Workspace } from '../workspace/workspace';
import { reportOn, type PlainReport } from './results';
import type { Terminal } from './terminal';

/** A thread must first compile the analysis and copy the project, which does not pay for less source than this. */
const CHARACTERS_PER_THREAD = 3_000_000;
/** The default number of threads is capped, since each holds a copy of the project in memory. */
const MAX_USUAL_THREADS = 4;

/** The files that all threads draw from. */
export interface Queue {
  readonly files: readonly string[];
  /** For each file, 1 once some thread has taken it. */
  readonly claims: Int32Array;
  /**
   * The index of this thread's first file. Threads start far apart, since neighbouring files call the same functions.
   */
  readonly first: number;
}

/** What a worker is started with. It answers with a snapshot of its database. */
export interface Job extends Queue {
  readonly root: string;
  readonly settings: Settings;
  readonly baseline: Pick<Baseline, 'file' | 'entries'>;
  readonly isWhole: boolean;
  readonly installsLibrary: boolean;
  readonly onlyRules?: readonly string[];
  readonly triesFixes: boolean;
  readonly shownFiles: Workspace['shownFiles'];
  readonly sources: readonly Pick<SourceFile, 'path' | 'text' | 'model' | 'macroDigest'>[];
  readonly targets: readonly Target[];
}

/** The default number of threads. Each keeps two cores busy, since V8 compiles and collects garbage beside it. */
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
  const { root, settings, isWhole, installsLibrary, database } = workspace.project;
  const claims = new Int32Array(new SharedArrayBuffer(files.length * Int32Array.BYTES_PER_ELEMENT));
  const sources = [...workspace.project.files.values()].map(({ path, text, model, macroDigest }) => ({
    path,
    text,
    model,
    macroDigest,
  }));
  const targets = workspace.project.includes.targets.all;
  const baseline = { file: workspace.baseline.file, entries: workspace.baseline.entries };
  const { onlyRules, triesFixes, shownFiles } = workspace;
  const firsts = Array.from({ length: threads }, (_, thread) => Math.floor((thread * files.length) / threads));
  const workers = [...new Set(firsts)].slice(1).map((first) => {
    // A worker's first file is reserved for it, so that no worker is started and then finds nothing to do.
    claims[first] = 1;
    return runWorker({
      files,
      claims,
      first,
      root,
      settings,
      baseline,
      isWhole,
      installsLibrary,
      onlyRules,
      triesFixes,
      shownFiles,
      sources,
      targets,
    });
  });

  let index = 0;
  terminal.withProgress('Checking', files, (file) => claim(claims, index++) && reportOn(workspace, file));
  for (const snapshot of await Promise.all(workers)) restore(database, snapshot);
  return files.map((file) => reportOn(workspace, file));
}

/** Yields the files for one worker, and claims each only when the worker asks for it. */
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
