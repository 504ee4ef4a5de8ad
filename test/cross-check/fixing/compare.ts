// Judges `check --fix` by what one batch of generated programs does before and after it.
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';
import { generateProgram, type Program } from './generate';
import { observe, type Behaviour, type Run } from './run';

interface Evidence {
  program: Program;
  before: Behaviour;
  after: Behaviour;
  /** What `check` still says of it. */
  remarks: string[];
}

const isFailure = ({ harm }: Run) => harm > 0;
const describe = (run?: Run) => run && `${run.when}: ${run.output.trim().replaceAll('\n', '; ')}`;
const transcript = ({ runs }: Behaviour) => runs.filter(({ isInjected }) => !isInjected).map(describe);

/** Each gives the proof of its kind of disagreement, if there is one. Only the first that does is reported. */
const VERDICTS: Record<string, (evidence: Evidence) => string | undefined> = {
  'does not compile': ({ after }) => after.compileError?.match(/error: .*/)[0],
  'runs differently': ({ before, after }) => {
    const [was, is] = [transcript(before), transcript(after)];
    const index = was.findIndex((line, input) => line !== is[input]);
    return index < 0 ? undefined : `before, ${was[index]}\nafter, ${is[index]}`;
  },
  'new failure': ({ before, after }) => {
    const harms = new Map(before.runs.map(({ when, harm }) => [when, harm]));
    return describe(after.runs.find(({ when, harm }) => harm > (harms.get(when) ?? 0)));
  },
  'silent but sweep fails': ({ after, remarks }) =>
    remarks.length === 0 ? describe(after.runs.find(isFailure)) : undefined,
  'plain but not fixed': ({ program, after, remarks }) =>
    program.isPlain ? (describe(after.runs.find(isFailure)) ?? remarks[0]) : undefined,
};

function assertSound({ file, source }: Program, { compileError, runs }: Behaviour) {
  const fault = compileError ?? describe(runs.find((run) => !run.isInjected && isFailure(run)));
  if (fault !== undefined) throw new Error(`The generator wrote a wrong ${file}: ${fault}\n${source}`);
}

function fixAndCheck(cwd: string) {
  const fixing = landingpad(['check', '--fix', '--no-cache'], { cwd });
  const checking = checkIn(cwd, '--no-cache');
  for (const { status, stderr } of [fixing, checking]) if (status !== 0 && status !== 1) throw new Error(stderr);
  return [...checking.report.findings, ...checking.report.skipped];
}

/** The programs are those of `firstSeed` and the seeds after it. */
export function compareBatch(firstSeed: number, size: number) {
  const programs = Array.from({ length: size }, (_, index) => generateProgram(firstSeed + index));
  const cwd = scratchFolder(Object.fromEntries(programs.map(({ file, source }) => [file, source])));
  copyFileSync(path.join(__dirname, 'library.h'), path.join(cwd, 'library.h'));
  const textOf = ({ file }: Program) => readFileSync(path.join(cwd, file), 'utf8');

  const originals = observe(cwd, programs);
  for (const [program, behaviour] of originals) assertSound(program, behaviour);
  const remaining = fixAndCheck(cwd);
  const changed = programs.filter((program) => textOf(program) !== program.source);
  const fixed = observe(cwd, changed);

  const tally: Record<string, number> = { programs: size, plain: 0, failing: 0, changed: changed.length, mended: 0 };
  for (const kind of Object.keys(VERDICTS)) tally[kind] = 0;
  const disagreements: string[] = [];
  for (const [program, before] of originals) {
    const after = fixed.get(program) ?? before;
    const remarks = remaining
      .filter(({ file }) => file === program.file)
      .map(({ line, rule = 'skipped', message, reason }) => `line ${line}: ${message ?? reason} [${rule}]`);
    const wasFailing = before.runs.some(isFailure);
    tally.plain += Number(program.isPlain);
    tally.failing += Number(wasFailing);
    tally.mended += Number(wasFailing && !after.compileError && !after.runs.some(isFailure));

    for (const [kind, judge] of Object.entries(VERDICTS)) {
      const proof = judge({ program, before, after, remarks });
      if (proof === undefined) continue;
      tally[kind]++;
      const heading = `=== ${kind}: seed ${program.seed} (${program.ingredients.join('; ')})`;
      const result = fixed.has(program) ? ['--- after --fix', textOf(program)] : ['--- --fix changed nothing'];
      disagreements.push(
        [heading, ...new Set([proof, ...remarks]), '--- before', program.source, ...result].join('\n'),
      );
      break;
    }
  }
  return { tally, disagreements };
}
