import { printable } from '../../../common/terminal';

/** Writes a line to standard error, so that it stays out of a report that a program may be reading. */
export function note(line: string): void {
  console.error(printable(line));
}

/** Writes a note under the command's name, which sets it apart from the output of a recorded program. */
export function tell(line: string): void {
  note(`landingpad: ${line}`);
}
