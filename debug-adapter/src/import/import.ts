/** Turns a log into a trace. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { importRawLogs, isRawLog } from '../convert/raw-import';
import { openTemporaryTrace, openTrace, temporaryTraceFile, withBytes, type Closable } from '../trace/file';
import type { Trace } from '../trace/model';
import { isTrace } from '../trace/pages';
import { redactTrace } from '../trace/redaction';
import { checkDestination, writeTrace, writeTraceBytes } from '../trace/replacement';
import { isCore } from './cores/core-file';
import { importCore, type CoreOptions } from './cores/import-core';
import { readLog, type LogOptions } from './read-log';

export interface ImportOptions extends LogOptions, CoreOptions {
  /** For the recorder's raw logs: go on if a binary is not the one that ran. */
  allowMismatch?: boolean;
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  // Some shared folders give every file the number 0.
  if (first?.ino === 0n) return path.relative(a, b) === '';
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

/** Raw logs may come as a folder, which has no bytes to look at. */
function kindOf(file: string): 'trace' | 'raw' | 'core' | 'text' {
  if (statSync(file, { throwIfNoEntry: false })?.isFIFO())
    throw new UserError(`${file} is a pipe: save the log to a file, since it is read more than once`);
  if (isRawLog(file)) return 'raw';
  return withBytes(file, isTrace) ? 'trace' : withBytes(file, isCore) ? 'core' : 'text';
}

function checkOutput(file: string, output: string, { symbols = [] }: ImportOptions): void {
  const overwritten = [file, ...symbols].find((input) => isSameFile(input, output));
  if (overwritten !== undefined) throw new UserError(`cannot write ${output}: it would overwrite ${overwritten}`);
  checkDestination(output);
}

export async function importLog(file: string, output: string, options: ImportOptions): Promise<void> {
  const kind = kindOf(file);
  if (kind === 'trace') throw new UserError(`${file} is a trace already`);
  checkOutput(file, output, options);
  if (kind === 'core') return importCore(file, output, options);
  if (kind === 'text') {
    writeTrace(output, await readLog(file, options));
    return;
  }
  const { warnings } = await importRawLogs([file], output, options);
  for (const warning of warnings) options.warn?.(warning);
}

/** Makes a trace for sharing, from a log or from another trace. */
export async function importRedacted(file: string, output: string, options: ImportOptions): Promise<void> {
  const redact = (trace: string): void =>
    withBytes(trace, (source) => writeTraceBytes(output, (write) => redactTrace(source, write)));
  const kind = kindOf(file);
  checkOutput(file, output, options);
  if (kind === 'trace') {
    redact(file);
    return;
  }
  const { trace, remove } = temporaryTraceFile();
  try {
    await importLog(file, trace, { ...options, values: false });
    redact(trace);
  } finally {
    remove();
  }
}

export async function openTraceOrLog(file: string, options: ImportOptions): Promise<Trace & Closable> {
  if (kindOf(file) === 'trace') return openTrace(file);
  return openTemporaryTrace((output) => importLog(file, output, { ...options, values: true }));
}
