import { printable } from '../../../common/terminal';

/** A line for the person, kept out of a report that a program may be reading. */
export function tell(line: string): void {
  console.error(`landingpad: ${printable(line)}`);
}
