import { getSystemErrorMap } from 'node:util';

/** A failure that the user can mend. Its message is one line that names the cause, and is shown without a stack. */
export class UserError extends Error {}

/** The cause of a failure in words: for a system error, "permission denied" without the code and the call. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  return (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? error.message;
}
