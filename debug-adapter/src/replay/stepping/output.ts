import { countWhile } from '../../../../common/search';
import type { Output, Trace } from '../../trace/model';
import type { Stop } from './motion';

/** Counts the program's writes before a stop. What an unwind's destructors wrote counts once it reaches its handler. */
export function writesBy(trace: Trace, { position, reason }: Stop): number {
  if (reason === 'end') return trace.outputCount;
  let now: number | undefined;
  if (position.change === undefined) {
    const { route, time, duration } = trace.unwind(position.unwind);
    const hasLanded = position.step > 0 && position.step === route.steps.length;
    if (hasLanded && time !== undefined) now = time + (duration ?? 0);
  } else now = trace.change(position.change).time;
  const isPast = ({ unwindsBefore, time = Infinity }: Output): boolean =>
    unwindsBefore < position.unwind || (unwindsBefore === position.unwind && time <= (now ?? -1));
  return countWhile(trace.outputCount, (index) => isPast(trace.output(index)));
}
