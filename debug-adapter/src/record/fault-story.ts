/** Works out what became of one thread's faults, which the program's own handler may survive, or pass on. */
import type { Flight } from './flight';
import { decodeStack } from './records';

/** A handler passes a fault on by raising a signal, or by returning so that the instruction faults again. */
function passesOn(earlier: Flight, fatal: Flight): boolean {
  const [before, after] = [decodeStack(earlier.stack), decodeStack(fatal.stack)];
  const isRaised = (fatal.fault?.code ?? 0) <= 0;
  if (!isRaised && before.length !== after.length) return false;
  return before.every((address, index) => address === after.at(index - before.length));
}

export class FaultStory {
  /** Its stack is still to come. */
  private arriving: Flight | undefined;
  /** The program's handler was called for it, and the thread has done nothing else since. */
  private handled: Flight | undefined;

  get isOpen(): boolean {
    return this.arriving !== undefined || this.handled !== undefined;
  }

  begin(fault: Flight): void {
    this.arriving = fault;
  }

  /** `handler` is 0 if the fault ends the process. */
  arrive(place: Pick<Flight, 'stack' | 'room' | 'thread' | 'modules'>, handler: bigint): void {
    const { arriving: fault, handled: earlier } = this;
    this.arriving = undefined;
    if (!fault) return;
    Object.assign(fault, place, handler === 0n ? { ending: 'fatal' } : { faultHandler: handler });
    this.goOn();
    if (handler !== 0n) {
      this.handled = fault;
    } else if (earlier && passesOn(earlier, fault)) {
      earlier.ending = 'fatal';
      fault.hidden = true;
    }
  }

  resume(time: number): void {
    if (this.handled) Object.assign(this.handled, { ending: 'catch', endTime: time });
  }

  /** The e32 runtime's handler turns a fault into a panic, which says it all. */
  panic(): void {
    if (this.handled?.ending === 'end-of-log') this.handled.hidden = true;
    this.goOn();
  }

  goOn(): void {
    if (this.handled) this.handled.ending = 'catch';
    this.handled = undefined;
  }
}
