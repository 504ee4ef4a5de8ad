/**
 * Tells from raw logs alone whether a run went wrong in a new way. Naming frames takes longer than most runs do, so
 * only a run with a new symptom gets that far.
 */
import type { Happening, RawRoute } from '../record/happenings';
import { outcomeOf } from '../record/outcome';
import type { RawLog } from '../record/raw-log';
import { firstHandle, type RawStack } from '../record/records';
import { threadsOf } from '../record/thread-story';
import type { Run } from './runner';

export interface Symptom {
  /** Equal for two runs that went wrong alike. */
  key: string;
  /** A probe's log lacks what explains it: the allocations and the cleanup stack. */
  needsDetail: boolean;
}

const mangledBadAlloc = 'St9bad_alloc';

function* happeningsIn(log: RawLog): Generator<Happening> {
  for (const thread of threadsOf(log)) yield* thread;
}

/** Outermost first, and the same wherever the modules were loaded. */
function callPath({ addresses, modules }: RawStack): bigint[] {
  const biasOf = (address: bigint): bigint =>
    modules.find(({ start, end }) => start <= address && address < end)?.bias ?? 0n;
  return addresses.map((address) => address - biasOf(address)).reverse();
}

const pathOf = ({ stack, modules }: RawRoute): bigint[] => callPath({ addresses: stack, modules });

/** The allocations of a run in which none fails. Every other run makes the same ones, up to its failure. */
export class Survey {
  /** In the process that makes the most. */
  readonly allocationCount: number = 0;
  private readonly stacks = new Map<string, Map<number, RawStack>>();

  constructor(logs: readonly RawLog[]) {
    for (const log of logs) {
      const stacks = this.stacks.get(log.executable) ?? new Map<number, RawStack>();
      this.stacks.set(log.executable, stacks);
      for (const happening of happeningsIn(log)) {
        if (happening.what !== 'allocation') continue;
        stacks.set(happening.number, happening.stack);
        if (happening.number < firstHandle) this.allocationCount = Math.max(this.allocationCount, happening.number);
      }
    }
  }

  /** A leak is known by the way to its allocation, and by where the way to the failure parts from that. */
  leakKey(log: RawLog, allocation: number, failing: number): string {
    const stacks = this.stacks.get(log.executable);
    const [leaked, failed = []] = [allocation, failing].map((number) => {
      const stack = stacks?.get(number);
      return stack && callPath(stack);
    });
    const cameLater = allocation > failing && allocation < firstHandle;
    if (!leaked || cameLater) return `leak after ${failed.join()}`;
    return `leak ${leaked.join()} ${leaked.findIndex((address, index) => address !== failed[index])}`;
  }
}

function symptomOf(route: RawRoute, everyUncaught: boolean): Symptom | undefined {
  const { kind, label, mangledType } = route;
  if (kind === 'panic') return { key: `panic ${label?.code} ${pathOf(route).join()}`, needsDetail: true };
  if (kind === 'fault' && route.ending === 'catch') return undefined;
  if (kind === 'fault' || label?.cause === 'hang')
    return { key: `${kind} ${pathOf(route).join()}`, needsDetail: false };
  const outcome = outcomeOf(route, {});
  if (kind === 'leave' || (outcome !== 'uncaught' && outcome !== 'terminated')) return undefined;
  const isOneOfMany = mangledType === mangledBadAlloc && !everyUncaught;
  return { key: `uncaught ${isOneOfMany ? '' : pathOf(route).join()}`, needsDetail: false };
}

export function symptomsOf(
  { allocation, launched, logged, hung }: Run,
  survey: Survey,
  everyUncaught: boolean,
): Symptom[] {
  const symptoms: Symptom[] = [];
  for (const log of logged.logs) {
    for (const happening of happeningsIn(log)) {
      if (happening.what === 'leaks') {
        for (const leak of happening.leaks) {
          symptoms.push({ key: survey.leakKey(log, leak.allocation, allocation), needsDetail: true });
        }
      }
      if (happening.what !== 'unwind') continue;
      const symptom = symptomOf(happening.route, everyUncaught);
      if (symptom) symptoms.push(symptom);
    }
  }
  const { signal } = launched;
  // A signal that the recorder cannot catch leaves no stack.
  if (hung || signal !== undefined) symptoms.push({ key: `ended ${hung} ${signal}`, needsDetail: false });
  return symptoms;
}
