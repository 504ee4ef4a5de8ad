/** An unwind while its records are still being read, and what it becomes once they have been. */
import { decodeWalk } from './deep-stacks';
import { describeStructured, isSignal } from './fault-cause';
import type { RawRoute, RawUnwind } from './events';
import { decodeLosses, decodeRoom, type RawFault, type RawObject, type RawRecord } from './records';

export interface Exception {
  object?: RawObject;
  type?: RawRecord;
  message?: RawRecord;
}

export interface Flight
  extends
    Pick<RawUnwind, 'time' | 'endTime' | 'thread' | 'handledObject' | 'cleanupStack' | 'suspect' | 'followsLeave'>,
    Pick<RawRoute, 'kind' | 'ending' | 'label' | 'destroyed' | 'modules' | 'faultHandler'> {
  what: 'flight';
  exception: Exception;
  /** How the log refers to it, once it has. */
  subject: number | undefined;
  stack: RawRecord[];
  room: RawRecord | undefined;
  visits: RawRecord[];
  losses: RawRecord[];
  failedAllocation?: number;
  fault?: RawFault;
  /** It only repeats what another says. */
  hidden?: boolean;
}

const cachedRoutes = 1024;

export class FlightDecoder {
  private readonly routes = new Map<string, RawRoute>();

  unwindOf(flight: Flight): RawUnwind {
    const { time, endTime, thread, handledObject, exception, cleanupStack, suspect, followsLeave, fault } = flight;
    return {
      what: 'unwind',
      time,
      endTime,
      route: this.routeOf(flight),
      thread,
      message: fault && !isSignal(fault) ? describeStructured(fault) : exception.message?.payload.toString(),
      object: exception.object,
      handledObject,
      cleanupStack,
      suspect,
      followsLeave,
      failedAllocation: flight.failedAllocation,
      losses: decodeLosses(flight.losses),
      room: flight.room && decodeRoom(flight.room),
      fault,
    };
  }

  /** A repeated unwind is recognised by the places of its records, without decoding them. */
  routeOf({ kind, ending, label, destroyed, exception, stack, visits, modules, faultHandler }: Flight): RawRoute {
    let key = `${kind} ${ending} ${label && JSON.stringify(label)} ${destroyed} ${exception.type?.offset} ${faultHandler}`;
    for (const records of [stack, visits]) for (const { offset } of records) key += ` ${offset}`;
    let route = this.routes.get(key);
    if (route?.modules !== modules) {
      route = {
        kind,
        ending,
        label,
        destroyed,
        modules,
        faultHandler,
        mangledType: exception.type?.payload.toString(),
        ...decodeWalk(kind, stack, visits),
      };
      if (this.routes.size >= cachedRoutes) this.routes.clear();
      this.routes.set(key, route);
    }
    return route;
  }
}
