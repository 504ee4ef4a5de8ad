/** Runs a program under the recorder and writes its trace. */
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, existsSync, fstatSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { describeError, UserError } from '../../../common/errors';
import type { Conversion, Launched } from './logged-run';
import { checkRecordable, recordingEnvironment } from './preload';
import { importRawLogs, makeLogFolder } from './raw-import';
import { buildRecorder } from './recorder-library';
import type { Command } from './tools';
import { windowsCommand, withLoggedFailure } from './windows-launch';

/** The event loop does not turn between the two, so no listener that the first adds runs before the second. */
export interface StartHooks {
  beforeStart?: () => void;
  /** The caller's chance to read the program's streams and to signal it. */
  onStart: (child: ChildProcess) => void;
}

export interface RecordRequest extends Command, StartHooks {
  output: string;
  stdio: StdioOptions;
  /** With `on-failure`, a program that exits with 0 leaves no trace. */
  keep?: 'always' | 'on-failure';
  keepOutput?: boolean;
  /** Of each process's raw log, as LANDINGPAD_MAX_SIZE takes it. */
  maxSize?: string;
}

export type Recording = Conversion & Launched & { kept: boolean };

/** A trace that cannot be written should be known of before a long run, and an old one kept until there is a new. */
function checkWritable(output: string): void {
  try {
    if (statSync(output, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(output) ? output : path.dirname(output), constants.W_OK);
  } catch (error) {
    throw new UserError(`cannot write ${output}: ${describeError(error)}`);
  }
}

async function run(request: RecordRequest, env: NodeJS.ProcessEnv): Promise<Launched> {
  const { program, args, cwd, stdio, beforeStart, onStart } = request;
  try {
    beforeStart?.();
    const child = spawn(program, args, { cwd, env, stdio });
    await once(child, 'spawn');
    onStart(child);
    await once(child, 'exit');
    const command = [program, ...args];
    return { pid: child.pid, command, exitCode: child.exitCode ?? undefined, signal: child.signalCode ?? undefined };
  } catch (error) {
    throw new UserError(`cannot start ${program}: ${describeError(error)}`);
  }
}

/** How the recorder knows the run's own streams from those that a child redirects. */
function outputSetting({ keepOutput = true, stdio }: RecordRequest): string | undefined {
  if (!keepOutput) return 'none';
  if (stdio !== 'inherit') return undefined;
  return [1, 2]
    .map((stream) => fstatSync(stream, { bigint: true }))
    .map(({ dev, ino }) => `${dev}:${ino}`)
    .join();
}

export const hasFailed = ({ exitCode }: Launched): boolean => exitCode !== 0;

export async function record(request: RecordRequest): Promise<Recording> {
  const forWindows = windowsCommand(request);
  if (!forWindows) checkRecordable(request, 'record');
  checkWritable(request.output);
  const library = forWindows ? undefined : await buildRecorder();
  const logFolder = await makeLogFolder();
  const removeLogs = (): Promise<void> => rm(logFolder, { recursive: true, force: true, maxRetries: 3 });

  let launched: Launched;
  try {
    launched = await run(
      { ...request, ...forWindows },
      {
        ...(library === undefined
          ? { ...request.env, LANDINGPAD_LOG_DIR: logFolder }
          : recordingEnvironment(request.env, library, logFolder)),
        LANDINGPAD_OUTPUT: outputSetting(request),
        LANDINGPAD_MAX_SIZE: request.maxSize ?? request.env.LANDINGPAD_MAX_SIZE,
      },
    );
  } catch (error) {
    await removeLogs();
    throw error;
  }
  if (forWindows) launched = withLoggedFailure(launched, logFolder);
  if (request.keep === 'on-failure' && !hasFailed(launched)) {
    await removeLogs();
    return { ...launched, kept: false, unwindCount: 0, changeCount: 0, warnings: [] };
  }
  // A binary may have been rebuilt during the run, and the run cannot be had again.
  const options = { launched, allowMismatch: true, winePrefix: request.env.WINEPREFIX };
  const conversion = await importRawLogs([logFolder], request.output, options).catch((error: unknown) => {
    throw error instanceof UserError ? new UserError(`${error.message} (the raw logs are in ${logFolder})`) : error;
  });
  await removeLogs();
  if (conversion.unwindCount + conversion.changeCount === 0 && conversion.warnings.length === 0) {
    const [child, target] = forWindows ? ['a', 'windows'] : ['a statically linked', 'link'];
    conversion.warnings.push(
      `Nothing was thrown, unless by ${child} child process, which needs $(landingpad flags ${target}).`,
    );
  }
  return { ...launched, ...conversion, kept: true };
}
