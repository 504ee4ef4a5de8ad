/** An unwind whose records are still being read, and its decoding once they all have been. */
import { decodeWalk } from './deep-stacks';
import { describeStructured, isSignal } from './fault-cause';
import type { RawRoute, RawUnwind } from './events';
import { decodeLosses, decodeStack, decodeStackExtent, type RawFault, type RawObject, type RawRecord } from './records';

export interface Exception {
  object?: RawObject;
  type?: RawRecord;
  message?: RawRecord;
  value?: RawRecord;
}

export interface PendingUnwind
  extends
    Pick<RawUnwind, 'time' | 'endTime' | 'thread' | 'handledObject' | 'cleanupStack' | 'suspect' | 'followsLeave'>,
    Pick<RawRoute, 'kind' | 'ending' | 'label' | 'destroyed' | 'modules' | 'faultHandler' | 'outerLanding'> {
  what: 'pending';
  exception: Exception;
  /** The number by which the log's visits refer to it. It is unknown until the first of them. */
  subject: number | undefined;
  stack: RawRecord[];
  extent: RawRecord | undefined;
  visits: RawRecord[];
  losses: RawRecord[];
  /** What began while one of its landing pads ran, and may have ended the process. */
  interrupter?: Pick<PendingUnwind, 'stack'>;
  failedAllocation?: number;
  fault?: RawFault;
  /** It is left out of the trace, because another unwind already tells of the same failure. */
  hidden?: boolean;
}

const cachedRoutes = 1024;

export class UnwindDecoder {
  private readonly routes = new Map<string, RawRoute>();

  unwindOf(unwind: PendingUnwind): RawUnwind {
    const { time, endTime, thread, handledObject, exception, cleanupStack, suspect, followsLeave, fault } = unwind;
    return {
      what: 'unwind',
      time,
      endTime,
      route: this.routeOf(unwind),
      thread,
      message: fault && !isSignal(fault) ? describeStructured(fault) : exception.message?.payload.toString(),
      value: exception.value?.payload,
      object: exception.object,
      handledObject,
      cleanupStack,
      suspect,
      followsLeave,
      failedAllocation: unwind.failedAllocation,
      losses: decodeLosses(unwind.losses),
      extent: unwind.extent && decodeStackExtent(unwind.extent),
      fault,
    };
  }

  /** A repeated unwind is recognised by the places of its records, without decoding them. */
  routeOf({
    kind,
    ending,
    label,
    destroyed,
    exception,
    stack,
    visits,
    modules,
    faultHandler,
    outerLanding,
    interrupter,
  }: PendingUnwind): RawRoute {
    let key = `${kind} ${ending} ${label && JSON.stringify(label)} ${destroyed} ${exception.type?.offset} ${faultHandler} ${outerLanding}`;
    for (const records of [stack, visits, interrupter?.stack ?? []])
      for (const { offset } of records) key += ` ${offset}`;
    let route = this.routes.get(key);
    if (route?.modules !== modules) {
      const [mangledType, ...mangledBases] = exception.type?.payload.toString().split('\0') ?? [];
      route = {
        kind,
        ending,
        label,
        destroyed,
        modules,
        faultHandler,
        outerLanding,
        interrupter: interrupter && decodeStack(interrupter.stack),
        mangledType,
        mangledBases: [...new Set(mangledBases)],
        ...decodeWalk(kind, stack, visits),
      };
      if (this.routes.size >= cachedRoutes) this.routes.clear();
      this.routes.set(key, route);
    }
    return route;
  }
}
