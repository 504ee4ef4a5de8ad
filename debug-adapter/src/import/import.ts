/** Turns a log into a trace. */
import { statSync } from 'node:fs';
import { UserError } from '../../../common/errors';
import { openTemporaryTrace, openTrace, withBytes, writeTrace, type Closable } from '../trace/file';
import type { Trace } from '../trace/model';
import { isTrace } from '../trace/pages';
import { readLog, type LogOptions } from './read-log';

export type ImportOptions = LogOptions;

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

export async function importLog(file: string, output: string, options: ImportOptions): Promise<void> {
  if (statSync(file, { throwIfNoEntry: false })?.isFIFO())
    throw new UserError(`${file} is a pipe: save the log to a file, since it is read more than once`);
  if (withBytes(file, isTrace)) throw new UserError(`${file} is a trace already`);
  const overwritten = [file, ...(options.symbols ?? [])].find((input) => isSameFile(input, output));
  if (overwritten !== undefined) throw new UserError(`cannot write ${output}: it would overwrite ${overwritten}`);
  writeTrace(output, await readLog(file, options));
}

export async function openTraceOrLog(file: string, options: ImportOptions): Promise<Trace & Closable> {
  return withBytes(file, isTrace) ? openTrace(file) : openTemporaryTrace((output) => importLog(file, output, options));
}
