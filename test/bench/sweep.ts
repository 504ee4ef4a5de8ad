// A sweep should cost at most 3.5 times as many plain runs. Run with `npx tsx test/bench/sweep.ts`, after a build.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { plainSource, sweep } from '../debug-adapter/sweep/behaviours';
import { compileE32, engineFolder, sourcesIn } from '../support/e32';
import { compile, programSource } from '../support/recording';
import { scratchFolder } from '../support/scratch';

const limit = 3.5;
const rounds = 3;
const ticksPerSecond = 100;

/** Of all the finished descendants of this process, which a busy machine disturbs less than it does the clock. */
function childSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / ticksPerSecond;
}

function cost(work: () => unknown) {
  const before = childSeconds();
  work();
  return childSeconds() - before;
}

function runPlainly(command: string[], runs: number) {
  const loop = `i=0; while [ $i -lt ${runs} ]; do "$@"; i=$((i + 1)); done`;
  spawnSync('sh', ['-c', loop, 'sh', ...command], { stdio: 'ignore' });
}

const programs = [
  { name: 'e32', command: [compileE32([programSource('catalogue.cpp')]), '500'], judged: true },
  { name: 'ordinary C++', command: [compile(plainSource), 'careful', '400'], judged: true },
  // Each run needs its overlay mounted anew.
  {
    name: 'writing a file',
    command: [compile(plainSource), 'report', '400', path.join(scratchFolder(), 'out')],
    judged: true,
  },
  // Starting Node and naming the frames of five traces outweigh so few runs.
  { name: 'examples/engine', command: [compileE32(sourcesIn(engineFolder))], judged: false },
];

for (const { name, command, judged } of programs) {
  const { runs } = sweep(command);
  const pairs = Array.from({ length: rounds }, () => [
    cost(() => sweep(command)),
    cost(() => runPlainly(command, runs)),
  ]);
  const [swept, plain] = pairs.sort((a, b) => a[0] / a[1] - b[0] / b[1])[rounds >> 1];
  console.log(
    `${name}: ${runs} runs, ${swept.toFixed(2)} s swept, ${plain.toFixed(2)} s plain, ${(swept / plain).toFixed(2)} times`,
  );
  if (judged && swept / plain > limit) process.exitCode = 1;
}
