import { printable } from '../../../common/terminal';

/** A line for the person, kept out of a report that a program may be reading. */
export function note(line: string): void {
  console.error(printable(line));
}

/** The same under the command's name, for where another program's output may surround it. */
export function tell(line: string): void {
  note(`landingpad: ${line}`);
}
