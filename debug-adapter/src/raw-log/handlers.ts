/** The catch clauses that one thread is inside, and the exception that each of them has. */
import type { Facts } from './facts';
import type { Exception } from './pending-unwind';

interface Handler {
  number: number;
  exception: Exception;
}

export class Handlers {
  /** The size limit has dropped some of the thread's records. */
  hasGap = false;
  /** The latest catch clause to be entered, keyed by how many others were around it. */
  private readonly entered = new Map<number, Handler>();

  constructor(private readonly facts: Facts) {}

  /** Of the innermost clause. */
  get exception(): Exception | undefined {
    return this.innermost?.exception;
  }

  enter(depth: number, number: number, exception: Exception): void {
    this.entered.set(depth, { number, exception });
  }

  /** If the size limit dropped the catch around a throw, the handler that is remembered is a stale one. */
  doubt(number: number): void {
    const around = this.hasGap ? this.innermost : undefined;
    if (around && around.number !== number) around.exception = {};
  }

  private get innermost(): Handler | undefined {
    return this.entered.get((this.facts.thread?.handlers ?? 0) - 1);
  }
}
