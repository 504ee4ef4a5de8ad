import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describeError, UserError } from '../../../common/errors';
import type { Trace } from './model';
import type { ByteSource } from './pages';
import { readTrace } from './reader';

export interface Closable {
  close(): void;
}

export function attempt<T>(verb: 'read' | 'write', file: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new UserError(`cannot ${verb} ${file}: ${describeError(error)}`);
  }
}

export function openBytes(file: string): ByteSource & Closable {
  const descriptor = attempt('read', file, () => openSync(file, 'r'));
  const { size } = fstatSync(descriptor);
  return {
    name: file,
    size,
    read(offset, length) {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - offset)));
      const count = attempt('read', file, () => readSync(descriptor, bytes, 0, bytes.length, Math.min(offset, size)));
      return bytes.subarray(0, count);
    },
    close: () => closeSync(descriptor),
  };
}

export function withBytes<T>(file: string, use: (source: ByteSource) => T): T {
  const source = openBytes(file);
  try {
    return use(source);
  } finally {
    source.close();
  }
}

export function openTrace(file: string): Trace & Closable {
  const source = openBytes(file);
  try {
    return { ...readTrace(source), close: () => source.close() };
  } catch (error) {
    source.close();
    throw error;
  }
}

/** A name for a trace in a private folder, which `remove` takes away. */
export function temporaryTraceFile(): { trace: string; remove: () => void } {
  const folder = attempt('write', tmpdir(), () => mkdtempSync(path.join(tmpdir(), 'landingpad-')));
  return {
    trace: path.join(folder, 'trace.unwind'),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** Opens the trace that `make` writes, and leaves no file behind. */
export async function openTemporaryTrace(make: (file: string) => Promise<unknown>): Promise<Trace & Closable> {
  const { trace: file, remove } = temporaryTraceFile();
  let trace: Trace & Closable;
  try {
    await make(file);
    trace = openTrace(file);
  } catch (error) {
    remove();
    throw error;
  }
  // Elsewhere an open file outlives its name, so nothing is left however the process ends.
  if (process.platform !== 'win32') remove();
  const close = (): void => {
    trace.close();
    remove();
  };
  return { ...trace, close };
}
