/** Fails each allocation of a program in turn, and reports each distinct thing that then goes wrong. */
import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { describeError, UserError } from '../../../common/errors';
import { FileSymbols } from '../record/file-symbols';
import { buildProgram } from '../record/native-cache';
import { checkRecordable } from '../record/preload';
import { makeLogFolder } from '../record/raw-import';
import { buildRecorder } from '../record/recorder-library';
import { Symbols } from '../record/symbols';
import type { Command } from '../record/tools';
import { openTrace } from '../trace/file';
import type { Frame } from '../trace/model';
import { diagnose, type Diagnosis, type FailureKind } from './diagnosis';
import { Runner, type Run } from './runner';
import { Survey, symptomsOf, type Symptom } from './symptoms';

export interface SweepRequest extends Command {
  /** How many runs at once. By default, one for each core. */
  jobs?: number;
  /** For each run, in seconds. By default it follows from the time that the program takes. */
  timeout?: number;
  /** Counts an uncaught `std::bad_alloc` as a failure. */
  failOnUncaught?: boolean;
  /** Where the traces go. By default, a new temporary folder. */
  output?: string;
  /** Ends the runs that are under way, and rejects. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface Failure {
  /** The first that shows it. 0 means that the program goes wrong with no allocation failed. */
  allocation: number;
  kind: FailureKind;
  place: Frame;
  message: string;
  trace: string;
}

export interface SweepResult {
  /** One for each allocation, and one with none failed. */
  runs: number;
  failures: Failure[];
  /** The first uncaught `std::bad_alloc`, when those are not failures. */
  uncaught?: Failure;
  warnings: string[];
}

/** In milliseconds. A run that logs every allocation is slower than a probe, and a busy machine slows both. */
const timeLimits = { first: 60_000, least: 5000, perPlainRun: 20, detailFactor: 50 };

class Sweep {
  private timeLimit: number;
  private outputFolder: string | undefined;
  private readonly jobs: number;

  constructor(
    private readonly request: SweepRequest,
    private readonly runner: Runner,
    private readonly scratch: string,
  ) {
    this.timeLimit = request.timeout === undefined ? timeLimits.first : request.timeout * 1000;
    this.jobs = request.jobs ?? availableParallelism();
  }

  async carryOut(): Promise<SweepResult> {
    const start = performance.now();
    const plain = await this.probe(0);
    if (this.request.timeout === undefined) {
      this.timeLimit = Math.max(timeLimits.least, (performance.now() - start) * timeLimits.perPlainRun);
    }
    const { exitCode, signal } = plain.launched;
    if (plain.hung || signal !== undefined) return this.report(1, [plain.hung ? plain : await this.runInDetail(0)]);
    const { program } = this.request;
    if (exitCode !== 0) throw new UserError(`${program} fails with no injected failure: it exits with ${exitCode}`);

    const detailed = await this.runInDetail(0);
    const survey = new Survey(detailed.logged.logs);
    if (survey.allocationCount === 0) {
      throw new UserError(`${program} allocates nothing through the e32 heap or the C++ runtime's operator new`);
    }
    const ownSymptoms = this.symptomsOf(detailed, survey);
    const witnesses = await this.findWitnesses(survey);
    return this.report(survey.allocationCount + 1, ownSymptoms.length > 0 ? [detailed, ...witnesses] : witnesses);
  }

  private probe(allocation: number): Promise<Run> {
    return this.runner.run({ allocation, probe: true, timeLimit: this.timeLimit });
  }

  private runInDetail(allocation: number): Promise<Run> {
    const timeLimit = Math.min(this.timeLimit * timeLimits.detailFactor, 2 ** 31 - 1);
    return this.runner.run({ allocation, probe: false, timeLimit });
  }

  private symptomsOf(run: Run, survey: Survey): Symptom[] {
    return symptomsOf(run, survey, this.request.failOnUncaught ?? false);
  }

