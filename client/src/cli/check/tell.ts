import { printable } from '../../../../common/terminal';

/** Says something that is no part of the report. */
export function tell(message: string): void {
  console.error(printable(message));
}
