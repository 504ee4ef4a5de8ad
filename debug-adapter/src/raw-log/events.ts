/** The events of a thread's log, as the recorder saw them: with addresses, and no names yet. */
import type { ChangeAction, Fold, Output, Route, UnwindKind } from '../trace/model';
import type {
  Bounds,
  Module,
  ProcessEnd,
  RawFault,
  RawItem,
  RawLeak,
  RawLoss,
  RawObject,
  RawStack,
  RawThread,
  StackExtent,
  Visit,
} from './records';

export interface RawRoute {
  kind: UnwindKind;
  mangledType: string | undefined;
  mangledBases: string[];
  /** The type, code or cause, where the log gives it directly and not as a mangled name. */
  label?: Pick<Route, 'type' | 'code' | 'cause'>;
  /**
   * The last thing that happened to it. A catch clause that only calls std::terminate counts as `terminate`.
   * `swallowed`: a handler did not pass the end of a thread on. `unexpected`: it broke an exception specification,
   * and the program's handler for that threw.
   */
  ending: 'catch' | 'terminate' | 'swallowed' | 'unexpected' | 'panic' | 'no-trap' | 'fatal' | 'dropped' | 'end-of-log';
  /** How many cleanup items a leave destroyed. */
  destroyed: number;
  stack: bigint[];
  /** The depths of these count machine frames, not source frames. */
  folds?: Fold[];
  faultHandler?: bigint;
  visits: Visit[];
  /** If a landing pad of another unwind was running as it began, the call at which that one had landed. */
  outerLanding?: bigint;
  /** The stack of what ended the process while one of its pads ran: a throw, a fault or std::terminate. */
  interrupter?: bigint[];
  modules: readonly Module[];
}

/** An entry of a cleanup stack. One with no item is a TRAP's mark. */
export interface RawEntry {
  below: RawEntry | undefined;
  stack: RawStack;
  item?: RawItem;
  mangledType?: string;
  /** The e32 runtime pushed it for its own use. */
  hidden: boolean;
}

export interface RawUnwind {
  what: 'unwind';
  time: number;
  endTime: number | undefined;
  route: RawRoute;
  thread: RawThread | undefined;
  message: string | undefined;
  /** The payload of LP_THROWN_VALUE. */
  value: Buffer | undefined;
  /** The exception, and the one being handled when it was thrown. */
  object: RawObject | undefined;
  handledObject: RawObject | undefined;
  cleanupStack: RawEntry | undefined;
  suspect?: RawEntry;
  /** The thread's latest leave caused it. */
  followsLeave?: boolean;
  failedAllocation: number | undefined;
  losses: RawLoss[];
  extent: StackExtent | undefined;
  fault: RawFault | undefined;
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

interface Spawning {
  time: number;
  /** The thread that made it. */
  thread: RawThread | undefined;
  stack: RawStack;
}

export interface RawSpawn extends Spawning {
  what: 'spawn';
  number: number;
  /** The system's function that made it, where there is more than one. */
  api: string | undefined;
}

export interface RawCoroutine extends Spawning {
  what: 'coroutine';
  bounds: Bounds;
  name: string;
  /** The address of its function, or 0. */
  entry: bigint;
}

export type RawEvent =
  | RawUnwind
  | RawChange
  | RawSpawn
  | RawCoroutine
  | { what: 'stack-moved'; time: number; from: number; bounds: Bounds }
  | { what: 'output'; time: number; stream: Output['stream']; bytes: Buffer }
  | { what: 'binary-output'; time: number; stream: Output['stream']; size: number }
  | { what: 'late-message'; time: number; serial: number; message: string }
  | { what: 'messages-skipped'; time: number }
  | { what: 'allocation-count'; time: number; count: number }
  | { what: 'child-ended'; time: number; pid: number; end: ProcessEnd }
  /** The size limit dropped the stack of an unwind, and kept its event. */
  | { what: 'dropped-unwind'; time: number }
  /** An exception object was made without a throw. */
  | { what: 'exception-created'; time: number; object: RawObject; stack: RawStack }
  /** An exception was caught whose throw went past the recorder. */
  | { what: 'unseen-throw'; time: number }
  /** A module with a C++ runtime of its own has thrown. */
  | { what: 'foreign-runtime'; time: number }
  | { what: 'allocation'; time: number; number: number; stack: RawStack }
  | { what: 'free'; time: number; number: number }
  | { what: 'leaks'; time: number; leaks: RawLeak[] }
  | { what: 'out-of-scan-budget'; time: number };
