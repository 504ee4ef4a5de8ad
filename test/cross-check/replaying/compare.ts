// Generated programs examine the replay. A seed gives one program, and the command that builds it.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../../common/installation';
import { compile, record } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { toolPath } from '../../support/tools';
import { Dice } from '../dice';
import { generateProgram } from './generate';
import { judge, type Fault } from './judge';
import { readTestimony } from './testimony';

const COMPILERS = [
  () => ['g++'],
  () => [toolPath('gxx', 'bin', 'g++')],
  () => ['clang++'],
  () => ['clang++-19'],
  () => ['clang++', '-stdlib=libc++'],
  () => ['clang++-19', '-stdlib=libc++'],
];
const OPTIMISATIONS = [['-O0'], ['-O2'], ['-O2', '-flto']];

/** So many seeds in a row try each compiler at each level. */
export const BUILDS = COMPILERS.length * OPTIMISATIONS.length;

function commandFor(seed: number, dice: Dice, standard: number) {
  return [
    ...COMPILERS[seed % COMPILERS.length](),
    ...OPTIMISATIONS[Math.floor(seed / COMPILERS.length) % OPTIMISATIONS.length],
    `-std=c++${standard}`,
    '-g',
    '-w',
    ...(dice.chance(0.12) ? ['-fsanitize=address'] : []),
    ...(dice.chance(0.2) ? ['-fcf-protection'] : []),
    ...(dice.chance(0.15) ? ['-fno-pie', '-no-pie'] : []),
  ];
}

const describeFault = ({ kind, unwind, text }: Fault) => `${kind}${unwind ? ` in unwind ${unwind}` : ''}: ${text}`;

function compareProgram(seed: number) {
  const dice = new Dice(seed);
  const standard = dice.pick([14, 17]);
  const command = commandFor(seed, dice, standard);
  const program = generateProgram(dice, standard);
  const folder = scratchFolder({ 'program.cpp': program.lines.map(({ code }) => `${code}\n`).join('') });
  const source = path.join(folder, 'program.cpp');
  const binary = compile(source, command);
  const { stdout, shown, trace } = record([binary]);
  const { faults, counts } = judge(program, source, readTestimony(program, stdout), shown.unwinds);

  const kept = installedPath('build', 'replaying', `seed-${seed}`);
  rmSync(kept, { recursive: true, force: true });
  if (faults.length > 0) {
    for (const file of [source, binary, trace]) cpSync(file, path.join(kept, path.basename(file)));
    writeFileSync(path.join(kept, 'printed.txt'), stdout);
    const build = `${command.join(' ')} -pthread program.cpp -o program`;
    writeFileSync(path.join(kept, 'faults.txt'), [build, ...faults.map(describeFault), ''].join('\n'));
  }
  return { command, faults, counts, kept };
}

/** An optimised program's list of destructors need not be exact, so it is counted but is no disagreement. */
export function compareBatch(firstSeed: number, size: number) {
  const tally = {
    programs: size,
    unwinds: 0,
    falseStatements: 0,
    clauses: 0,
    wrongClauses: 0,
    borders: 0,
    wrongBorders: 0,
    listsAtO0: 0,
    exactAtO0: 0,
    listsAtO2: 0,
    exactAtO2: 0,
    markedIncomplete: 0,
    inferredLandings: 0,
  };
  const disagreements: string[] = [];
  for (let seed = firstSeed; seed < firstSeed + size; seed++) {
    const { command, faults, counts, kept } = compareProgram(seed);
    const count = (kind: Fault['kind']) => faults.filter((fault) => fault.kind === kind).length;
    const level = command.includes('-O0') ? 'O0' : 'O2';
    tally.unwinds += counts.unwinds;
    tally.falseStatements += count('false statement');
    tally.clauses += counts.clauses;
    tally.wrongClauses += count('wrong clause');
    tally.markedIncomplete += counts.markedIncomplete;
    tally.inferredLandings += counts.inferredLandings;
    tally.borders += counts.borders;
    tally.wrongBorders += count('wrong border');
    tally[`listsAt${level}`] += counts.lists;
    tally[`exactAt${level}`] += counts.lists - count('inexact destructors');
    const failing = faults.filter(({ kind }) => level === 'O0' || kind !== 'inexact destructors');
    if (failing.length > 0)
      disagreements.push(
        [`seed ${seed}, ${command.join(' ')}, kept in ${kept}`, ...failing.map(describeFault)].join('\n  '),
      );
  }
  return { tally, disagreements };
}
