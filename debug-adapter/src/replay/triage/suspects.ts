/** Ranks the unwinds that may explain a failure, though something caught them. */
import { remember } from '../../../../common/remember';
import type { Process, Route, Trace } from '../../trace/model';
import { byRoute } from '../facts/by-route';
import { testsOf, type TestCase } from '../facts/test-cases';
import { isBookkeeping } from '../facts/test-runners';
import { hasFailed } from '../wording/processes';
import { evidenceAgainst, landsInMain, type Candidate } from './evidence';
import { isFatal } from './fatal';
import { groupKey } from './group-key';

export interface Suspect {
  id: number;
  reasons: string[];
}

/** A failure that wants an explanation: that of a test, or else that of a process. */
interface Inquiry {
  process: Process;
  /** By the key of their group. */
  candidates: Map<string, Candidate>;
  hasLandedInMain: boolean;
  /** A fatal unwind explains it, so nothing before that is suspected. */
  isClosed: boolean;
}

interface Weighed extends Suspect {
  weight: number;
  inFailedTest: boolean;
}

const suspectsOfAFailure = 3;
/** Evidence that weighs less than this share of the best would only distract. */
const leastShare = 1 / 3;

/** A last `catch (...)` often aborts or panics, so those two leave the question open. */
function explainsItself(route: Route): boolean {
  return route.kind !== 'panic' && route.cause !== 'abort';
}

/** Goes through the index once, from the end, and unpacks no unwind. */
function openInquiries(trace: Trace): Inquiry[] {
  const failedProcesses = trace.threads().map(({ process }) => (hasFailed(process) ? process : undefined));
  if (!failedProcesses.some(Boolean)) return [];
  const [tests, { threads }] = [testsOf(trace), trace.index()];
  const factsOf = byRoute(trace, (route) => ({
    route,
    key: groupKey(route),
    fatal: isFatal({ route }),
    inMain: landsInMain(route),
    innocent: route.kind === 'snapshot' || route.kind === 'thread-exit' || isBookkeeping(route),
  }));
  const inquiries = new Map<TestCase | Process, Inquiry>();
  const laterCounts = new Map<Process, number>();
  for (let id = trace.unwindCount; id >= 1; id--) {
    const [process, test] = [failedProcesses[threads[id - 1] ?? 0], tests.caseOf(id)];
    const { route, key, fatal, inMain, innocent } = factsOf(id);
    if (!process || innocent) continue;
    const later = laterCounts.get(process) ?? 0;
    if (!fatal) laterCounts.set(process, later + 1);
    if (test?.failed === false) continue;
    const subject = test?.failed ? test : process;
    const inquiry = remember(inquiries, subject, (): Inquiry => {
      return { process, candidates: new Map(), hasLandedInMain: false, isClosed: false };
    });
    inquiry.isClosed ||= fatal && explainsItself(route);
    if (fatal || inquiry.isClosed) continue;
    const isLastInMain = inMain && !inquiry.hasLandedInMain;
    inquiry.hasLandedInMain ||= inMain;
    const known = inquiry.candidates.get(key);
    if (known) known.count++;
    // An assertion in a loop may pass again after it has failed.
    if (!known || (tests.failedAssertionOf(id) !== undefined && tests.failedAssertionOf(known.id) === undefined)) {
      const count = known?.count ?? 1;
      inquiry.candidates.set(key, { id, route, count, inFailedTest: subject === test, later, isLastInMain });
    }
  }
  return [...inquiries.values()];
}

/** The first test to fail may have broken the later ones. Elsewhere, what is nearer to the failure is likelier. */
function byLikelihood(a: Weighed, b: Weighed): number {
  return (
    b.weight - a.weight ||
    Number(b.inFailedTest) - Number(a.inFailedTest) ||
    (a.inFailedTest ? a.id - b.id : b.id - a.id)
  );
}

function weigh(trace: Trace, inquiry: Inquiry): Weighed[] {
  const candidates = [...inquiry.candidates.values()];
  const commonest = candidates.reduce((most, { count }) => Math.max(most, count), 0);
  const weighed = candidates.map((candidate): Weighed => {
    const evidence = evidenceAgainst(trace, candidate, commonest);
    const weight = evidence.reduce((sum, piece) => sum + piece.weight, 0);
    return {
      id: candidate.id,
      inFailedTest: candidate.inFailedTest,
      weight,
      reasons: evidence.map(({ reason }) => reason),
    };
  });
  return weighed
    .filter(({ weight }) => weight > 0)
    .sort(byLikelihood)
    .slice(0, suspectsOfAFailure);
}

/** The likeliest comes first. */
export function suspectsOf(trace: Trace): Suspect[] {
  const results = openInquiries(trace).map((inquiry) => ({ process: inquiry.process, weighed: weigh(trace, inquiry) }));
  const bestOf = (weighed: readonly Weighed[]): number => weighed[0]?.weight ?? 0;
  const bestInProcess = new Map<Process, number>();
  for (const { process, weighed } of results)
    bestInProcess.set(process, Math.max(bestInProcess.get(process) ?? 0, bestOf(weighed)));
  // Each failed test is a failure of its own, and any of them explains why the process failed.
  const kept = results.flatMap(({ process, weighed }) =>
    weighed.filter(
      ({ weight, inFailedTest }) =>
        weight >= leastShare * (inFailedTest ? bestOf(weighed) : (bestInProcess.get(process) ?? 0)),
    ),
  );
  return kept.sort(byLikelihood);
}
