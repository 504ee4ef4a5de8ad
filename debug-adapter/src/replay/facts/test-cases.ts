/** Tells which test an unwind happened in, from its stack and from what the framework printed. */
import { baseName } from '../../../../common/paths';
import { remember } from '../../../../common/remember';
import { countWhile } from '../../../../common/search';
import type { Frame, Process, Route, Trace } from '../../trace/model';
import { byRoute } from './by-route';
import { readTestOutput, type TestOutput, type TestRun } from './test-output';
import { catchingRunner, fixtureFunctionOf, gtestClassOf, isUnderRunner, testBodyOf } from './test-runners';

export interface TestCase {
  name: string;
  /** It is unknown if the trace does not hold the framework's report. */
  failed: boolean | undefined;
}

export interface Tests {
  /** Gives the same object for all the unwinds of one test. */
  caseOf(id: number): TestCase | undefined;
  /** The assertion on its stack that is reported to have failed after it and in its test, as in "store.cpp:12". */
  failedAssertionOf(id: number): string | undefined;
}

const placeOf = ({ file = '', line }: Frame): string => `${baseName(file)}:${line ?? '?'}`;

/** The function of a case has a generated name, which is unique only in its file. */
const keyOf = ({ function: name, file }: Frame): string => `${file ?? ''} ${name ?? ''}`;

/** Drops the instantiation and the parameter from a name such as `Small/Suite.Name/0` or `Suite/0.Name`. */
function plainGtestName(name: string): string {
  return name.replace(/\/\d+(?=\.)|(?<=\.[^/]*)\/.*/g, '').replace(/^.*\//, '');
}

/** This needs no report. Only gtest has tests that pass by dying. */
function failsItsTest(route: Route, body: Frame): boolean {
  const isDeadly = route.outcome !== 'caught' && route.kind !== 'thread-exit' && route.kind !== 'snapshot';
  return catchingRunner(route) !== undefined || (isDeadly && gtestClassOf(body) === undefined);
}

/** Finds the names of Catch2's and doctest's failed cases, by the keys of their functions. */
function nameFailedBodies(routes: readonly Route[], { failedCases }: TestOutput): Map<string, string> {
  const names = new Map<string, string>();
  const byLine = failedCases.toSorted((a, b) => a.line - b.line);
  for (const route of byLine.length > 0 ? routes : []) {
    const body = testBodyOf(route);
    if (body?.file === undefined) continue;
    const [fileName, line] = [baseName(body.file), body.line ?? 0];
    const above = byLine.findLast((failed) => failed.fileName === fileName && failed.line <= line);
    // Past its last failure, the line may be that of a later case, unless the unwind itself failed its case.
    if (above && (line <= above.lastLine || failsItsTest(route, body))) names.set(keyOf(body), above.name);
  }
  return names;
}

function casesByStack(trace: Trace, output: TestOutput): (id: number) => TestCase | undefined {
  const failedBodies = nameFailedBodies(trace.routes(), output);
  const failedClasses = new Map(
    [...output.failedTests].map(plainGtestName).map((name) => [name.replace('.', '_'), name]),
  );
  const unlisted = failedClasses.size + output.failedCases.length > 0 ? false : undefined;
  const cases = new Map<string, TestCase>();
  return byRoute(trace, (route) => {
    const body = testBodyOf(route);
    if (!body) return undefined;
    const gtestClass = gtestClassOf(body);
    const failed = gtestClass === undefined ? failedBodies.get(keyOf(body)) : failedClasses.get(gtestClass);
    if (failed !== undefined) return remember(cases, keyOf(body), () => ({ name: failed, failed: true }));
    // An underscore parts the suite from the name, but either may hold more of them.
    const name =
      gtestClass?.replace(/^([^_]+)_([^_]+)$/, '$1.$2') ??
      fixtureFunctionOf(body) ??
      (body.file && `at ${placeOf(body)}`);
    if (name === undefined) return undefined;
    const hasFailed = failsItsTest(route, body) || unlisted;
    return remember(cases, `${name} ${hasFailed}`, () => ({ name, failed: hasFailed }));
  });
}

/** A death test runs in a child of the suite, which prints nothing itself. */
function runsOf(process: Process, { runs }: TestOutput): TestRun[] {
  const isParent = ({ pid, command }: Process): boolean =>
    pid === process.parentPid && command[0] === process.command[0];
  return runs.get(process) ?? [...runs].find(([other]) => isParent(other))?.[1] ?? [];
}

function findTests(trace: Trace): Tests {
  if (!trace.routes().some(isUnderRunner)) return { caseOf: () => undefined, failedAssertionOf: () => undefined };
  const output = readTestOutput(trace);
  const byStack = casesByStack(trace, output);
  const runsOfThreads = trace.threads().map(({ process }) => runsOf(process, output));
  const { threads } = trace.index();
  const runOf = (id: number): TestRun | undefined => {
    const runs = runsOfThreads[threads[id - 1] ?? 0] ?? [];
    const latest = runs[countWhile(runs.length, (index) => (runs[index]?.from ?? 0) < id) - 1];
    return latest && id <= latest.to ? latest : undefined;
  };
  const assertionsOf = byRoute(trace, ({ stack }) =>
    stack.map(placeOf).filter((place) => output.failedAssertions.has(place)),
  );
  return {
    caseOf: (id) => runOf(id) ?? byStack(id),
    failedAssertionOf: (id) =>
      assertionsOf(id).find((place) => {
        const failures = output.failedAssertions.get(place) ?? [];
        const next = failures[countWhile(failures.length, (index) => (failures[index] ?? 0) < id)];
        return next !== undefined && next <= (runOf(id)?.to ?? Infinity);
      }),
  };
}

const known = new WeakMap<Trace, Tests>();

export function testsOf(trace: Trace): Tests {
  return remember(known, trace, findTests);
}
