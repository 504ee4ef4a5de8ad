// Checks files in several threads. Each has the whole project, and works out the summaries that its own files need.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { installedPath } from '../../../common/installation';
import type { Baseline } from '../workspace/baseline';
import type { Knowledge } from '../program/program';
import type { Settings } from '../workspace/settings';
import type { SourceFile } from '../semantics/source-file';
import type { Workspace } from '../workspace/workspace';
import { withProgress } from '../../../client/src/cli/check/progress';
import { judge, type FileVerdict } from './results';

/** A thread must first compile the analysis and take in the project, which less source does not repay. */
const CHARACTERS_PER_JOB = 3_000_000;
/** Each holds a copy of the project. */
const MAX_USUAL_JOBS = 4;

export interface Share {
  readonly files: readonly string[];
  /** Whether some thread has taken each. */
  readonly claims: Int32Array;
  /** Neighbours call the same functions, so each thread goes on from a place of its own. */
  readonly first: number;
}

export interface Job extends Share {
  readonly root: string;
  readonly settings: Settings;
  readonly baseline: Pick<Baseline, 'file' | 'entries'>;
  readonly isWhole: boolean;
  readonly onlyRules?: readonly string[];
  readonly sources: readonly Pick<SourceFile, 'path' | 'text' | 'model'>[];
}

export interface JobDone {
  readonly judged: readonly (FileVerdict | undefined)[];
  readonly knowledge: Knowledge;
}

/** A thread keeps two cores busy, since V8 compiles and collects beside it. */
export function usualJobs({ project }: Workspace, files: readonly string[]): number {
  // Another thread would have to work out again what this one knows.
  if (!project.program.isBlank) return 1;
  const characters = files.reduce((sum, file) => sum + (project.files.get(file)?.text.length ?? 0), 0);
  return Math.max(1, Math.floor(Math.min(MAX_USUAL_JOBS, availableParallelism() / 2, characters / CHARACTERS_PER_JOB)));
}

/** The verdicts are the same for any number of jobs, but their order is not. */
export async function judgeAll(workspace: Workspace, files: readonly string[], jobs: number): Promise<FileVerdict[]> {
  const { root, settings, isWhole, files: read } = workspace.project;
  const claims = new Int32Array(new SharedArrayBuffer(files.length * Int32Array.BYTES_PER_ELEMENT));
  const sources = [...read.values()].map(({ path, text, model }) => ({ path, text, model }));
  const baseline = { file: workspace.baseline.file, entries: workspace.baseline.entries };
  const { onlyRules } = workspace;
  const threads = Math.min(jobs, files.length);
  const others = Array.from({ length: threads - 1 }, (_, index) => {
    const first = Math.floor(((index + 1) * files.length) / threads);
    return runElsewhere({ files, claims, first, root, settings, baseline, isWhole, onlyRules, sources });
  });

  const share = { files, claims, first: 0 };
  const own = withProgress('Checking', turnsOf(share), (index) => judgeIfFree(workspace, share, index));
  const [judgedHere, ...done] = await Promise.all([own, ...others]);
  for (const { knowledge } of done) workspace.project.program.learn(knowledge);
  return [judgedHere, ...done.map(({ judged }) => judged)].flat().filter((verdict) => verdict !== undefined);
}

export function turnsOf({ files, first }: Share): number[] {
  return files.map((_, turn) => (first + turn) % files.length);
}

export function judgeIfFree(workspace: Workspace, { files, claims }: Share, index: number): FileVerdict | undefined {
  const file = files[index];
  return file !== undefined && Atomics.exchange(claims, index, 1) === 0 ? judge(workspace, file) : undefined;
}

function runElsewhere(job: Job): Promise<JobDone> {
  return new Promise((resolve, reject) => {
    new Worker(installedPath('dist', 'check-job.js'), { workerData: job })
      .once('message', resolve)
      .once('error', reject);
  });
}
