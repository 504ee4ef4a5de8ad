/** Runs a program under the recorder and writes its trace. */
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { describeError, UserError } from '../../../common/errors';
import { convertLogs, type Conversion, type Launched } from './convert';
import { inspectElf } from './elf';
import { buildRecorder } from './recorder-library';

export interface RecordRequest {
  program: string;
  args: readonly string[];
  output: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdio: StdioOptions;
  /** The caller's chance to read the program's streams and to signal it. */
  onStart: (child: ChildProcess) => void;
}

export type Recording = Conversion & Launched;

/** A trace that cannot be written should be known of before a long run, and an old one kept until there is a new. */
function checkWritable(output: string): void {
  try {
    if (statSync(output, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(output) ? output : path.dirname(output), constants.W_OK);
  } catch (error) {
    throw new UserError(`cannot write ${output}: ${describeError(error)}`);
  }
}

export function checkRecordable({ program, cwd, env }: Pick<RecordRequest, 'program' | 'cwd' | 'env'>): void {
  if (process.platform !== 'linux') throw new UserError('recording works on Linux only');
  if (!existsSync(cwd)) throw new UserError(`cannot start ${program} in ${cwd}: no such folder`);
  const file = program.includes('/')
    ? path.resolve(cwd, program)
    : which.sync(program, { path: env.PATH, nothrow: true });
  if (file !== null && inspectElf(file, (elf) => !elf.usesDynamicLoader)) {
    throw new UserError(`cannot record ${program}: it is statically linked, so it cannot load the recorder`);
  }
}

function joinList(...items: (string | undefined)[]): string {
  return items.filter(Boolean).join(':');
}

export function recordingEnvironment(env: NodeJS.ProcessEnv, library: string, logFolder: string): NodeJS.ProcessEnv {
  if (/[:;]/.test(library))
    throw new UserError(`cannot preload ${library}: set XDG_CACHE_HOME to a path without : or ;`);
  // A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH.
  const byName = library.includes(' ');
  return {
    ...env,
    LD_PRELOAD: joinList(byName ? path.basename(library) : library, env.LD_PRELOAD),
    ...(byName && { LD_LIBRARY_PATH: joinList(env.LD_LIBRARY_PATH, path.dirname(library)) }),
    // AddressSanitizer otherwise refuses to start unless it is the first library.
    ASAN_OPTIONS: joinList('verify_asan_link_order=0', env.ASAN_OPTIONS),
    LANDINGPAD_LOG_DIR: logFolder,
  };
}

async function run({ program, args, cwd, stdio, onStart }: RecordRequest, env: NodeJS.ProcessEnv): Promise<Launched> {
  try {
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

export function makeLogFolder(): Promise<string> {
  return mkdtemp(path.resolve(tmpdir(), 'landingpad-logs-')).catch((error: unknown) => {
    throw new UserError(`cannot keep logs in ${tmpdir()}: ${describeError(error)}`);
  });
}

export async function record(request: RecordRequest): Promise<Recording> {
  checkRecordable(request);
  checkWritable(request.output);
  const library = await buildRecorder();
  const logFolder = await makeLogFolder();
  const removeLogs = (): Promise<void> => rm(logFolder, { recursive: true, force: true, maxRetries: 3 });

  let launched: Launched;
  try {
    launched = await run(request, recordingEnvironment(request.env, library, logFolder));
  } catch (error) {
    await removeLogs();
    throw error;
  }
  const conversion = await convertLogs(logFolder, launched, request.output).catch((error: unknown) => {
    throw error instanceof UserError ? new UserError(`${error.message} (the raw logs are in ${logFolder})`) : error;
  });
  await removeLogs();
  if (conversion.unwindCount + conversion.changeCount === 0 && conversion.warnings.length === 0) {
    conversion.warnings.push(
      'Nothing was thrown, unless by a statically linked child process, which cannot be recorded.',
    );
  }
  return { ...launched, ...conversion };
}
