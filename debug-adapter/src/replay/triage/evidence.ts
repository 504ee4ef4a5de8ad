/** The reasons to suspect an unwind that was not fatal, and how much each weighs. */
import { counted } from '../../../../common/counted';
import { bareName } from '../../../../common/demangled-names';
import type { Route, Trace } from '../../trace/model';
import { isSwallowed } from '../facts/chains';
import { testsOf } from '../facts/test-cases';
import { catchingRunner, fixtureFunctionOf, testBodyOf } from '../facts/test-runners';

/** The last unwind of one group, or the last that an assertion failed after, in a failed test or else in a failed process. */
export interface Candidate {
  id: number;
  route: Route;
  /** How many unwinds its group has there. */
  count: number;
  inFailedTest: boolean;
  /** How many unwinds came after it in its process. */
  later: number;
  isLastInMain: boolean;
}

export interface Evidence {
  weight: number;
  reason: string;
}

/** What a test framework saw outweighs all the rest together. */
const weights = { reported: 20, main: 6, failedTest: 3, rare: 3, swallowed: 2, last: 2, nearlyLast: 1 };
/** A group is routine if it has so many unwinds, and rare if another has so many times more. */
const routine = 10;
const mostRare = 5;
const lastFew = 3;

export function landsInMain({ stack, steps }: Route): boolean {
  const last = steps.at(-1);
  return last?.action === 'catch' && /^(w?main|E32Main|w?WinMain)$/.test(bareName(stack[last.depth]?.function ?? ''));
}

/** `commonest` is the size of the largest group around it. The weightiest evidence comes first. */
export function evidenceAgainst(trace: Trace, candidate: Candidate, commonest: number): Evidence[] {
  const { id, route, count, inFailedTest, later, isLastInMain } = candidate;
  const runner = catchingRunner(route);
  const assertion = runner === undefined ? testsOf(trace).failedAssertionOf(id) : undefined;
  const endsMain = isLastInMain && count < routine;
  const isRare = count <= mostRare && count * routine <= commonest;
  // The handlers in a test's body are those of its assertions.
  const body = testBodyOf(route);
  const isAsserted = route.stack[route.steps.at(-1)?.depth ?? 0] === body;
  const escaped = fixtureFunctionOf(body ?? {}) ?? 'the test';
  const isHidden =
    route.steps.at(-1)?.clauseType === '...' && !endsMain && !isAsserted && isSwallowed(trace, trace.unwind(id));
  const times = count === 1 ? 'once' : counted(count, 'time');
  const findings: [boolean, number, string][] = [
    [runner !== undefined, weights.reported, `it escaped from ${escaped}, and landed in ${runner}'s last handler`],
    [assertion !== undefined, weights.reported, `it was thrown inside the assertion that failed at ${assertion}`],
    [endsMain, weights.main, "it landed in main's last handler"],
    [inFailedTest && (runner ?? assertion) === undefined, weights.failedTest, 'its test failed'],
    [isRare, weights.rare, `it is rare: it happened ${times}, and a routine one ${counted(commonest, 'time')}`],
    [isHidden, weights.swallowed, 'it was swallowed by catch (...)'],
    [!inFailedTest && later === 0, weights.last, 'it was the last before its process failed'],
    [
      !inFailedTest && later > 0 && later < lastFew,
      weights.nearlyLast,
      'it was among the last before its process failed',
    ],
  ];
  return findings.filter(([holds]) => holds).map(([, weight, reason]) => ({ weight, reason }));
}
