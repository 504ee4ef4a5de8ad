/** The extension does its work through the `landingpad` command, so that it behaves as the terminal does. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { UserError } from '../../../../common/errors';
import { installedPath } from '../../../../common/installation';
import { ExitCode } from '../../cli/exit-codes';
import { requireTrust } from './commands';

export interface Invocation {
  command: string;
  args: string[];
  options: { cwd?: string; env: NodeJS.ProcessEnv };
}

export interface RunOptions {
  cwd?: string;
  /** Added to the editor's environment. Null removes a variable. */
  env?: Record<string, string | null>;
  signal?: AbortSignal;
  /** Gets each line of standard error, where progress is printed. */
  onProgress?: (line: string) => void;
}

/** Uses the editor's own Node, since the user may have none. */
export function invocation(args: string[], { cwd, env }: RunOptions = {}): Invocation {
  const variables = Object.entries<string | null>({ ...process.env, ...env, ELECTRON_RUN_AS_NODE: '1' });
  return {
    command: process.execPath,
    args: [installedPath('dist', 'cli.js'), ...args],
    options: { cwd, env: Object.fromEntries(variables.map(([name, value]) => [name, value ?? undefined])) },
  };
}

/** Runs the command to its end. If it could not do its work, its complaint becomes the error. */
export async function runLandingpad(
  landingpadArgs: string[],
  runOptions: RunOptions = {},
): Promise<{ output: string; warnings: string[] }> {
  const { signal, onProgress } = runOptions;
  const { command, args, options } = invocation(landingpadArgs, runOptions);
  const child = spawn(command, args, { ...options, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  const messages: string[] = [];
  const otherLines: string[] = [];
  createInterface(child.stderr).on('line', (line) => {
    const message = /^landingpad: (.+)/.exec(line)?.[1];
    if (message !== undefined) messages.push(message);
    else otherLines.push(line);
    onProgress?.(line);
  });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  const { exitCode, signalCode } = child;
  // A sweep that could not test everything still reports what it did.
  const isPartial = exitCode === ExitCode.couldNotRun && output !== '';
  if (exitCode === ExitCode.clean || exitCode === ExitCode.findings || isPartial) return { output, warnings: messages };
  const crash = `the command ended with ${signalCode ?? String(exitCode)}. ${otherLines.join(' ')}`;
  throw new UserError(messages.at(-1) ?? crash);
}

/** What builds a program on the host runtime. Asking for them compiles that runtime the first time. */
export async function e32Flags(): Promise<string> {
  requireTrust();
  return (await runLandingpad(['flags', 'e32'])).output.trim();
}
