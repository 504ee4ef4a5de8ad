// The entry of a thread that `jobs.ts` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { loadSourceReader } from '../syntax/read/read-source';
import { Baseline } from '../workspace/baseline';
import { Project } from '../program/project';
import { Workspace } from '../workspace/workspace';
import { judgeIfFree, turnsOf, type Job, type JobDone } from './threads';

async function run(job: Job): Promise<void> {
  const project = new Project(job.root, job.settings, await loadSourceReader());
  project.isWhole = job.isWhole;
  for (const { path, text, model } of job.sources) project.setText(path, text, model);
  const workspace = new Workspace(project, new Baseline(job.baseline.file, job.baseline.entries));
  workspace.onlyRules = job.onlyRules;
  const judged = turnsOf(job).map((index) => judgeIfFree(workspace, job, index));
  parentPort?.postMessage({ judged, knowledge: project.program.knowledge } satisfies JobDone);
}

void run(workerData as Job);
