/** Reads from the trace of one run what went wrong in it. */
import { groupBy } from '../../../common/groups';
import { allLeaks, describeLeak, placeOf } from '../replay/wording/leaks';
import { siteOf } from '../trace/own-code';
import { explainPanic } from '../replay/wording/explanations';
import { headline, describeOutcome } from '../replay/wording/unwinds';
import { unwindsOf, type Frame, type Trace, type Unwind } from '../trace/model';
import type { Death, Run } from './run';

export type FailureKind = 'leak' | 'panic' | 'fault' | 'hang' | 'uncaught';

export interface Diagnosis {
  kind: FailureKind;
  place: Frame;
  message: string;
  /** The unwind at which its trace should open. */
  focus: number | undefined;
  /** Equal for two that are the same failure. */
  key: string;
  /** A `std::bad_alloc` had no handler, which is a failure only on request. */
  isExcusable?: boolean;
  /** Of a leak: equal for two that were allocated through the same calls, whichever of those held them. */
  allocationKey?: string;
}

const keyOf = ({ file, line, module, offset }: Frame): string =>
  file === undefined ? `${module} ${offset}` : `${file}:${line}`;

function at(unwind: Unwind | undefined, kind: FailureKind, message: string): Diagnosis {
  const place = siteOf(unwind?.route.stack ?? []);
  // The time runs out on any line of a loop.
  const where = kind === 'hang' ? (place.function ?? keyOf(place)) : keyOf(place);
  return { kind, place, message, focus: unwind?.id, key: `${kind} ${unwind?.route.code} ${where}` };
}

function ofPanic(unwind: Unwind): Diagnosis {
  const { type, code } = unwind.route;
  const [meaning] = explainPanic(unwind);
  const kind = type === 'KERN-EXEC' && code === 3 ? 'fault' : 'panic';
  return at(unwind, kind, [headline(unwind), meaning?.text].filter(Boolean).join(': '));
}

function ofTermination(unwind: Unwind): Diagnosis {
  const { route } = unwind;
  const kind = route.type === 'std::bad_alloc' ? 'uncaught' : 'fault';
  const diagnosis = at(unwind, kind, `${headline({ route })} is ${describeOutcome(route)}`);
  const isExcusable = kind === 'uncaught' && route.outcome === 'uncaught';
  return { ...diagnosis, key: `${diagnosis.key} ${isExcusable}`, isExcusable };
}

/** Takes the unwinds of one process. */
function ofDeath(unwinds: readonly Unwind[]): Diagnosis[] {
  const fatal = unwinds.find(
    ({ route }) => route.outcome === 'terminated' || (route.outcome === 'uncaught' && route.kind !== 'leave'),
  );
  if (fatal) return [ofTermination(fatal)];
  const fault = unwinds.find(({ route }) => route.kind === 'fault');
  return fault ? [at(fault, 'fault', `the program was ended by ${fault.route.type}`)] : [];
}

function ofCrashes({ hung, launched }: Run, unwinds: readonly Unwind[]): Diagnosis[] {
  const lastWith = (cause: string): Unwind | undefined => unwinds.findLast(({ route }) => route.cause === cause);
  const failure = lastWith('failed-allocation');
  if (hung) return [at(lastWith('hang') ?? failure, 'hang', 'the program was still running when its time ran out')];

  const deaths = [...groupBy(unwinds, ({ thread }) => thread.process).values()].flatMap(ofDeath);
  const { signal } = launched;
  const explained = deaths.length > 0 || signal === undefined || unwinds.some(({ route }) => route.kind === 'panic');
  return explained ? deaths : [at(failure, 'fault', `the program was ended by ${signal}, some time after this`)];
}

function ofWorker({ pid, signal }: Death, unwinds: readonly Unwind[]): Diagnosis[] {
  const own = unwinds.filter(({ thread }) => thread.process.pid === pid);
  if (ofDeath(own).length > 0 || own.some(({ route }) => route.kind === 'panic')) return [];
  const isFailure = ({ route }: Unwind): boolean => route.cause === 'failed-allocation';
  const failure = own.findLast(isFailure) ?? unwinds.findLast(isFailure);
  return [at(failure, 'fault', `a child process was ended by ${signal}, some time after this`)];
}

/** `deaths` are those of workers, which no log explains. */
export function diagnose(run: Run, deaths: readonly Death[], trace: Trace): Diagnosis[] {
  const unwinds: Unwind[] = [];
  for (const unwind of unwindsOf(trace)) if (unwind.route.outcome !== 'caught') unwinds.push(unwind);
  const isHeapCheck = ({ route }: Unwind): boolean => route.type?.startsWith('ALLOC:') ?? false;
  const panics = unwinds.filter(({ route }) => route.kind === 'panic');
  // A thread that panics abandons all that it holds, so only what an unwind lost before that is a leak of its own.
  const leaks = allLeaks(trace).filter(({ unwind }) => {
    return panics.every(isHeapCheck) || (unwind !== undefined && trace.unwind(unwind).route.outcome === 'caught');
  });
  return [
    ...leaks.map((leak): Diagnosis => {
      const [place, message] = [placeOf(leak), describeLeak(trace, leak)];
      const allocationKey = leak.stack.map(keyOf).join();
      return { kind: 'leak', place, message, focus: leak.unwind, key: `leak ${keyOf(place)}`, allocationKey };
    }),
    // The leaks say more than the heap check that noticed them.
    ...panics.filter((panic) => leaks.length === 0 || !isHeapCheck(panic)).map(ofPanic),
    ...ofCrashes(run, unwinds),
    ...deaths.flatMap((death) => ofWorker(death, unwinds)),
  ];
}
