/** Reads what gtest, Catch2 and doctest print on the console about their tests. */
import { baseName } from '../../../../common/paths';
import { remember } from '../../../../common/remember';
import { outputOf, type Process, type Trace } from '../../trace/model';

/** gtest flushes its output around each test, so the unwinds of a test are those between two of its lines. */
export interface TestRun {
  name: string;
  /** A test that crashed has no verdict, and counts as failed. */
  failed: boolean;
  /** How many unwinds had begun at its start, and at its end. */
  from: number;
  to: number;
}

/** Catch2 and doctest name a case only if it fails, and may do so much later. So it is known by its place. */
export interface FailedCase {
  name: string;
  fileName: string;
  line: number;
  /** The last line of that file at which it reported a failure. */
  lastLine: number;
}

export interface TestOutput {
  /** In order of time. */
  runs: Map<Process, TestRun[]>;
  /** The names of gtest's failed tests. */
  failedTests: Set<string>;
  failedCases: FailedCase[];
  /** By a place such as "store.cpp:12": how many unwinds had begun at each failure that a throw may have caused. */
  failedAssertions: Map<string, number[]>;
}

const longestLine = 1000;
/** A header of Catch2 has a line for each section. */
const longestHeader = 40;

// eslint-disable-next-line no-control-regex -- A colour begins with the escape character.
const colour = /\x1b\[[\d;]*m/g;
const gtestLine = /\[ +(RUN|OK|FAILED|SKIPPED) +\] ([^\s,]+\.[^\s,]+)/;
const failureLine = /^(.+?)[:(](\d+)\)?: (Failure$|FAILED:|(FATAL )?ERROR: (?!test case))/;
/** Catch2 reports a stray exception at the last assertion that it saw, which may have passed. */
const strayException = '{Unknown expression after the reported line}';
const nothingThrown =
  /^ *Actual: it (throws nothing|doesn't)\.$|^because no exception was thrown|did NOT throw at all!/;
const placeLine = /^(.+?)[:(](\d+)\)?:?$/;

type Header = Pick<FailedCase, 'name'> & { place: string | undefined };

/** The name and any sections stand between two lines of dashes. The place and a line of dots follow. */
function catch2Header(lines: readonly string[]): Header | undefined {
  if (!/^\.{40,}$/.test(lines.at(-1) ?? '')) return undefined;
  const above = lines.slice(0, -3);
  const titles = above.slice(above.findLastIndex((line) => /^-{40,}$/.test(line)) + 1);
  return { name: titles.filter((line) => !line.startsWith(' ')).join(' '), place: lines.at(-2) };
}

/** The place follows a line of equals signs. The name comes last. */
function doctestHeader(lines: readonly string[]): Header | undefined {
  const name = /^(?:TEST CASE: {2}| {2}(?=Scenario: ))(.+)/.exec(lines.at(-1) ?? '')?.[1];
  if (name === undefined) return undefined;
  return { name, place: lines[lines.findLastIndex((line) => /^={40,}$/.test(line)) + 1] };
}

/** Reads the lines of one process. */
class ConsoleReader {
  readonly runs: TestRun[] = [];
  private readonly recent: string[] = [];
  private unfinished = '';
  private failedCase: FailedCase | undefined;
  /** The failures of the assertion whose report is being read. */
  private reported: number[] | undefined;

  constructor(private readonly found: TestOutput) {}

  write(text: string, unwindsBefore: number): void {
    const lines = (this.unfinished + text).split('\n');
    this.unfinished = lines.pop()?.slice(-longestLine) ?? '';
    for (const whole of lines) {
      const line = whole.slice(-longestLine).replace(colour, '').trimEnd();
      if (this.recent.push(line) > longestHeader) this.recent.shift();
      this.readVerdict(line, unwindsBefore);
      this.readHeader();
      this.readFailure(line, unwindsBefore);
      this.readAcquittal(line);
    }
  }

  private readVerdict(line: string, unwindsBefore: number): void {
    const [, word, name] = gtestLine.exec(line) ?? [];
    if (name === undefined) return;
    const latest = this.runs.at(-1);
    if (word === 'FAILED') this.found.failedTests.add(name);
    if (word === 'RUN') this.runs.push({ name, failed: true, from: unwindsBefore, to: Infinity });
    else if (latest?.name === name && latest.to === Infinity)
      Object.assign(latest, { failed: word === 'FAILED', to: unwindsBefore });
  }

  private readHeader(): void {
    const header = catch2Header(this.recent) ?? doctestHeader(this.recent);
    const [, file, line] = placeLine.exec(header?.place ?? '') ?? [];
    if (!header || file === undefined) return;
    this.failedCase = { name: header.name, fileName: baseName(file), line: Number(line), lastLine: 0 };
    this.found.failedCases.push(this.failedCase);
  }

  private readAcquittal(text: string): void {
    if (!text.includes(strayException) && !nothingThrown.test(text)) return;
    this.reported?.pop();
    this.reported = undefined;
  }

  private readFailure(text: string, unwindsBefore: number): void {
    const [, file, line] = failureLine.exec(text) ?? [];
    if (file === undefined) return;
    this.reported = remember(this.found.failedAssertions, `${baseName(file)}:${line}`, () => []);
    this.reported.push(unwindsBefore);
    if (this.failedCase?.fileName === baseName(file))
      this.failedCase.lastLine = Math.max(this.failedCase.lastLine, Number(line));
  }
}

export function readTestOutput(trace: Trace): TestOutput {
  const found: TestOutput = { runs: new Map(), failedTests: new Set(), failedCases: [], failedAssertions: new Map() };
  const readers = new Map<Process, ConsoleReader>();
  for (const { process, stream, text, unwindsBefore } of outputOf(trace))
    if (stream === 'stdout') remember(readers, process, () => new ConsoleReader(found)).write(text, unwindsBefore);
  for (const [process, { runs }] of readers) if (runs.length > 0) found.runs.set(process, runs);
  return found;
}
