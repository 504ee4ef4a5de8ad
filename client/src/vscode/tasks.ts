/** `check` and `sweep` as tasks. Their attributes and problem matchers are declared in package.json. */
import {
  ProcessExecution,
  Task,
  TaskGroup,
  tasks,
  TaskScope,
  workspace,
  type Disposable,
  type TaskDefinition,
  type WorkspaceFolder,
} from 'vscode';
import { invocation } from './command-line';
import { recordingLaunches } from './sweep';

const taskType = 'landingpad';

interface Definition extends TaskDefinition {
  command: 'check' | 'sweep';
  program?: string;
  args?: string[];
  flags?: string[];
  cwd?: string;
}

function showsWholeWorkspace(scope: WorkspaceFolder | TaskScope): boolean {
  const folder = typeof scope === 'object' ? scope : undefined;
  return workspace.getConfiguration('landingpad', folder).get('diagnostics') === 'workspace';
}

function taskFor(definition: Definition, scope: WorkspaceFolder | TaskScope, name: string): Task {
  const { command, program, args = [], flags = [], cwd } = definition;
  const operands = program === undefined ? args : [program, ...args];
  const call = invocation([command, ...flags, '--', ...operands]);
  const execution = new ProcessExecution(call.command, call.args, { cwd, env: { ELECTRON_RUN_AS_NODE: '1' } });
  // A matcher clears what it does not find again, so it must keep off the files that the language server looks after.
  const isRedundant = command === 'check' && showsWholeWorkspace(scope);
  const task = new Task(definition, scope, name, taskType, execution, isRedundant ? [] : `$landingpad-${command}`);
  task.group = TaskGroup.Test;
  return task;
}

function tasksIn(folder: WorkspaceFolder): Task[] {
  const sweeps = recordingLaunches(folder).map(({ name, program, args, cwd }) => {
    const task = taskFor({ type: taskType, command: 'sweep', program, args, cwd }, folder, `sweep ${name}`);
    task.detail = 'Sweeps the program as it was last built';
    return task;
  });
  return [taskFor({ type: taskType, command: 'check' }, folder, 'check'), ...sweeps];
}

export function registerTasks(): Disposable {
  return tasks.registerTaskProvider(taskType, {
    provideTasks: () => (workspace.workspaceFolders ?? []).flatMap(tasksIn),
    resolveTask: ({ definition, scope = TaskScope.Workspace, name }) => taskFor(definition as Definition, scope, name),
  });
}