  /** For each distinct symptom, the first run that has it, in order. */
  private async findWitnesses(survey: Survey): Promise<Run[]> {
    const firsts = new Map<string, Run>();
    let [started, done] = [0, 0];
    const work = async (): Promise<void> => {
      while (started < survey.allocationCount) {
        const run = await this.probe(++started);
        const isEarliest = ({ key }: Symptom): boolean => run.allocation < (firsts.get(key)?.allocation ?? Infinity);
        const news = this.symptomsOf(run, survey).filter(isEarliest);
        for (const { key } of news) firsts.set(key, run);
        if (news.length === 0) run.discard();
        this.request.onProgress?.(++done, survey.allocationCount);
      }
    };
    await Promise.all(Array.from({ length: Math.min(this.jobs, survey.allocationCount) }, work));
    const probes = [...new Set(firsts.values())].sort((a, b) => a.allocation - b.allocation);
    return pLimit(this.jobs).map(probes, (probe) => this.addDetail(probe, survey));
  }

  private async addDetail(probe: Run, survey: Survey): Promise<Run> {
    if (probe.hung || !this.symptomsOf(probe, survey).some(({ needsDetail }) => needsDetail)) return probe;
    const detailed = await this.runInDetail(probe.allocation);
    // A failure that does not repeat is still a failure.
    return this.symptomsOf(detailed, survey).length > 0 ? detailed : probe;
  }

  private async report(runs: number, witnesses: readonly Run[]): Promise<SweepResult> {
    const symbols = new Symbols(new FileSymbols());
    for (const { logged } of witnesses) logged.requestSymbols(symbols);
    const result: SweepResult = { runs, failures: [], warnings: await symbols.resolve() };
    const seen = new Set<string | undefined>();
    const leakAnyway = new Set<string | undefined>();
    for (const run of witnesses) {
      for (const diagnosis of this.diagnose(run, symbols)) {
        const { kind, key, allocationKey } = diagnosis;
        if (run.allocation === 0 && kind === 'leak') leakAnyway.add(allocationKey);
        if (seen.has(key) || (run.allocation > 0 && leakAnyway.has(allocationKey))) continue;
        seen.add(key);
        const isFailure = kind !== 'uncaught' || run.allocation === 0 || this.request.failOnUncaught;
        if (isFailure) result.failures.push(this.keep(run, diagnosis, symbols, seen.size));
        else result.uncaught ??= this.keep(run, diagnosis, symbols, seen.size);
      }
    }
    return result;
  }

  private diagnose(run: Run, symbols: Symbols): Diagnosis[] {
    const file = path.join(this.scratch, 'draft.unwind');
    run.logged.writeTrace(file, symbols);
    const trace = openTrace(file);
    try {
      return diagnose(run, trace);
    } finally {
      trace.close();
    }
  }

  private keep({ allocation, logged }: Run, diagnosis: Diagnosis, symbols: Symbols, number: number): Failure {
    const { kind, place, message, focus } = diagnosis;
    this.outputFolder ??= this.request.output ?? mkdtempSync(path.join(tmpdir(), 'landingpad-sweep-'));
    const trace = path.resolve(this.outputFolder, `${number}-${kind}.unwind`);
    logged.writeTrace(trace, symbols, focus);
    return { allocation, kind, place, message, trace };
  }
}

function makeOutputFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UserError(`cannot create ${folder}: ${describeError(error)}`);
  }
}

export async function sweep(request: SweepRequest): Promise<SweepResult> {
  checkRecordable(request, 'sweep');
  if (request.output !== undefined) makeOutputFolder(request.output);
  const [library, launcher] = await Promise.all([buildRecorder('sweeper'), buildProgram('launcher')]);
  const scratch = await makeLogFolder();
  const runner = new Runner(request, { library, launcher }, scratch);
  request.signal?.addEventListener('abort', runner.close);
  try {
    request.signal?.throwIfAborted();
    return await new Sweep(request, runner, scratch).carryOut();
  } finally {
    request.signal?.removeEventListener('abort', runner.close);
    runner.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
