/** Works out what became of one thread's faults, which the program's own handler may survive, or pass on. */
import { isSignal } from './fault-cause';
import type { PendingUnwind } from './pending-unwind';
import { decodeStack } from './records';

/** In place of a handler: Windows is about to look for one, and the log has the fault again if it finds none. */
const firstChance = 1n;

/** A handler passes a fault on by raising a signal or aborting, or by returning so that the instruction faults again. */
function passesOn(earlier: PendingUnwind, fatal: PendingUnwind): boolean {
  const [before, after] = [decodeStack(earlier.stack), decodeStack(fatal.stack)];
  const isRaised = !fatal.fault || (isSignal(fatal.fault) && fatal.fault.code <= 0);
  if (!isRaised && before.length !== after.length) return false;
  return before.every((address, index) => address === after.at(index - before.length));
}

export class FaultTracker {
  /** A fault that has been logged, and whose stack is still to come. */
  private arriving: PendingUnwind | undefined;
  /** A fault for which a handler was called or sought, if the thread has done nothing else since. */
  private handled: PendingUnwind | undefined;

  get isOpen(): boolean {
    return this.arriving !== undefined || this.handled !== undefined;
  }

  begin(fault: PendingUnwind): void {
    this.arriving = fault;
  }

  /** `handler` is 0 if the fault ends the process. */
  arrive(place: Pick<PendingUnwind, 'stack' | 'extent' | 'thread' | 'modules'>, handler: bigint): void {
    const { arriving: fault, handled: earlier } = this;
    this.arriving = undefined;
    if (!fault) return;
    Object.assign(fault, place);
    // A fault that the program survived may happen again, with the same stack.
    const mayBeEarlier = handler === 0n || (handler !== firstChance && earlier?.faultHandler === undefined);
    const told = earlier && mayBeEarlier && passesOn(earlier, fault) ? earlier : fault;
    if (told === fault) this.goOn();
    else fault.hidden = true;
    if (handler === 0n) told.ending = 'fatal';
    else if (handler !== firstChance) told.faultHandler = handler;
    this.handled = handler === 0n ? undefined : told;
  }

  resume(time: number): void {
    if (this.handled) Object.assign(this.handled, { ending: 'catch', endTime: time });
  }

  /** The e32 runtime's handler turns a fault into a panic, which is reported in the fault's place. */
  panic(): void {
    if (this.handled?.ending === 'end-of-log') this.handled.hidden = true;
    this.goOn();
  }

  goOn(): void {
    if (this.handled) this.handled.ending = 'catch';
    this.handled = undefined;
  }
}
