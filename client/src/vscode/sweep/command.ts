/** The command that sweeps a program. */
import path from 'node:path';
import { Disposable, ProgressLocation, Uri, window, workspace, type Progress, type WorkspaceFolder } from 'vscode';
import { withoutLinks } from '../../../../common/plain-text';
import { runLandingpad } from '../base/command-line';
import { registerCommand, requireTrust } from '../base/commands';
import { Scratch } from '../base/scratch';
import { launchFor, prepareLaunch, recordingLaunches, type Launch } from '../replay/launch';
import { fileChoice, findPrograms, pickOrBrowse, type Choice } from '../replay/targets';
import { SweepResults, type SweepReport } from './results';

interface Target {
  folder: WorkspaceFolder | undefined;
  launch: Launch;
}

function configuredTargets(folder: WorkspaceFolder): Choice<Target>[] {
  return recordingLaunches(folder).map((launch) => ({
    label: launch.name,
    description: `launch.json in ${folder.name}`,
    value: { folder, launch },
  }));
}

function programTarget(program: string): Target {
  return { folder: workspace.getWorkspaceFolder(Uri.file(program)), launch: launchFor(program) };
}

function askForTarget(): Promise<Target | undefined> {
  const choices = findPrograms().then((programs) => [
    ...(workspace.workspaceFolders ?? []).flatMap(configuredTargets),
    ...programs.map((program) => fileChoice(program, programTarget(program))),
  ]);
  return pickOrBrowse('A program to sweep', choices, programTarget);
}

/** Moves the bar for each line of progress that the command prints. */
function followProgress(bar: Progress<{ message: string; increment: number }>): (line: string) => void {
  let shownPercent = 0;
  return (line) => {
    const [message, done, total] = /(\d+) of (\d+) allocations/.exec(line) ?? [];
    if (message === undefined) return;
    const percent = (100 * Number(done)) / Number(total);
    bar.report({ message, increment: percent - shownPercent });
    shownPercent = percent;
  };
}

/** Gives nothing if the user cancels. */
function sweep(program: string, { args = [], cwd, env }: Launch, traces: string): Thenable<SweepReport | undefined> {
  // These traces are temporary, so they may hold the program's memory.
  const values = process.arch === 'x64' ? ['--values'] : [];
  const command = ['sweep', ...values, '--format', 'json', '--output', traces, '--', program, ...args];
  const title = withoutLinks(`Sweeping ${path.basename(program)}`);
  const notification = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(notification, async (bar, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    try {
      const runOptions = { cwd, env, signal: cancellation.signal, onProgress: followProgress(bar) };
      const { output, warnings } = await runLandingpad(command, runOptions);
      for (const warning of warnings) void window.showWarningMessage(withoutLinks(warning));
      return JSON.parse(output) as SweepReport;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}

export function registerSweeps(): Disposable {
  const results = new SweepResults();
  const traces = new Scratch();
  const command = registerCommand('landingpad.sweep', async (program?: Uri) => {
    requireTrust();
    const target = program ? programTarget(program.fsPath) : await askForTarget();
    const launch = target && (await prepareLaunch(target.folder, target.launch));
    if (launch?.program === undefined) return;
    const report = await sweep(launch.program, launch, traces.newFolder());
    if (report) await results.show(report);
  });
  return Disposable.from(results, traces, command);
}
