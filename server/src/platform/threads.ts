// The functions that start a thread or a coroutine.

/**
 * The numbers are indices of arguments: the entry function, the stack's size, or the object that describes the stack.
 */
export interface Starter {
  readonly what: 'thread' | 'coroutine';
  readonly entry: number;
  readonly size?: number;
  readonly attributes?: number;
  /** On Windows a size is only what is committed at first, unless these flags make it the limit. */
  readonly flags?: number;
}

export const STARTERS = new Map<string, Starter>([
  ['pthread_create', { what: 'thread', entry: 2, attributes: 1 }],
  ['thrd_create', { what: 'thread', entry: 1 }],
  ['CreateThread', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthreadex', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthread', { what: 'thread', entry: 0 }],
  ['RThread::Create', { what: 'thread', entry: 1, size: 2 }],
  ['makecontext', { what: 'coroutine', entry: 1, attributes: 0 }],
  ['CreateFiber', { what: 'coroutine', entry: 1 }],
  ['CreateFiberEx', { what: 'coroutine', entry: 3, size: 1 }],
]);

/** A file with none of these words starts nothing. */
export const STARTING_WORDS = ['thread', 'jthread', 'RThread', 'KDefaultStackSize', 'emplace_back', ...STARTERS.keys()];
