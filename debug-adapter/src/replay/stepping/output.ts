import { countWhile } from '../../../../common/search';
import type { Output, Trace } from '../../trace/model';
import type { Stop } from './motion';

/** How many writes the program had made by a stop. Those of an unwind's destructors count once it has landed. */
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
