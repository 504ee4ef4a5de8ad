import { isatty } from 'node:tty';
import picocolors from 'picocolors';

/** Left to itself, picocolors also colours a file or a pipe, on Windows and in CI. */
export const colours = picocolors.createColors(
  picocolors.isColorSupported && (isatty(1) || Boolean(process.env.FORCE_COLOR)),
);
