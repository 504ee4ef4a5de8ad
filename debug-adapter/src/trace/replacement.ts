/** Puts a new trace in a file's place: only in that of a trace, and only once the new one is whole. */
import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { attempt, withBytes } from './file';
import { isTrace } from './pages';
import { TraceWriter } from './writer';

/** A trace holds output and command lines, so it is as private as a core dump. */
const ownerOnly = 0o600;

type Write = (bytes: Buffer) => void;

/** A `stream` is a pipe or a device, which is written to and never replaced. */
interface Destination {
  kind: 'new' | 'old' | 'stream';
  target: string;
}

/** Refuses a file that cannot be written, or that would be lost. */
export function checkDestination(file: string): Destination {
  return attempt('write', file, () => {
    if (file === '') throw new Error('the name is empty');
    const stats = statSync(file, { throwIfNoEntry: false });
    if (file.endsWith('/') || file.endsWith(path.sep) || stats?.isDirectory()) throw new Error('it is a folder');
    if (stats) accessSync(file, constants.W_OK);
    if (stats && !stats.isFile()) return { kind: 'stream', target: file };
    if (stats?.size && !withBytes(file, isTrace)) throw new Error('it is not a trace, so it is not replaced');
    const target = stats ? realpathSync(file) : file;
    accessSync(path.dirname(target), constants.W_OK);
    return { kind: stats ? 'old' : 'new', target };
  });
}

export function writeTraceBytes<T>(file: string, fill: (write: Write) => T): T {
  const writing = <R>(operation: () => R): R => attempt('write', file, operation);
  const { kind, target } = checkDestination(file);
  const fillFile = (name: string, flags: string): T => {
    const descriptor = writing(() => openSync(name, flags, ownerOnly));
    try {
      const result = fill((bytes) => writing(() => writeFileSync(descriptor, bytes)));
      if (kind === 'old') writing(() => fsyncSync(descriptor));
      return result;
    } finally {
      closeSync(descriptor);
    }
  };
  if (kind === 'stream') return fillFile(target, 'w');

  const draft = path.join(path.dirname(target), `.landingpad-${randomUUID()}`);
  try {
    const result = fillFile(draft, 'wx');
    writing(() => renameSync(draft, target));
    return result;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function writeTrace<T>(file: string, fill: (writer: TraceWriter) => T): T {
  return writeTraceBytes(file, (write) => {
    const writer = new TraceWriter(write);
    const result = fill(writer);
    writer.finish();
    return result;
  });
}
