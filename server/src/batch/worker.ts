// The entry of a thread that `threads.ts` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { snapshotOf } from '../incremental/snapshot';
import { Project } from '../program/project';
import { loadSourceReader } from '../syntax/read/read-source';
import { Baseline } from '../workspace/baseline';
import { Workspace } from '../workspace/workspace';
import { reportOn } from './results';
import { drawFrom, type Job } from './threads';

async function run(job: Job): Promise<void> {
  const project = new Project(job.root, job.settings, await loadSourceReader());
  project.changeSurroundings({ isWhole: job.isWhole, installsLibrary: job.installsLibrary });
  project.includes.setTargets(job.targets);
  for (const { path, text } of job.sources) project.announce(path, text);
  for (const source of job.sources) project.setText(source.path, source.text, source);
  const workspace = new Workspace(project, new Baseline(job.baseline.file, job.baseline.entries));
  workspace.onlyRules = job.onlyRules;
  workspace.triesFixes = job.triesFixes;
  workspace.shownFiles = job.shownFiles;
  for (const file of drawFrom(job)) reportOn(workspace, file);
  parentPort?.postMessage(snapshotOf(project.database));
}

void run(workerData as Job);
