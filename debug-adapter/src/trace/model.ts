/** What a trace says, whichever recorder or log it came from. Replay and the reports know nothing else. */

export const unwindKinds = ['throw', 'rethrow', 'leave', 'panic', 'fault', 'thread-exit', 'snapshot'] as const;
export type UnwindKind = (typeof unwindKinds)[number];

export const outcomes = ['caught', 'uncaught', 'terminated', 'ended', 'unknown'] as const;
export type Outcome = (typeof outcomes)[number];

export const actions = [
  // The search phase, which leaves the stack as it is.
  'search',
  'find-handler',
  'find-border',
  // The cleanup phase, which removes one frame after another.
  'pass',
  'clean-up',
  'catch',
  'terminate',
] as const;
export type Action = (typeof actions)[number];

/** A function's activation as the source shows it, so an inlined call is a frame too. What is unknown is absent. */
export interface Frame {
  function?: string;
  file?: string;
  line?: number;
  module?: string;
  /** The address as the module's own file counts it. */
  offset?: number;
  /** It shares a machine frame with its caller. */
  inlined?: boolean;
}

export interface Step {
  action: Action;
  /** Which frame of the stack it happens in, counting from the innermost. */
  depth: number;
  /** The landing pad that control went to. */
  pad?: Frame;
  /** The catch clause. */
  clause?: Frame;
  inferred?: boolean;
}

/** All that repeats when the same failure happens again. A million unwinds tend to share a few dozen routes. */
export interface Route {
  kind: UnwindKind;
  type?: string;
  code?: number;
  cause?: string;
  outcome: Outcome;
  /** Innermost first. */
  stack: Frame[];
  steps: Step[];
}

/** Times are nanoseconds since the recording began. */
export interface Process {
  pid?: number;
  parentPid?: number;
  command: string[];
  time?: number;
  /** Milliseconds since 1970. */
  unixTime?: number;
  exitCode?: number;
  signal?: string;
}

export interface Thread {
  /** Unique in the trace. */
  id: number;
  systemId?: number;
  /** As it was at the time of the unwind. */
  name?: string;
  process: Process;
}

export interface Unwind {
  /** Counts from 1, in the order in which the unwinds began. */
  id: number;
  route: Route;
  thread: Thread;
  message?: string;
  /** Of a rethrow, or of a throw inside a handler: the id of the first throw. */
  origin?: number;
  time?: number;
  duration?: number;
}

export interface Trace {
  readonly processes: readonly Process[];
  /** What the trace is known to lack, a sentence each. A complete trace has none. */
  readonly gaps: readonly string[];
  readonly unwindCount: number;
  unwind(id: number): Unwind;
}

export function* unwindsOf(trace: Trace): Generator<Unwind> {
  for (let id = 1; id <= trace.unwindCount; id++) yield trace.unwind(id);
}
