import { isatty } from 'node:tty';
import picocolors from 'picocolors';

/** On Windows and in CI, picocolors would also colour output that goes to a file or a pipe. */
export const colours = picocolors.createColors(
  picocolors.isColorSupported && (isatty(1) || Boolean(process.env.FORCE_COLOR)),
);
