/** A sweep's result in a few words, which are the same in the terminal and in the editor. */
import { counted } from '../../../common/counted';
import type { SweepResult } from './sweep';

export type Coverage = Pick<SweepResult, 'uncaughtRuns' | 'unreachedRuns' | 'staleSources'>;

/** What a sweep did not test, a clause each. Without any, and without failures, it is clean. */
export function reservationsOf({ uncaughtRuns, unreachedRuns, staleSources }: Coverage): string[] {
  return [
    uncaughtRuns > 0 && `${counted(uncaughtRuns, 'run')} died of an uncaught std::bad_alloc and unwound nothing`,
    unreachedRuns > 0 && `${counted(unreachedRuns, 'run')} never reached the failing allocation and tested nothing`,
    staleSources.length > 0 && 'the program is older than its sources',
  ].filter((clause) => clause !== false);
}

/** Goes after the counts of runs and failures. */
export function despite(coverage: Coverage): string {
  const reservations = reservationsOf(coverage);
  return reservations.length > 0 ? `, but ${reservations.join(', and ')}` : '';
}
