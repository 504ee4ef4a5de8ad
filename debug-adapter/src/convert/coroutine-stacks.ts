/** Follows where one process's coroutines have their stacks, to say on which stack each unwind happened. */
import { countWhile } from '../../../common/search';
import type { Coroutine, Unwind } from '../trace/model';
import { causeOf, faultAddress, isSignal } from '../raw-log/fault-cause';
import type { RawUnwind } from '../raw-log/events';
import type { Bounds, StackExtent } from '../raw-log/records';

interface Stack extends Bounds {
  coroutine: Coroutine;
}

const holds = ({ low, high }: Bounds, address: number): boolean => low <= address && address <= high;

export class CoroutineStacks {
  /** In order of address, and none overlaps another. */
  private readonly stacks: Stack[] = [];

  /** Memory that is used again no longer belongs to the coroutines that had it. */
  add(coroutine: Coroutine, { low, high }: Bounds): void {
    const first = this.firstEndingAbove(low);
    let end = first;
    while ((this.stacks[end]?.low ?? Infinity) < high) end++;
    this.stacks.splice(first, end - first, { coroutine, low, high });
  }

  /** Empty bounds mean that the stack is gone. */
  move(from: number, bounds: Bounds): void {
    const index = this.firstEndingAbove(from);
    const moved = this.stacks[index];
    if (moved?.low !== from) return;
    this.stacks.splice(index, 1);
    if (bounds.high > bounds.low) this.add(moved.coroutine, bounds);
  }

  /** `threadStart` is the time at which the unwinding thread was created. */
  place(
    { extent, fault }: RawUnwind,
    threadStart = 0,
  ): Pick<Unwind, 'coroutine' | 'stackUse' | 'address'> & { cause?: string } {
    const stack = extent && this.stackOf(extent, fault !== undefined, threadStart);
    const bounds = stack ?? (fault && extent && holds(extent.thread, extent.outermost) ? extent.thread : undefined);
    // A guard may lie inside the memory that a coroutine was given.
    const guardEnd =
      fault && isSignal(fault) && extent && fault.nextReadable <= extent.outermost ? fault.nextReadable : 0;
    const low = bounds && Math.max(bounds.low, stack ? guardEnd : 0);
    const cause = fault && causeOf(fault, extent, low);
    const address = fault && faultAddress(fault);
    const facts = {
      coroutine: stack?.coroutine,
      cause,
      address: address === undefined ? undefined : `0x${address.toString(16)}`,
    };
    if (!extent || !bounds || low === undefined || extent.innermost > bounds.high) return facts;
    // Windows reports an overflow while the stack still has room, and gives no address.
    const overrun =
      cause === 'stack-overflow' && address !== undefined
        ? low - Math.min(Number(address), extent.innermost)
        : undefined;
    return { ...facts, stackUse: { low, high: bounds.high, used: bounds.high - extent.innermost, overrun } };
  }

  /** After an overflow the stack pointer lies outside the stack, or in a neighbour's. The outermost frame does not. */
  private stackOf(
    { thread, innermost, outermost, switchedTo }: StackExtent,
    isFault: boolean,
    threadStart: number,
  ): Stack | undefined {
    const walked = this.at(outermost);
    // The thread's own stack may lie where a coroutine's once did.
    if (holds(thread, outermost)) return (walked?.coroutine.creation.time ?? 0) >= threadStart ? walked : undefined;
    const walkFailed = isFault && (!walked || innermost === outermost);
    return (walkFailed ? this.at(switchedTo) : undefined) ?? walked;
  }

  private at(address: number): Stack | undefined {
    const candidates = [address, address - 1].map((below) => this.stacks[this.firstEndingAbove(below)]);
    return candidates.find((stack) => stack && holds(stack, address));
  }

  private firstEndingAbove(address: number): number {
    return countWhile(this.stacks.length, (index) => (this.stacks[index]?.high ?? Infinity) <= address);
  }
}
