/** Runs a program under the recorder and writes its trace. */
import { fstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { UserError } from '../../../common/errors';
import type { Conversion, Launched } from '../convert/logged-run';
import { importRawLogs, makeLogFolder } from '../convert/raw-import';
import { survivorsOf } from '../host/survivors';
import type { Command } from '../host/tools';
import { buildRecorder } from '../toolchain/recorder-library';
import { checkDestination } from '../trace/replacement';
import { toBytes } from './inheritance';
import { checkRecordable, preloading } from './preload';
import { prepareToStart, type Adjustment, type RunningProgram, type StartRequest } from './start';
import { checkValues, valuesSetting } from './values';
import { windowsCommand, withLoggedFailure } from './windows-launch';

export interface RecordRequest extends StartRequest {
  output: string;
  /** With `on-failure`, a program that exits with 0 leaves no trace. */
  keep?: 'always' | 'on-failure';
  keepOutput?: boolean;
  /** The size limit of each process's raw log, as LANDINGPAD_MAX_SIZE takes it. */
  maxSize?: string;
  /** Keeps variables. Each of these conditions asks for those of every unwind that meets it. */
  values?: { conditions: readonly string[] };
  beforeStart?: () => void;
  /** The caller's chance to read the program's streams and its growing logs, and to signal it. */
  onStart: (program: RunningProgram, logFolder: string) => void;
}

export type Recording = Conversion & Launched & { kept: boolean };

/** How the recorder knows the run's own streams from those that a child redirects. */
function outputSetting({ keepOutput = true, streams }: RecordRequest): string | undefined {
  if (!keepOutput) return 'none';
  if (streams === 'captured') return undefined;
  return [1, 2]
    .map((stream) => fstatSync(stream, { bigint: true }))
    .map(({ dev, ino }) => `${dev}:${ino}`)
    .join();
}

function recorderSettings(request: RecordRequest, library: string | undefined, logFolder: string): Adjustment {
  return (env, encode) => ({
    ...(library === undefined ? env : preloading(env, encode(library))),
    // With the dot, a daemon's later children cannot make the folder again once it has been removed.
    LANDINGPAD_LOG_DIR: encode(library === undefined ? logFolder : `${logFolder}/.`),
    LANDINGPAD_OUTPUT: outputSetting(request),
    LANDINGPAD_MAX_SIZE: request.maxSize ?? env.LANDINGPAD_MAX_SIZE,
    LANDINGPAD_VALUES: request.values && encode(valuesSetting(request.values.conditions)),
  });
}

function withCommand(request: RecordRequest, { program, args }: Command): RecordRequest {
  const { inheritance } = request;
  const argv = [program, ...args].map(toBytes);
  return { ...request, program, args, inheritance: inheritance && { ...inheritance, argv } };
}

export const hasFailed = ({ exitCode }: Launched): boolean => exitCode !== 0;

export async function record(request: RecordRequest): Promise<Recording> {
  const forWindows = windowsCommand(request);
  if (!forWindows) checkRecordable(request, 'record');
  if (request.values) checkValues(request.values.conditions, forWindows !== undefined);
  const library = forWindows ? undefined : await buildRecorder();
  const start = await prepareToStart();
  // A trace that cannot be written should be known of before a long run.
  checkDestination(request.output);
  const logFolder = await makeLogFolder();
  const removeLogs = (): Promise<void> => rm(logFolder, { recursive: true, force: true, maxRetries: 3 });

  let launched: Launched;
  try {
    const actual = forWindows ? withCommand(request, forWindows) : request;
    request.beforeStart?.();
    const program = await start(actual, recorderSettings(request, library, logFolder));
    request.onStart(program, logFolder);
    launched = { pid: program.pid, command: [actual.program, ...actual.args], ...(await program.ended) };
  } catch (error) {
    await removeLogs();
    throw error;
  }
  if (forWindows) launched = withLoggedFailure(launched, logFolder);
  if (request.keep === 'on-failure' && !hasFailed(launched)) {
    await removeLogs();
    return { ...launched, kept: false, unwindCount: 0, changeCount: 0, outputBytes: 0, snapshotCount: 0, warnings: [] };
  }
  // Wine's server stays for a few seconds after every program.
  const survivors = forWindows ? [] : survivorsOf(logFolder);
  // A binary may have been rebuilt during the run, and the run cannot be had again.
  const options = { launched: { ...launched, survivors }, allowMismatch: true, winePrefix: request.env.WINEPREFIX };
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
