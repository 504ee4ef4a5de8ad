/** `check` and `sweep` as tasks. Their attributes and problem matchers are declared in package.json. */
import {
  Disposable,
  ProcessExecution,
  Task,
  TaskGroup,
  tasks,
  TaskScope,
  workspace,
  type TaskDefinition,
  type WorkspaceFolder,
} from 'vscode';
import { ExitCode } from '../cli/exit-codes';
import { invocation } from './base/command-line';
import { recordingLaunches } from './replay/launch';
import { cleanSweeps } from './replay/leaks';

const taskType = 'landingpad';

interface Definition extends TaskDefinition {
  command: 'check' | 'sweep';
  program?: string;
  args?: string[];
  flags?: string[];
  cwd?: string;
  env?: Record<string, string | null>;
}

function showsWholeWorkspace(scope: WorkspaceFolder | TaskScope): boolean {
  const folder = typeof scope === 'object' ? scope : undefined;
  return workspace.getConfiguration('landingpad', folder).get('diagnostics') === 'workspace';
}

function executionOf(landingpadArgs: string[], { cwd, env = {} }: Definition): ProcessExecution {
  const { command, args } = invocation(landingpadArgs);
  const added = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== null);
  const options = { cwd, env: { ...Object.fromEntries(added), ELECTRON_RUN_AS_NODE: '1' } };
  // A task can only add variables. A sweep needs Linux, where this program removes them.
  const removals = Object.keys(env).flatMap((name) => (env[name] === null ? ['-u', name] : []));
  if (removals.length === 0) return new ProcessExecution(command, args, options);
  return new ProcessExecution('env', [...removals, command, ...args], options);
}

function taskFor(definition: Definition, scope: WorkspaceFolder | TaskScope, name: string): Task {
  const { command, program, args = [], flags = [] } = definition;
  const operands = program === undefined ? args : [program, ...args];
  const execution = executionOf([command, ...flags, '--', ...operands], definition);
  // A matcher clears what it does not find again, so it must keep off the files that the language server looks after.
  const isRedundant = command === 'check' && showsWholeWorkspace(scope);
  const task = new Task(definition, scope, name, taskType, execution, isRedundant ? [] : `$landingpad-${command}`);
  task.group = TaskGroup.Test;
  return task;
}

function tasksIn(folder: WorkspaceFolder): Task[] {
  const sweeps = recordingLaunches(folder).map(({ name, program, args, cwd, env }) => {
    const task = taskFor({ type: taskType, command: 'sweep', program, args, cwd, env }, folder, `sweep ${name}`);
    task.detail = 'Sweeps the program as it was last built';
    return task;
  });
  return [taskFor({ type: taskType, command: 'check' }, folder, 'check'), ...sweeps];
}

export function registerTasks(): Disposable {
  return Disposable.from(
    tasks.registerTaskProvider(taskType, {
      provideTasks: () => (workspace.workspaceFolders ?? []).flatMap(tasksIn),
      resolveTask: ({ definition, scope = TaskScope.Workspace, name }) =>
        taskFor(definition as Definition, scope, name),
    }),
    tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const { type, command } = execution.task.definition as Definition;
      if (type === taskType && command === 'sweep' && exitCode === ExitCode.clean) cleanSweeps.fire();
    }),
  );
}
