/** The allocations of a run in which none fails. Every other run should make the same ones, up to its failure. */
import { isSystemModule } from '../../../common/system-code';
import type { RawEvent } from '../raw-log/events';
import type { RawLog } from '../raw-log/file';
import { firstHandle, type RawStack } from '../raw-log/records';
import type { RunSymbols } from '../convert/run-symbols';
import { threadsOf } from '../raw-log/thread-reader';

export function* eventsIn(log: RawLog): Generator<RawEvent> {
  for (const thread of threadsOf(log)) yield* thread;
}

/** Outermost first, and the same wherever the modules were loaded. */
export function callPath({ addresses, modules }: RawStack): bigint[] {
  const biasOf = (address: bigint): bigint =>
    modules.find(({ start, end }) => start <= address && address < end)?.bias ?? 0n;
  return addresses.map((address) => address - biasOf(address)).reverse();
}

/** One process's allocations, by their numbers. */
type Stacks = Map<number, RawStack>;

export class ReferenceRun {
  /** How many allocations the busiest process makes. */
  readonly allocationCount: number = 0;
  /** The processes of each executable. Forked workers give the same numbers to different allocations. */
  private readonly processes = new Map<string, Stacks[]>();
  private readonly paths = new WeakMap<RawStack, { path: bigint[]; text: string }>();

  /** The logs of a probe add only their counts, which are higher if the program does less once it has been run. */
  constructor(logs: readonly RawLog[]) {
    for (const log of logs) {
      const stacks: Stacks = new Map();
      for (const event of eventsIn(log)) {
        if (event.what === 'allocation-count') this.allocationCount = Math.max(this.allocationCount, event.count);
        if (event.what !== 'allocation') continue;
        stacks.set(event.number, event.stack);
        if (event.number < firstHandle) this.allocationCount = Math.max(this.allocationCount, event.number);
      }
      if (stacks.size > 0) this.processes.set(log.executable, [...(this.processes.get(log.executable) ?? []), stacks]);
    }
  }

  /** How many processes make an allocation of this number. */
  processCount(allocation: number): number {
    return [...this.processes.values()].flat().filter((stacks) => stacks.has(allocation)).length;
  }

  /** Whether some process came to its allocation of this number by the same calls. */
  knows(log: RawLog, allocation: number, path: readonly bigint[]): boolean {
    return this.alike(log, allocation, path).length > 0;
  }

  /**
   * A leak is identified by the calls that led to its allocation, and by where the calls that led to the failure
   * branch off from those. `failure` is that second call path, if the process has logged it.
   */
  leakKey(log: RawLog, allocation: number, failing: number, failure: readonly bigint[] = []): string {
    const failureText = failure.join();
    const cameLater = allocation > failing && allocation < firstHandle;
    const keys = (cameLater ? [] : this.alike(log, failing, failure)).flatMap((stacks) => {
      const leaked = this.pathOf(stacks.get(allocation));
      return leaked ? `${leaked.text} ${leaked.path.findIndex((address, index) => address !== failure[index])}` : [];
    });
    if (keys.length > 0) return `leak ${[...new Set(keys)].join(' or ')}`;
    if (failure.length > 0) return `leak after ${failureText}`;
    // This process had no failure of its own, so its leak is known by its number alone.
    return `leak of ${log.executable} ${allocation}`;
  }

  /** Has the program's own frames named, which shows its sources even if nothing has gone wrong. */
  requestOwnFrames(symbols: RunSymbols): void {
    const stacks = new Set([...this.processes.values()].flat().flatMap((byNumber) => [...byNumber.values()]));
    for (const { addresses, modules } of stacks) {
      const own = modules.filter(({ path }) => !isSystemModule(path));
      for (const address of addresses) symbols.framesAt(address, own);
    }
  }

  private alike({ executable }: RawLog, allocation: number, path: readonly bigint[]): Stacks[] {
    const text = path.join();
    return (this.processes.get(executable) ?? []).filter(
      (stacks) => this.pathOf(stacks.get(allocation))?.text === text,
    );
  }

  private pathOf(stack: RawStack | undefined): { path: bigint[]; text: string } | undefined {
    if (!stack) return undefined;
    let known = this.paths.get(stack);
    if (!known) {
      const path = callPath(stack);
      this.paths.set(stack, (known = { path, text: path.join() }));
    }
    return known;
  }
}
