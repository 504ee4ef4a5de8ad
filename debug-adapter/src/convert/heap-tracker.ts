/** Follows one process's allocations, to say of each leak where it was allocated and which unwind lost it. */
import { isOwnCode, siteDepth, siteOf } from '../trace/own-code';
import type { Frame, Leak, Route } from '../trace/model';
import { Reachability } from '../raw-log/format';
import { firstHandle, type RawLeak, type RawLoss, type RawStack } from '../raw-log/records';
import type { SourceFiles } from '../symbols/source/source-files';
import type { RunSymbols } from './run-symbols';

interface Event {
  id: number;
  route: Route;
}

const isSameCall = (a: Frame | undefined, b: Frame | undefined): boolean =>
  a !== undefined &&
  a.module === b?.module &&
  a.function === b?.function &&
  (a.line ?? a.offset) === (b?.line ?? b?.offset);

/**
 * The function that held a cell in a variable is the innermost that was running both at the allocation and at the
 * failure. The two stacks agree from the outer end up to that function, where they part at different calls.
 */
function holderDepth(allocation: Frame[], failure: readonly Frame[], sources: SourceFiles): number {
  const site = siteDepth({ stack: allocation });
  let shared = 0;
  while (isSameCall(allocation.at(-shared - 1), failure.at(-shared - 1))) shared++;
  // The same line has failed that made the cell, so the holder is whoever came to it twice: by two calls, or by a loop.
  const cameTwice = (frame: Frame, depth: number): boolean =>
    depth >= site &&
    isOwnCode(frame) &&
    (frame.offset !== failure.at(depth - allocation.length)?.offset || sources.isInLoop(allocation, depth));
  if (shared >= allocation.length - site) return Math.max(allocation.findIndex(cameTwice), site);
  // Two calls on one line look alike, and show only in the functions that they lead to.
  if (allocation.at(-shared - 1)?.function !== failure.at(-shared - 1)?.function) shared--;
  const parting = allocation.length - Math.max(shared, 0) - 1;
  const depth = allocation.findIndex((frame, index) => index >= parting && isOwnCode(frame));
  return Math.max(depth, site);
}

/** An optimiser keeps no pointer that will never be read, as before a call that always leaves. */
function unwoundItsAllocator(route: Route, allocation: Frame[]): boolean {
  const { function: allocator } = siteOf(allocation);
  const unwound = route.stack.slice(0, route.steps.at(-1)?.depth);
  return allocator !== undefined && unwound.some((frame) => frame.function === allocator);
}

export class HeapTracker {
  private readonly stacks = new Map<number, RawStack>();
  private readonly losses = new Map<number, Event & RawLoss>();
  private failure: Event | undefined;
  private heapCheck: Event | undefined;

  private hasChildren = false;

  /** A forked child may lose what its `parent` allocated. */
  constructor(
    private readonly symbols: RunSymbols,
    private readonly parent?: HeapTracker,
  ) {
    if (parent) parent.hasChildren = true;
  }

  allocate(number: number, stack: RawStack): void {
    this.stacks.set(number, stack);
  }

  free(number: number): void {
    if (!this.hasChildren) this.stacks.delete(number);
    this.losses.delete(number);
  }

  stackOf(number: number): Frame[] | undefined {
    const stack = this.stacks.get(number);
    return stack ? this.symbols.framesOf(stack) : this.parent?.stackOf(number);
  }

  noteUnwind(id: number, route: Route, losses: readonly RawLoss[]): void {
    for (const loss of losses) this.losses.set(loss.allocation, { id, route, ...loss });
    if (route.cause === 'failed-allocation') this.failure = { id, route };
    if (route.kind === 'panic' && route.type?.startsWith('ALLOC:')) this.heapCheck = { id, route };
  }

  explain({ allocation, size, ownedSize, reachability }: RawLeak): Leak {
    const stack = this.stackOf(allocation) ?? [];
    const leak = {
      stack,
      bytes: size,
      ownedBytes: ownedSize || undefined,
      handle: allocation >= firstHandle || undefined,
    };
    const site = siteDepth({ stack });
    const { sources } = this.symbols.source;

    const loss = this.losses.get(allocation);
    if (loss && (loss.reachability !== Reachability.unreachable || unwoundItsAllocator(loss.route, stack))) {
      return {
        ...leak,
        unwind: loss.id,
        depth: loss.reachability === Reachability.onStack ? holderDepth(stack, loss.route.stack, sources) : site,
      };
    }
    const { failure, heapCheck } = this;
    const depth =
      failure && reachability === Reachability.onStack ? holderDepth(stack, failure.route.stack, sources) : site;
    return { ...leak, unwind: (failure ?? heapCheck)?.id, depth };
  }
}
