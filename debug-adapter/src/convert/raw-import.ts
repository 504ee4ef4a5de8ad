/** Makes a trace of raw logs: those of a run that has just ended, or any that the recorder left on its own. */
import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describeError, UserError } from '../../../common/errors';
import { FileSymbols, type FileOptions } from '../symbols/file-symbols';
import { LoggedRun, type Conversion, type Launched } from './logged-run';
import { rawLogFiles, copyGrowingLog } from '../raw-log/file';
import { RunSymbols } from './run-symbols';

export { isRawLog } from '../raw-log/file';

export interface RawImportOptions extends Pick<FileOptions, 'sysroot' | 'winePrefix'> {
  /** Goes on if a binary is not the one that ran, and leaves its frames nameless. */
  allowMismatch?: boolean;
  launched?: Launched;
}

export function makeLogFolder(): Promise<string> {
  return mkdtemp(path.resolve(tmpdir(), 'landingpad-logs-')).catch((error: unknown) => {
    throw new UserError(`cannot keep logs in ${tmpdir()}: ${describeError(error)}`);
  });
}

/** The logs are read twice, and must say the same both times. */
function steadyRun(files: readonly string[], launched: Launched | undefined, scratch: string): LoggedRun {
  const copies = new Map<string, string>();
  for (const { file } of new LoggedRun(files, launched).openLogs) {
    const copy = path.join(scratch, `${copies.size}-${path.basename(file)}`);
    copyGrowingLog(file, copy);
    copies.set(file, copy);
  }
  return new LoggedRun(files, launched, copies);
}

/** Each path is a log or a folder of logs. They may still be growing. */
export async function importRawLogs(
  paths: readonly string[],
  output: string,
  { sysroot, winePrefix = process.env.WINEPREFIX, allowMismatch, launched }: RawImportOptions = {},
): Promise<Conversion> {
  if (sysroot !== undefined && !statSync(sysroot, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`the sysroot ${sysroot} is not a folder`);
  }
  const files = paths.flatMap(rawLogFiles);
  if (files.some((file) => path.resolve(file) === path.resolve(output)))
    throw new UserError(`${output} is one of the logs`);
  const scratch = await makeLogFolder();
  try {
    const run = steadyRun(files, launched, scratch);
    if (run.logs.length === 0 && !launched) throw new UserError(`${paths.join(', ')} holds no whole raw log`);
    const symbols = new RunSymbols(new FileSymbols({ sysroot, winePrefix, refuseMismatch: !allowMismatch }));
    run.requestSymbols(symbols);
    const nameless = await symbols.resolve();
    const conversion = await run.writeTrace(output, symbols);
    // A known reason is worth more than general advice.
    const advice = nameless.length > 0 ? [] : conversion.advice;
    return { ...conversion, warnings: [...conversion.warnings, ...nameless], advice };
  } catch (error) {
    const isShortRead = error instanceof RangeError && 'code' in error;
    throw isShortRead ? new UserError(`${paths.join(', ')} is damaged: a record is too short for its kind`) : error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
