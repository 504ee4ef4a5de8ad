import { createHash } from 'node:crypto';

/** Line ends do not count, so that a checkout on another system has the same digest. */
export function digestOfSource(contents: Buffer): string {
  return createHash('sha256').update(contents.toString('latin1').replaceAll('\r\n', '\n'), 'latin1').digest('hex');
}
