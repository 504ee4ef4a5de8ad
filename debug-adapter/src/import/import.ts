/** Recognises a text log, and turns it into a trace. */
import { statSync } from 'node:fs';
import { UserError } from '../../../common/errors';
import { openTemporaryTrace, openTrace, withBytes, writeTrace, type Closable } from '../trace/file';
import type { Trace } from '../trace/model';
import { isTrace } from '../trace/pages';
import { deviceTracer } from './device-tracer';
import type { ImportOptions, LogFormat, TextLog } from './format';
import { textLog } from './text-log';

const formats: readonly LogFormat[] = [deviceTracer];

function formatOf(log: TextLog): LogFormat {
  for (const line of log.lines()) {
    const format = formats.find((candidate) => candidate.recognises(line));
    if (format) return format;
  }
  const understood = formats.map(({ description }) => description).join('; ');
  throw new UserError(`${log.name} is not a Landingpad trace, nor a log that can be read (those are: ${understood})`);
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

export async function importLog(file: string, output: string, options: ImportOptions): Promise<void> {
  if (withBytes(file, isTrace)) throw new UserError(`${file} is a trace already`);
  const log = textLog(file);
  const write = await formatOf(log).read(log, options);
  const overwritten = [file, ...(options.symbols ?? [])].find((input) => isSameFile(input, output));
  if (overwritten !== undefined) throw new UserError(`cannot write ${output}: it would overwrite ${overwritten}`);
  writeTrace(output, write);
}

export async function openTraceOrLog(file: string, options: ImportOptions): Promise<Trace & Closable> {
  return withBytes(file, isTrace) ? openTrace(file) : openTemporaryTrace((output) => importLog(file, output, options));
}
