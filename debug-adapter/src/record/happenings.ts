/** What a thread's log says happened, as the recorder saw it: addresses, not names. */
import type { ChangeAction, Route, UnwindKind } from '../trace/model';
import type { Module, RawItem, RawLeak, RawLoss, RawStack, Visit } from './raw-log';

export interface RawThread {
  systemId: number;
  name: string;
}

export interface RawRoute {
  kind: UnwindKind;
  mangledType: string | undefined;
  /** What the log says of it in plain words or numbers. */
  label?: Pick<Route, 'type' | 'code' | 'cause'>;
  /** The last thing that happened to it. A catch clause that only calls std::terminate counts as `terminate`. */
  ending: 'catch' | 'terminate' | 'panic' | 'no-trap' | 'end-of-log';
  /** How many cleanup items a leave destroyed. */
  destroyed: number;
  stack: bigint[];
  visits: Visit[];
  modules: readonly Module[];
}

/** An entry of a cleanup stack. One with no item is a TRAP's mark. */
export interface RawEntry {
  below: RawEntry | undefined;
  stack: RawStack;
  item?: RawItem;
  mangledType?: string;
  /** It is the runtime's own. */
  hidden: boolean;
}

export interface RawUnwind {
  what: 'unwind';
  time: number;
  endTime: number | undefined;
  route: RawRoute;
  thread: RawThread | undefined;
  message: string | undefined;
  /** The address of the exception object, and of the one being handled when it was thrown. */
  object: number | undefined;
  handledObject: number | undefined;
  cleanupStack: RawEntry | undefined;
  suspect?: RawEntry;
  /** The thread's latest leave caused it. */
  followsLeave?: boolean;
  failedAllocation: number | undefined;
  losses: RawLoss[];
}

export interface RawChange {
  what: 'change';
  time: number;
  action: ChangeAction;
  thread: RawThread | undefined;
  stack: RawStack;
  entry: RawEntry;
  top: RawEntry | undefined;
}

export type Happening =
  | RawUnwind
  | RawChange
  /** An exception object was made without a throw. */
  | { what: 'creation'; time: number; object: number }
  /** An exception was caught whose throw went past the recorder. */
  | { what: 'unseen-throw'; time: number }
  | { what: 'allocation'; time: number; number: number; stack: RawStack }
  | { what: 'free'; time: number; number: number }
  | { what: 'leaks'; time: number; leaks: RawLeak[] }
  | { what: 'out-of-scan-budget'; time: number };
