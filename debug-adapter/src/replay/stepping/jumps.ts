/** The places that one can go to by name. */
import { counted } from '../../../../common/counted';
import { UserError } from '../../../../common/errors';
import type { Trace } from '../../trace/model';
import { rootOf } from '../facts/chains';
import { failuresOf } from '../triage/failures';
import { edge, endOf, type Stop } from './motion';
import type { Position } from './state';
import { describeOutcome } from '../wording/unwinds';

export const jumpTargets = ['throw', 'handler', 'origin', 'root', 'fatal', 'start', 'end'] as const;

function unwindOf({ unwind, change }: Position): number {
  if (change !== undefined) throw new UserError('nothing is unwinding at this stop');
  return unwind;
}

/** `target` is one of `jumpTargets`, or the id of an unwind. */
export function jump(trace: Trace, from: Position, target: string | number, step = 0): Stop {
  const throwOf = (unwind: number): Stop => ({ position: { unwind, step: 0 }, reason: 'exception' });
  switch (target) {
    case 'start':
      return edge(trace, -1);
    case 'end':
      return edge(trace, 1);
    case 'throw':
      return throwOf(unwindOf(from));
    case 'origin':
      return throwOf(trace.unwind(unwindOf(from)).origin ?? from.unwind);
    case 'root':
      return throwOf(rootOf(trace, unwindOf(from)) ?? from.unwind);
    case 'handler': {
      const { route } = trace.unwind(unwindOf(from));
      if (route.steps.at(-1)?.action !== 'catch')
        throw new UserError(`no handler is reached (${describeOutcome(route)})`);
      return { position: endOf(trace, from.unwind), reason: 'goto' };
    }
    case 'fatal': {
      const [id] = failuresOf(trace).keys();
      if (id === undefined) throw new UserError('no unwind was fatal, and none is suspected of a failure');
      return throwOf(id);
    }
  }
  const unwind = Number(/^#?(\d+)$/.exec(String(target))?.[1]);
  if (Number.isNaN(unwind)) throw new UserError(`go to an unwind's number, or to one of ${jumpTargets.join(', ')}`);
  if (unwind < 1 || unwind > trace.unwindCount)
    throw new UserError(`there is no #${unwind}: the trace holds ${counted(trace.unwindCount, 'unwind')}`);
  if (step > endOf(trace, unwind).step) throw new UserError(`#${unwind} has no step ${step}`);
  return step === 0 ? throwOf(unwind) : { position: { unwind, step }, reason: 'goto' };
}
