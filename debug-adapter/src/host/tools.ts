import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { describeError, UserError } from '../../../common/errors';

export interface Command {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** `cause` may be an errno. */
export function cannotStart(program: string, cause: unknown): UserError {
  const error = typeof cause === 'number' ? Object.assign(new Error(), { errno: -cause }) : cause;
  return new UserError(`cannot start ${program}: ${describeError(error)}`);
}

/** The path of the first of these programs that is installed. */
export function findTool(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null);
}

/** Returns its standard output, and rejects if it fails. */
export async function runTool(tool: string, args: readonly string[], input = '', env = process.env): Promise<string> {
  const running = promisify(execFile)(tool, args, { maxBuffer: Infinity, env });
  // A tool that stops reading has failed, and its exit status says so.
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout;
}

/** The line of a failed tool's output that is most likely to name the cause. */
export function toolFailure(error: unknown): string {
  const { stderr, message } = error as Error & { stderr?: string };
  const lines = (stderr?.trim() ? stderr : message).trim().split('\n');
  return lines.find((line) => /\berror\b/i.test(line)) ?? lines[0] ?? '';
}
